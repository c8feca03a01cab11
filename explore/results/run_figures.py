"""The figures that a design's own runs give."""

from statistics import median
from typing import Any

from db import Run

Row = dict[str, Any]

CLOCKS = ("fmax_mhz", "fmax_low", "fmax_high")
BEFORE_LAYOUT = "before layout: no wires, and an ideal clock"
#: Percent of area that a percent of throughput is worth. Tillich et al. take their fastest run,
#: unless its last few percent cost several dozen percent of area.
WORTH_OF_SPEED = 10


def combine(runs: list[Run]) -> tuple[Row, dict[str, Any] | None]:
    """The measured figures of a point's runs, and its cycle counts."""
    by_kind = {run.kind: run for run in runs}
    if not runs or (runs[-1] is by_kind.get("verification") and runs[-1].status == "ok"):
        return {}, None
    synthesis = by_kind.get("synthesis")
    if synthesis is None or synthesis.ffs is None:
        return {"status": "failed", "reason": runs[-1].reason}, None

    figures: Row = {"status": synthesis.status, "reason": synthesis.reason, "basis": "synthesized"}
    figures |= {"luts": synthesis.luts, "ffs": synthesis.ffs, "brams": synthesis.brams}
    routes = [run for run in runs if run.kind == "route"]
    if lost := [run for run in routes if run.status != "ok"]:
        reason = "; ".join(f"seed {run.seed}: {run.reason}" for run in lost)
        figures |= {"status": lost[0].status, "reason": reason}
    if clocks := [run.fmax_mhz for run in routes if run.fmax_mhz]:
        figures |= {"status": "ok", "basis": "routed", "seeds": len(clocks)}
        figures |= {"fmax_mhz": median(clocks), "fmax_low": min(clocks), "fmax_high": max(clocks)}
    if trials := [run for run in runs if run.kind == "trial"]:
        figures |= _best_of(trials)
    if "ge" in synthesis.details:
        figures |= {"ge": synthesis.details["ge"], "reason": BEFORE_LAYOUT}
    if mappings := [run for run in runs if run.kind == "mapping"]:
        figures |= _chosen_mapping(mappings)
    verification = by_kind.get("verification")
    return figures, verification.details["cycles"] if verification else None


def _best_of(trials: list[Run]) -> Row:
    """The figures of a search for Fmax, all from the one fastest layout that closed."""
    figures, closed = _search(trials, "no trial was fully routed and met timing")
    if not closed:
        return figures
    best = max(closed, key=lambda run: run.fmax_mhz or 0)
    power = best.details["power"]
    return (
        figures
        | dict.fromkeys(CLOCKS, best.fmax_mhz)
        | {"basis": "routed", "luts": best.luts, "ffs": best.ffs, "brams": best.brams}
        | {"power_w": power["total_w"], "dynamic_power_w": power["dynamic_w"]}
    )


def _chosen_mapping(mappings: list[Run]) -> Row:
    figures, closed = _search(mappings, "no mapping met its target")
    if not closed:
        return figures
    best = chosen(closed)
    figures["reason"] = "; ".join(filter(None, (BEFORE_LAYOUT, figures["reason"])))
    return figures | dict.fromkeys(CLOCKS, best.fmax_mhz) | {"ge": best.details["ge"]}


def chosen(closed: list[Run]) -> Run:
    """The fastest mapping, unless one that is nearly as fast is much smaller."""
    return max(closed, key=lambda run: (run.fmax_mhz or 0) ** WORTH_OF_SPEED / run.details["ge"])


def _search(trials: list[Run], why_none: str) -> tuple[Row, list[Run]]:
    """What a row says of a search, and the trials that may give it a clock."""
    lost = next((run for run in trials if run.status != "ok"), None)
    reason = lost and f"trial {lost.seed}: {lost.reason}"
    figures: Row = {"trials": sum(run.status == "ok" for run in trials), "reason": reason}
    if not lost and not any(run.details["last"] for run in trials):
        # Its early clocks are far too low to compare with other rows.
        reason = "the search for Fmax has not ended; the same command goes on"
        return figures | {"reason": reason}, []
    if not (closed := [run for run in trials if run.fmax_mhz]):
        reason = reason or f"{why_none}; --trials N allows more"
        figures |= {"status": lost.status if lost else "failed", "reason": reason}
    return figures, closed


def is_timed(row: Row) -> bool:
    """Whether the clock is this very design's: after routing, or of its standard cells."""
    return row["fmax_mhz"] is not None and row["basis"] != "estimated"


def area_of(row: Row) -> float:
    """LUTs, or gate equivalents in a cell library. Only areas of one target compare."""
    return float(row["ge"] if row["luts"] is None else row["luts"])
