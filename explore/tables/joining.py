"""A table with the user's own cores and imported rows below its own."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from amaranth_src import ChoiceError
from db.published import Cells
from reports.table import Table

from .columns import POWERS, columns
from .counterparts import Reader
from .points import AREA_UNITS
from .user_rows import IMPORTED, imported_cells, own_cells

SOURCES = {"own": own_cells, "imported": imported_cells}
#: The figures of a joined row. One that the table has no column for, in any unit, gets one.
FIGURES = (
    *("device", "flow", *AREA_UNITS, "area", "area_unit", "ffs", "brams"),
    *("fmax_mhz", "cycles_per_byte", "gbps", *POWERS),
)
OTHER_UNITS = {"gbps": ("mbps", "mbytes_per_s"), **dict.fromkeys(AREA_UNITS, ("area",))}
NO_RATIOS = (
    "Rows from your workspace have no ratios. Areas and clocks compare only on one device with the"
    " same tools."
)


def joined(table: Table, sources: Iterable[str], reader: Reader) -> Table:
    names = list(dict.fromkeys(sources))
    if unknown := [name for name in names if name not in SOURCES]:
        raise ChoiceError(f"--with takes {', '.join(SOURCES)}, not {unknown[0]!r}")
    if names and not table.lists_designs:
        raise ChoiceError(f"the rows of {table.name} are not designs, so --with cannot add to them")
    keys = [column.key for column in table.columns]
    rows = [row for name in names if name != table.name for row in SOURCES[name](reader)]
    if not rows:
        return table
    rows = [row if row["source"] == "own" else _imported(row, keys) for row in rows]
    if "area" not in keys:
        rows = [_area_in_its_column(row) for row in rows]
    further = [
        key
        for key in FIGURES
        if not {key, *OTHER_UNITS.get(key, ())} & set(keys)
        and any(row.get(key) is not None for row in rows)
    ]
    figures = [key for key in keys if not key.endswith("_ratio")]
    notes = [IMPORTED] * any(row["source"] == "imported" for row in rows)
    notes += [NO_RATIOS] * (figures != keys)
    other_methods = table.method.removeprefix(reader.method(table.rows)).strip()
    return replace(
        table,
        columns=columns([*figures, *further, *keys[len(figures) :]]),
        rows=[*table.rows, *rows],
        notes=[*table.notes, *notes],
        method=f"{reader.method([*table.rows, *rows])} {other_methods}".strip(),
    )


def _imported(row: Cells, keys: list[str]) -> Cells:
    """With its rate in every unit, and a note for the words that the table has no column for."""
    words = {"algorithm": "Algorithm", "citation": "Source"}
    facts = [
        f"{label}: {row[key]}." for key, label in words.items() if row[key] and key not in keys
    ]
    row = row | {"remarks": [" ".join(facts)] * bool(facts) + row["remarks"]}
    gbps: Decimal | None = row["gbps"]
    return row | {"mbps": gbps.scaleb(3), "mbytes_per_s": 125 * float(gbps)} if gbps else row


def _area_in_its_column(row: Cells) -> Cells:
    """An area in a unit that has a column moves there. Any other stays beside its unit."""
    column = next((key for key, unit in AREA_UNITS.items() if unit == row["area_unit"]), None)
    return row | {column: row["area"], "area": None, "area_unit": None} if column else row
