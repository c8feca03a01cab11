"""Writes an export's files into a user's folder, and harms nothing else there.

`NAME.sha256` lists what the export called NAME wrote. A file that still has its listed checksum
is the export's to replace or remove; any other file is the user's.
"""

import hashlib
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from amaranth_src import ChoiceError
from flows.plan import FlowError

HEADING = b"# Written by explore export; sha256sum -c checks the files.\n"


@contextmanager
def exporting(folder: Path, name: str, files: Iterable[str]) -> Iterator[None]:
    """The work of making `files`, which starts only if `write_files` could write them.

    If it fails, the earlier export is set aside, so that nobody loads it as this one.
    """
    _check_folder(folder, name, files)
    try:
        yield
    except FlowError as error:
        if kept := _set_aside(folder, name):
            note = f"the earlier export's files are kept in {folder}, ending in {kept[0].suffix}"
            error.args = (f"{error}; {note}",)
        raise


def _check_folder(folder: Path, name: str, files: Iterable[str]) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise ChoiceError(f"{nearest} is not a folder; choose another -o")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ChoiceError(f"{nearest} cannot be written; choose another -o")
    ours = _written_earlier(folder, name)
    for path in (folder / file for file in (*files, _record_name(name))):
        if os.path.lexists(path) and path not in ours:
            raise ChoiceError(
                f"{path} is not as this export left it, so nothing was written;"
                " move it or choose another -o"
            )


def write_files(folder: Path, name: str, files: Mapping[str, bytes]) -> None:
    """Put `files`, which have plain names, in the place of the earlier export called `name`."""
    _check_folder(folder, name, files)
    record = HEADING + b"".join(_record_line(file, files[file]) for file in files)
    # The record goes first, so that a file is never there without its line.
    contents = {_record_name(name): record, **files}
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=folder) as staging:
        for file, content in contents.items():
            Path(staging, file).write_bytes(content)
        earlier = _set_aside(folder, name)
        for file in contents:
            Path(staging, file).rename(folder / file)
    for path in earlier:
        path.unlink()


def _set_aside(folder: Path, name: str) -> list[Path]:
    """Add `.old-N` to the export's unchanged files, with the first N that replaces nothing."""
    paths = _written_earlier(folder, name)
    endings = (f".old-{number}" for number in itertools.count(1))
    free = next(e for e in endings if not any(os.path.lexists(f"{path}{e}") for path in paths))
    return [path.rename(f"{path}{free}") for path in paths]


def _written_earlier(folder: Path, name: str) -> list[Path]:
    """The unchanged files of an export, and last its record."""
    record = folder / _record_name(name)
    if not _is_plain_file(record) or not (listing := record.read_bytes()).startswith(HEADING):
        return []
    lines = listing.splitlines(keepends=True)
    listed = {os.fsdecode(line.rstrip().partition(b"  ")[2]) for line in lines}
    paths = [path for path in folder.iterdir() if path.name in listed and _is_plain_file(path)]
    return [path for path in paths if _record_line(path.name, path.read_bytes()) in lines] + [
        record
    ]


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _record_name(name: str) -> str:
    return f"{name}.sha256"


def _record_line(file: str, content: bytes) -> bytes:
    return os.fsencode(f"{hashlib.sha256(content).hexdigest()}  {file}\n")
