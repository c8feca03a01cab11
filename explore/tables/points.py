"""Published and imported figures as points of area against throughput."""

from db import Store
from db.imported import imported_rows
from db.published import PUBLISHED, Cells

AREA_UNITS = {"luts": "LUTs", "slices": "slices", "ge": "GE"}
GBPS_PER_UNIT = {"gbps": 1, "mbps": 1 / 1000, "mbytes_per_s": 8 / 1000}


def published_points(store: Store) -> list[Cells]:
    """The points of the rows that have an area and a rate, without a table's repeats.

    Where a row prints no rate, `gbps` follows from its clock and cycles, as `gbps_derived` says.
    """
    sources = [
        (name, row | {"citation": f"{table.paper.short}, {table.place}"})
        for name, table in PUBLISHED.items()
        for row in table.rows
    ]
    sources += [("imported", row) for row in imported_rows(store)]
    points: dict[object, Cells] = {}
    for index, (name, row) in enumerate(sources):
        point = _point(name, row)
        figures = tuple(point[key] for key in ("table", "algorithm", "device", "area", "gbps"))
        if point["area"] and point["gbps"]:
            points.setdefault(index if name == "imported" else figures, point)
    return list(points.values())


def _point(table: str, row: Cells) -> Cells:
    areas = [(row[name], unit) for name, unit in AREA_UNITS.items() if row.get(name)]
    area, unit = areas[0] if areas else (row.get("area"), row.get("area_unit"))
    rates = [float(row[name]) * scale for name, scale in GBPS_PER_UNIT.items() if row.get(name)]
    mhz = float(row["fmax_mhz"]) if row.get("fmax_mhz") else None
    derived = not rates and bool(mhz and row.get("cycles_per_byte"))
    if mhz and derived:
        rates = [8 * mhz / float(row["cycles_per_byte"]) / 1000]
    return {name: row[name] or "" for name in ("label", "algorithm", "citation", "device")} | {
        "table": table,
        "area": float(area) if area else None,
        "area_unit": unit,
        "fmax_mhz": mhz,
        "gbps": rates[0] if rates else None,
        "gbps_derived": derived,
        "flags": row["flags"],
    }
