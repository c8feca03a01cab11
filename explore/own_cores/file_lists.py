"""File lists, as simulators take them with `-f`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from amaranth_src import ChoiceError

from ..paths import expand_home
from .manifest import Manifest

SUFFIXES = (".f", ".flist", ".lst", ".vc", ".vf")
#: A comment, or a word whose parts may be in double quotes.
TOKEN = re.compile(r'(?://|#)[^\n]*|/\*.*?\*/|(?P<word>(?:"[^"\n]*"|\S)+)', re.DOTALL)
VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\}|\((\w+)\))")
#: Options that do not change what a design is.
IGNORED = re.compile(r"\\|-sv|-sverilog|-?-timescale=.*|-W.*|\+(libext\+.*|v2k|notimingchecks)")
WITH_ARGUMENT = ("-f", "-F", "-v", "-y", "-I", "-D", "-incdir", "-top", "--top", "--top-module")


def read_file_list(path: Path, manifest: Manifest, within: tuple[Path, ...] = ()) -> None:
    """Adds the list to `manifest`. `within` are the lists that name it."""
    if path.resolve() in within:
        raise ChoiceError(f"the file list {path} names itself")
    words = _words(path)
    for place, word in words:
        if IGNORED.fullmatch(word):
            continue
        option, arguments = _option(word)
        if word in WITH_ARGUMENT:
            arguments = [next(words, (place, ""))[1]]
        for argument in arguments:
            if not argument:
                raise ChoiceError(f"{place}: {option} needs a value")
            if option in ("+define", "-D"):
                name, sign, text = argument.partition("=")
                manifest.defines[name] = text if sign else "1"
            elif option in ("-top", "--top", "--top-module"):
                manifest.top = argument
            elif option in ("+incdir", "-I", "-incdir"):
                manifest.include.append(_found(argument, path, place))
            elif option == "-y":
                folder = _found(argument, path, place)
                manifest.library += sorted([*folder.glob("*.v"), *folder.glob("*.sv")])
            elif option in ("-f", "-F") or (not option and argument.lower().endswith(SUFFIXES)):
                read_file_list(_found(argument, path, place), manifest, (*within, path.resolve()))
            elif option in ("", "-v"):
                manifest.files.append(_found(argument, path, place))
            else:
                raise ChoiceError(f"{place}: the option {word} is not known; list without it")


def _words(path: Path) -> Iterator[tuple[str, str]]:
    """Each word, after its file and line, and with its environment variables filled in."""
    text = os.fsdecode(path.read_bytes()).removeprefix("\ufeff")
    line, counted = 1, 0
    for token in TOKEN.finditer(text):
        if word := token["word"]:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            place = f"{path}:{line}"
            try:
                word = VARIABLE.sub(lambda name: os.environ[name[name.lastindex or 0]], word)
            except KeyError as name:
                raise ChoiceError(f"{place}: set the environment variable {name.args[0]}") from None
            # Only in a macro's text are quotes part of the value.
            yield place, word if "=" in word else word.replace('"', "")


def _option(word: str) -> tuple[str, list[str]]:
    """The option in a word, which is empty for a file, and the arguments that are joined to it."""
    if word.startswith(("+define+", "+incdir+")):
        return word[:7], [part for part in word[8:].split("+") if part]
    if word.startswith(("-I", "-D")):
        return word[:2], [word[2:]]
    return word if word.startswith(("-", "+")) else "", [word]


def _found(name: str, file_list: Path, place: str) -> Path:
    """Some tools' paths start at the list's folder, and others' at the current one."""
    for path in (file_list.parent / expand_home(name), expand_home(name)):
        if os.path.exists(path):  # noqa: PTH110 (false, not an error, for a long name)
            return path
    raise ChoiceError(f"{place}: {name[:200]} is neither beside the list nor in the current folder")
