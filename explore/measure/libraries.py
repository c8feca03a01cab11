"""Standard-cell libraries as targets: OSU's, and any Liberty file that the user names."""

import gzip
import os
import re
import zlib
from functools import cache
from pathlib import Path

from amaranth_src import ChoiceError
from flows.cells.liberty import Library
from flows.plan import FlowError
from flows.tools import ToolError

from ..paths import expand_home

OSU018 = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib"
#: The files that this process was given, by target.
_given: dict[str, Library] = {}


def add_library(path: str | os.PathLike[str]) -> str:
    """Registers a Liberty file, and gives its target's name, which depends only on its content."""
    try:
        text = expand_home(path).read_bytes()
        text = gzip.decompress(text) if text.startswith(b"\x1f\x8b") else text
    except (OSError, EOFError, TypeError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise ChoiceError(f"--liberty cannot read {path}: {reason}") from None
    if not (match := re.search(rb'^\s*library\s*\(\s*"?(\w*)', text, re.MULTILINE)):
        raise ChoiceError(f"--liberty takes a Liberty (.lib) file, and {path} has no library group")
    library = Library(text)
    try:
        library.surroundings  # noqa: B018 (a library that cannot serve is refused at once)
    except FlowError as error:
        raise ChoiceError(f"--liberty cannot use {path}: {error}") from None
    target = f"lib-{match[1].decode().lower()[:24]}-{library.digest[:10]}"
    _given[target] = library
    return target


def why_no_library(target: str) -> str | None:
    if target in _given:
        return None
    if target != "osu018":
        return f"{target} is a library of your own; name its file with --liberty FILE"
    if _osu018().is_file():
        return None
    return (
        f"the OSU 0.18 um library is not at {_osu018()}; apt install qflow-tech-osu018,"
        " or set EXPLORE_OSU018 to a copy of osu018_stdcells.lib"
    )


def library_of(target: str) -> Library:
    if reason := why_no_library(target):
        raise ToolError(reason)
    return _given.get(target) or _read(_osu018())


def _osu018() -> Path:
    return expand_home(os.environ.get("EXPLORE_OSU018") or OSU018)


@cache
def _read(path: Path) -> Library:
    return Library(path.read_bytes())
