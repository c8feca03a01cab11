"""What the figures of a design that is not routed yet may turn out to be."""

import math

from db import Run

from ..rows import Row

Bounds = dict[str, tuple[float, float]]

#: How far an uncalibrated estimate is taken to be out. It only decides what is worth routing.
LEEWAY = 1.25
AREA = ("luts", "ffs", "brams")
#: Figures in proportion to the clock.
RATES = (
    *("fmax_mhz", "fmax_low", "fmax_high", "mpps"),
    *("gbps", "gbps_low", "gbps_high", "gbps_single", "gbps_mixed"),
)
#: Each unit of area, with the throughput for each of it and that figure's scale.
EFFICIENCIES = {"luts": ("mbps_per_lut", 1e3), "ge": ("mbps_per_kge", 1e6)}
FIGURES = (*AREA, *RATES, "latency_ns", "mbps_per_lut", "cycles_per_byte", "ge", "mbps_per_kge")


def bounds_of(row: Row, synthesis: Run | None) -> Bounds:
    """The least and the most of each figure. One that the design will never have is left out.

    The design's own `synthesis` settles its area, even where the row is an estimate.
    """
    bounds: Bounds = {name: (row[name], row[name]) for name in FIGURES if row[name] is not None}
    if row["ge"] is not None:  # it grows as the search tightens the clock
        bounds |= {name: (row[name] / LEEWAY, row[name] * LEEWAY) for name in ("ge", "ffs")}
    elif synthesis:
        bounds |= {name: (getattr(synthesis, name),) * 2 for name in AREA}
    elif row["basis"] == "estimated" and row["luts_low"] is None:
        bounds |= {name: (row[name] / LEEWAY, row[name] * LEEWAY) for name in ("luts", "ffs")}
    elif row["basis"] == "estimated":
        bounds["luts"] = row["luts_low"], row["luts_high"]
        margin = row["luts_high"] / row["luts"]
        bounds["ffs"] = row["ffs"] / margin, row["ffs"] * margin
    if row["fmax_mhz"] is None:
        return dict.fromkeys(FIGURES, (0.0, math.inf)) | bounds

    slow, fast = 1 / LEEWAY, LEEWAY
    if row["fmax_low"] is not None:
        slow, fast = (row[end] / row["fmax_mhz"] for end in ("fmax_low", "fmax_high"))
    bounds |= {name: (row[name] * slow, row[name] * fast) for name in RATES if name in bounds}
    if "latency_ns" in bounds:
        bounds["latency_ns"] = row["latency_ns"] / fast, row["latency_ns"] / slow
    for area, (efficiency, scale) in EFFICIENCIES.items():
        if "gbps" in bounds and area in bounds:
            (least, most), (smallest, largest) = bounds["gbps"], bounds[area]
            bounds[efficiency] = scale * least / largest, scale * most / smallest
    return bounds
