"""Rows as aligned text, CSV or JSON."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

import orjson

Row = Mapping[str, Any]


def aligned(header: Sequence[str], lines: Sequence[Sequence[str]], *, left: int = 1) -> str:
    """A text table whose first `left` columns are flush left and the rest flush right."""
    widths = (max(map(len, column)) for column in zip(header, *lines, strict=True))
    line = "  ".join(f"%{'-' * (index < left)}{width}s" for index, width in enumerate(widths))
    return "".join((line % tuple(cells)).rstrip() + "\n" for cells in (header, *lines))


def write_json(rows: Iterable[Row], file: TextIO) -> None:
    separator = ""
    file.write("[\n")
    for row in rows:
        file.write(separator + orjson.dumps(row).decode())
        separator = ",\n"
    file.write("\n]\n")


def write_csv(rows: Iterable[Row], columns: Sequence[str], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(
        [_inert(cell) if type(cell) is str else cell for cell in map(row.__getitem__, columns)]
        for row in rows
    )


def as_json(rows: Sequence[Row]) -> str:
    write_json(rows, text := io.StringIO())
    return text.getvalue()


def as_csv(rows: Sequence[Row], columns: Sequence[str]) -> str:
    write_csv(rows, columns, text := io.StringIO())
    return text.getvalue()


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
