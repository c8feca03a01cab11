"""Designs side by side: their figures, their area by block and their critical paths."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from db import FIELDS, Row
from db.fields import FIGURES

from .breakdown import ALL, ATTRIBUTION, BY_BLOCK, Blocks, CriticalPath, path_text, total
from .summary import basis, figure, fmax_range
from .table import Grid, Table
from .terminal import fitted, prose


class Column(NamedTuple):
    row: Row
    path: CriticalPath | None
    blocks: Blocks | None

    def as_dict(self) -> dict[str, Any]:
        path = self.path and self.path._asdict()
        return self.row.as_dict() | {"critical_path": path, "blocks": self.blocks}


def side_by_side(columns: Sequence[Column]) -> str:
    lettered = _lettered(columns)
    blocks = [fitted(grid.header, grid.lines) for grid in _blocks(lettered)]
    header, lines, left = _figure_grid(lettered)
    parts = [
        "".join(prose(_legend(c.row), f"{letter}  ") + "\n" for letter, c in lettered.items()),
        fitted(header, lines, left=left),
        *blocks,
        *[prose(ATTRIBUTION) + "\n"] * bool(blocks),
        *(path_text(c.path, f"Critical path of {x}") for x, c in lettered.items() if c.path),
    ]
    gaps = _gaps(lettered)
    return "\n".join(parts + ["".join(prose(gap) + "\n" for gap in gaps)] * bool(gaps))


def side_by_side_table(columns: Sequence[Column]) -> Table:
    """The same for a document: the figures, with the blocks and the paths as annexes."""
    lettered = _lettered(columns)
    annexes = [
        grid.as_table(f"blocks-{index}", grid.header[0], [ATTRIBUTION] * (index == 1))
        for index, grid in enumerate(_blocks(lettered), 1)
    ]
    if paths := {letter: c.path for letter, c in lettered.items() if c.path}:
        header = ["design", "from", "to", "seed", "logic ns", "routing ns", "period ns"]
        lines = [
            [letter, path.start, path.end, str(path.seed)]
            + [f"{ns:.2f}" for ns in (path.logic_ns, path.routing_ns, path.period_ns)]
            for letter, path in paths.items()
        ]
        annexes.append(Grid(header, lines, left=3).as_table("paths", "Critical paths"))
    notes = [f"{letter}: {_legend(c.row)}." for letter, c in lettered.items()] + _gaps(lettered)
    table = _figure_grid(lettered).as_table("comparison", "Designs side by side", notes)
    return replace(table, annexes=annexes)


def _lettered(columns: Sequence[Column]) -> dict[str, Column]:
    """Names are too long for headings, so each design gets a letter."""
    return {_letter(index): column for index, column in enumerate(columns)}


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _legend(row: Row) -> str:
    text = f"{row.variant} on {row['target']}, {row['flow']} flow: {basis(row)}"
    return text + (f"; {row.reason}" if row.reason else "")


def _figure_grid(lettered: dict[str, Column]) -> Grid:
    headings = [letter + " (stale)" * column.row.stale for letter, column in lettered.items()]
    lines = list(_figures([column.row for column in lettered.values()]))
    return Grid(["figure", "unit", *headings], lines, left=2)


def _figures(rows: Sequence[Row]) -> Iterator[list[str]]:
    names = [name for name in FIELDS if name in FIGURES or name == "message_bytes"]
    for name in names:
        field = FIELDS[name]
        cells = [figure(row, name) if field.area in (None, row.area_field) else "-" for row in rows]
        if set(cells) != {"-"}:
            yield [field.label, field.unit, *cells]
            if name == "fmax_mhz":
                yield ["Clock range", field.unit, *map(fmax_range, rows)]


def _blocks(lettered: dict[str, Column]) -> Iterator[Grid]:
    known = {letter: column.blocks for letter, column in lettered.items() if column.blocks}
    for field in BY_BLOCK:
        names = {name for blocks in known.values() for name in blocks if blocks[name][field]}
        lines = [
            [name, *(f"{each[name][field]:,}" if name in each else "-" for each in known.values())]
            for name in sorted(names)
        ]
        if lines:
            totals = [ALL, *(f"{total(blocks, field):,}" for blocks in known.values())]
            yield Grid([f"{FIELDS[field].unit} by block", *known], [*lines, totals])


def _gaps(lettered: dict[str, Column]) -> list[str]:
    return [f"{letter}: {why}." for letter, c in lettered.items() if (why := _missing(c))]


def _missing(column: Column) -> str | None:
    if column.row.basis == "estimated":
        return "an estimate has neither blocks nor a critical path"
    lacking = [
        name
        for name, found in (("blocks", column.blocks), ("critical path", column.path))
        if not found
    ]
    return f"its runs have no {' and no '.join(lacking)}" if lacking else None
