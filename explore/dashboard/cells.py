"""The designs in the dashboard's plot of standard cells."""

from db import Row
from db.published import PUBLISHED
from reports.dashboard import CellDesign

from ..results.area_delay import best_trade_offs, mappings
from ..results.rows import Results

#: The parts of a name that nearly all of the plotted cores share, and that labels leave out.
SHARED_WORDS = ("w64", "x1", "host", "bare")
LABELS = {row["algorithm"]: row["label"] for row in PUBLISHED["tillich-1"].rows} | {
    "cubehash256": "CubeHash16/32",
    "keccak256": "Keccak-256",
    "luffa256": "Luffa-256",
    "skein512-256": "Skein-512-256",
}


def cell_designs(results: Results, rows: list[Row]) -> list[CellDesign]:
    designs = []
    for row in (row for row in rows if row.ge and row.gbps and row.is_timed):
        best = best_trade_offs(mappings(results.runs(results.points[row.identity])))
        name = "-".join(word for word in row.variant.split("-") if word not in SHARED_WORDS)
        curve = [(mapping.ge, mapping.mhz) for mapping in best]
        designs.append(CellDesign(*row.identity, LABELS.get(name, name), curve))
    return designs
