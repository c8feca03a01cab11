"""A comparison table, in no format yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from db.published import Cells, Paper


@dataclass(frozen=True)
class Column:
    """`spec` formats a computed figure, and a column without one holds text.

    A published figure is a `Decimal`, and keeps the digits that it was printed with.
    """

    key: str
    heading: str
    spec: str | None = None

    @property
    def numeric(self) -> bool:
        return self.spec is not None

    def text(self, row: Cells) -> str:
        value = row.get(self.key)
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, Decimal):
            return f"{value:,f}"
        estimate = self.key in row.get("estimated", ())
        return "~" * estimate + format(value, self.spec or "")


@dataclass(frozen=True, kw_only=True)
class Table:
    """Nothing here is escaped: `header`, `lines` and `all_notes` are plain text for any format.

    A row maps the columns' keys to values. It may also have `flags` (what does not add up),
    `remarks` (such as why a cell is empty), `estimated` (the keys whose values are estimates) and
    `stale`, which is then added to its basis.
    """

    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Cells]
    notes: Sequence[str] = ()
    #: The tools, versions, devices and seeds behind the measured rows.
    method: str = ""
    paper: Paper | None = None
    #: Where in the paper the table is.
    place: str = ""
    #: Whether each row is a design, so that other designs can join it.
    lists_designs: bool = True
    #: Further tables, which Markdown and LaTeX print below this one.
    annexes: Sequence["Table"] = ()

    @property
    def source(self) -> str:
        return f"{self.paper.short}, {self.place}" if self.paper else ""

    @cached_property
    def footnotes(self) -> dict[str, int]:
        """The number of each distinct flag and remark."""
        texts = dict.fromkeys(text for row in self.rows for text in row_notes(row))
        return {text: number for number, text in enumerate(texts, 1)}

    @property
    def shown_columns(self) -> list[Column]:
        return [*self.columns, *[Column("marks", "Notes")] * bool(self.footnotes)]

    @property
    def header(self) -> list[str]:
        return [column.heading for column in self.shown_columns]

    @property
    def lines(self) -> list[list[str]]:
        columns = self.shown_columns
        return [[column.text(row) for column in columns] for row in map(self._marked, self.rows)]

    @property
    def all_notes(self) -> list[str]:
        """The footnotes, and then the general notes."""
        numbered = [f"({number}) {text}" for text, number in self.footnotes.items()]
        return numbered + self.general_notes

    @property
    def general_notes(self) -> list[str]:
        return [*self.notes, *[f"Method: {self.method}"] * bool(self.method)]

    def _marked(self, row: Cells) -> Cells:
        marks = " ".join(f"({self.footnotes[text]})" for text in row_notes(row))
        basis = ", ".join(filter(None, (row.get("basis"), row.get("stale") and "stale")))
        return {**row, "marks": marks, "basis": basis}


class Grid(NamedTuple):
    """Cells that are text already. The first `left` columns hold names, and the rest figures."""

    header: Sequence[str]
    lines: Sequence[Sequence[str]]
    left: int = 1

    def as_table(self, name: str, title: str, notes: Sequence[str] = ()) -> Table:
        columns = [
            Column(str(index), heading, None if index < self.left else "")
            for index, heading in enumerate(self.header)
        ]
        keys = [column.key for column in columns]
        rows = [dict(zip(keys, line, strict=True)) for line in self.lines]
        return Table(name=name, title=title, columns=columns, rows=rows, notes=notes)


def row_notes(row: Cells) -> list[str]:
    flags = (f"Does not add up: {flag}" for flag in row.get("flags", ()))
    return [*flags, *row.get("remarks", ())]
