"""The two tables that are no paper's: imported figures, and the user's own cores."""

from dataclasses import replace

from amaranth_src import AXES, Variant
from db import FIELDS, Row
from db.fields import efficiency_field
from db.imported import FIGURES, imported_rows
from db.published import Cells
from reports.summary import basis
from reports.table import Table

from ..design import Design
from ..own_cores.stored import UNVERIFIED
from .columns import POWERS, columns
from .counterparts import STALE, Reader, in_published_units

OWN_FIGURES = ("luts", "ffs", "brams", "ge", "fmax_mhz", "cycles_per_byte", "gbps", *POWERS)
IMPORTED = "Imported figures come from a file, and were not measured here."
#: A generated core stands beside the user's only if these axes have their defaults.
STANDARD_AXES = [*(name for name, axis in AXES.items() if axis.separates_fronts), "cores"]


def imported_cells(reader: Reader) -> list[Cells]:
    return [
        row
        | {"source": "imported", "basis": "imported"}
        | {"remarks": [row["notes"]] if row["notes"] else []}
        for row in imported_rows(reader.store)
    ]


def own_cells(reader: Reader) -> list[Cells]:
    return [_cells(reader, row) for row in _own_rows(reader)]


def imported_table(reader: Reader) -> Table:
    keys = ("algorithm", "citation", "device", "flow", "basis", "area", "area_unit", *FIGURES)
    return _table("imported", "Imported figures", keys, imported_cells(reader), [IMPORTED])


def own_cores_table(reader: Reader) -> Table:
    rows = _own_rows(reader)
    places = dict.fromkeys(row.identity[1:] for row in rows)
    generated = [best for place in places if (best := _most_efficient(reader, place))]
    note = "A generated row is the measured SipHash-2-4 core with the most throughput for its area."
    lines = [_cells(reader, row) for row in (*rows, *generated)]
    keys = ("device", "flow", "basis", *OWN_FIGURES)
    table = _table("own", "Your own cores", keys, lines, [note] if generated else [])
    return replace(table, method=reader.method(lines))


def _own_rows(reader: Reader) -> list[Row]:
    return reader.results.rows(point for point in reader.results.measured.values() if point.is_own)


def _table(
    name: str, title: str, keys: tuple[str, ...], rows: list[Cells], notes: list[str]
) -> Table:
    filled = (key for key in dict.fromkeys(keys) if any(row[key] is not None for row in rows))
    return Table(
        name=name, title=title, columns=columns(["label", *filled]), rows=rows, notes=notes
    )


def _most_efficient(reader: Reader, place: tuple[str, ...]) -> Row | None:
    """A stale row is taken only if there is no current one."""
    standard = Variant().axes
    rows = reader.results.rows(
        point
        for point in reader.results.measured.values()
        if point.identity[1:] == place
        and all(point.axes.get(name) == standard[name] for name in STANDARD_AXES)
    )
    timed = (row for row in rows if row.status == "ok" and row.gbps)
    return max(timed, key=lambda r: (not r.stale, r[efficiency_field(r.area_field)]), default=None)


def _cells(reader: Reader, row: Row) -> Cells:
    name, target, flow = row.identity
    # The database does not hold a user's sources, so only they can measure their core again.
    stale = f"{STALE} Measure its sources again." if row.is_own else reader.advice("own", True)
    return in_published_units(row) | {
        "source": "own" if row.is_own else None,
        "point": reader.results.measured[row.identity],
        "label": name,
        "area": row.area,
        "area_unit": FIELDS[row.area_field].unit,
        "device": target,
        "basis": basis(replace(row, stale=False)),  # The table adds that word.
        "remarks": list(filter(None, (row.is_own and UNVERIFIED, row.stale and stale, row.reason))),
        "to_measure": row.stale and not row.is_own and Design(Variant.parse(name), target, flow),
    }
