"""Other people's figures that a user has imported. They live apart from what was measured."""

import json
from collections.abc import Sequence
from decimal import Decimal

from .published.record import Cells, Derived
from .store import Store

#: Rows that agree in all of these are the same row.
IDENTITY = ("label", "algorithm", "device", "citation")
TEXTS = (*IDENTITY, "flow", "area_unit", "notes")
FIGURES = (
    *("area", "ffs", "brams", "fmax_mhz", "cycles_per_byte", "gbps"),
    *("power_w", "dynamic_power_w"),
)

RATE = Derived(
    "gbps",
    "The Gb/s that the clock and the cycles per byte give",
    ("fmax_mhz", "cycles_per_byte"),
    lambda mhz, cycles: 8 * mhz / cycles / 1000,
)


def add_imported(store: Store, rows: Sequence[Cells], *, replace: bool = False) -> int:
    """Store all the rows or none, and count the new ones. `replace` drops all earlier rows."""
    count = "SELECT count(*) FROM imported_rows"
    with store.connection as connection:
        connection.execute("BEGIN IMMEDIATE")
        if replace:
            connection.execute("DELETE FROM imported_rows")
        (before,) = connection.execute(count).fetchone()
        connection.executemany(
            "INSERT INTO imported_rows VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET cells = excluded.cells",
            [(*(row.get(name) or "" for name in IDENTITY), _encode(row)) for row in rows],
        )
        return int(connection.execute(count).fetchone()[0] - before)


def imported_rows(store: Store) -> list[Cells]:
    """The imported rows in the order of their first import, shaped like a published table's."""
    rows = []
    query = f"SELECT {', '.join(IDENTITY)}, cells FROM imported_rows ORDER BY rowid"
    for *identity, cells in store.connection.execute(query):
        given = dict(zip(IDENTITY, identity, strict=True)) | json.loads(cells)
        row: Cells = {name: given.get(name) or None for name in TEXTS}
        row |= {name: Decimal(given[name]) if name in given else None for name in FIGURES}
        rows.append(row | {"flags": [flag] if (flag := RATE(row)) else []})
    return rows


def _encode(row: Cells) -> str:
    others = (name for name in (*TEXTS, *FIGURES) if name not in IDENTITY)
    return json.dumps({name: str(row[name]) for name in others if row.get(name) is not None})
