"""The table in a CSV file, found below any title and with any separator."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from amaranth_src import ChoiceError
from db.imported import TEXTS

from .headings import NEEDS_UNIT, field_of, plain

MAX_BYTES, MAX_ROWS, MAX_CELL_CHARACTERS = 5_000_000, 10_000, 500
#: The header is looked for this far down, below any title.
MAX_HEADER_ROW = 50
DELIMITERS = ",;\t|"
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
INVISIBLE = re.compile("[\u200b\ufeff]")


class RowError(Exception):
    """The number of a row, as a spreadsheet counts, and what is wrong with it."""


class Sheet(NamedTuple):
    delimiter: str
    #: The cells that are filled, by row number and field.
    rows: dict[int, dict[str, str]]
    ignored: list[str]


def read_sheet(path: Path) -> Sheet:
    text = _text(path)
    delimiter, header_row, header = _find_header(text, path)
    fields = _fields(header, header_row)
    rows: dict[int, dict[str, str]] = {}
    for number, cells in islice(_records(text, delimiter), header_row, None):
        if not any(cells) or cells == header:
            continue
        _check_shape(number, cells, header, delimiter)
        row = rows.setdefault(number, {})
        for field, cell in zip(fields, cells, strict=False):
            if field and cell:
                row[field] = f"{row[field]}; {cell}" if field in row else cell
        if len(rows) > MAX_ROWS:
            raise ChoiceError(f"{path} has more than {MAX_ROWS:,} rows; split it")
    if not rows:
        raise ChoiceError(f"{path} has no rows below its header")
    ignored = [name for name, field in zip(header, fields, strict=True) if name and not field]
    return Sheet(delimiter, rows, ignored)


def _text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ChoiceError(f"{path} is larger than {MAX_BYTES // 10**6} MB; split it")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = content.count(b"\n", 0, error.start) + 1
        raise RowError(row, 'it is not UTF-8; save the file as "CSV UTF-8"') from None


def _records(text: str, delimiter: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    lines, number = io.StringIO(text, newline=""), 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, [_tidy(cell) for cell in cells]
    except csv.Error as error:
        raise RowError(number + 1, f"{error}; check its quotation marks") from None


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", cell).split()))


def _find_header(text: str, path: Path) -> tuple[str, int, list[str]]:
    """The first row that names the label and one more known column."""
    found = [
        (number, delimiter, cells)
        for delimiter in DELIMITERS
        for number, cells in islice(_records(text, delimiter, strict=False), MAX_HEADER_ROW)
        if "label" in (fields := set(map(field_of, cells))) and fields - {"label", None}
    ]
    if not found:
        raise ChoiceError(
            f"{path} has no header; a row near the top must name the columns, as in"
            " label,device,luts,fmax_mhz,gbps"
        )
    number, delimiter, cells = min(found)
    return delimiter, number, cells


def _fields(header: list[str], number: int) -> list[str | None]:
    fields = list(map(field_of, header))
    for index, (name, field) in enumerate(zip(header, fields, strict=True)):
        if unit := NEEDS_UNIT.get(plain(name)):
            raise RowError(number, f'{name!r} has no unit; write it as in "{name} ({unit})"')
        if re.search("[GM]B/S", name):
            raise RowError(number, f"{name!r} could be bits or bytes; write as in Gb/s or GB/s")
        if field not in (None, "notes") and field in fields[:index]:
            first = header[fields.index(field)]
            raise RowError(number, f"{first!r} and {name!r} both mean {field}; rename one")
    return fields


def _check_shape(number: int, cells: list[str], header: list[str], delimiter: str) -> None:
    """A cell too many or too few would move figures into the wrong columns."""
    named = max(index for index, name in enumerate(header) if name) + 1
    count = f"it has {len(cells)} cells under {named} headings"
    if len(cells) > len(header) or any(cells[named:]):
        raise RowError(number, f"{count}; put quotation marks around a cell with {delimiter!r}")
    if any(field_of(name) not in (*TEXTS, None) for name in header[len(cells) :]):
        raise RowError(number, f"{count}; add a {delimiter!r} for each empty cell")
    for cell in cells:
        if len(cell) > MAX_CELL_CHARACTERS:
            raise RowError(number, f"a cell is over {MAX_CELL_CHARACTERS} characters; shorten it")
        if control := CONTROL.search(cell):
            raise RowError(number, f"it has the control character {control[0]!r}; remove that")
