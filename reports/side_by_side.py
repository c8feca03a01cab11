"""Designs side by side: their figures, their area by block and their critical paths."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from db import FIELDS, Row
from db.fields import FIGURES

from .breakdown import ALL, ATTRIBUTION, BY_BLOCK, Blocks, CriticalPath, path_text, total
from .summary import basis, figure, fmax_range
from .terminal import fitted, prose


class Column(NamedTuple):
    row: Row
    path: CriticalPath | None
    blocks: Blocks | None

    def as_dict(self) -> dict[str, Any]:
        path = self.path and self.path._asdict()
        return self.row.as_dict() | {"critical_path": path, "blocks": self.blocks}


def side_by_side(columns: Sequence[Column]) -> str:
    """Names are too long for headings, so each design gets a letter."""
    lettered = {_letter(index): column for index, column in enumerate(columns)}
    rows = [column.row for column in columns]
    headings = [letter + " (stale)" * column.row.stale for letter, column in lettered.items()]
    parts = [
        "".join(_legend(letter, column.row) for letter, column in lettered.items()),
        fitted(["figure", "unit", *headings], list(_figures(rows)), left=2),
        *_blocks(lettered),
        *(path_text(c.path, f"Critical path of {x}") for x, c in lettered.items() if c.path),
    ]
    gaps = [f"{letter}: {why}." for letter, c in lettered.items() if (why := _missing(c))]
    return "\n".join(parts + ["".join(prose(gap) + "\n" for gap in gaps)] * bool(gaps))


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _legend(letter: str, row: Row) -> str:
    text = f"{row.variant} on {row['target']}, {row['flow']} flow: {basis(row)}"
    return prose(text + (f"; {row.reason}" if row.reason else ""), f"{letter}  ") + "\n"


def _figures(rows: Sequence[Row]) -> Iterator[list[str]]:
    names = [name for name in FIELDS if name in FIGURES or name == "message_bytes"]
    for name in names:
        field = FIELDS[name]
        cells = [figure(row, name) if field.area in (None, row.area_field) else "-" for row in rows]
        if set(cells) != {"-"}:
            yield [field.label, field.unit, *cells]
            if name == "fmax_mhz":
                yield ["Clock range", field.unit, *map(fmax_range, rows)]


def _blocks(lettered: dict[str, Column]) -> Iterator[str]:
    known = {letter: column.blocks for letter, column in lettered.items() if column.blocks}
    for field in BY_BLOCK:
        names = {name for blocks in known.values() for name in blocks if blocks[name][field]}
        lines = [
            [name, *(f"{each[name][field]:,}" if name in each else "-" for each in known.values())]
            for name in sorted(names)
        ]
        if lines:
            totals = [ALL, *(f"{total(blocks, field):,}" for blocks in known.values())]
            yield fitted([f"{FIELDS[field].unit} by block", *known], [*lines, totals])
    if known:
        yield prose(ATTRIBUTION) + "\n"


def _missing(column: Column) -> str | None:
    if column.row.basis == "estimated":
        return "an estimate has neither blocks nor a critical path"
    lacking = [
        name
        for name, found in (("blocks", column.blocks), ("critical path", column.path))
        if not found
    ]
    return f"its runs have no {' and no '.join(lacking)}" if lacking else None
