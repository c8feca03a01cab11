"""The row that a point's own runs give."""

from collections.abc import Sequence
from typing import Any

from db import FIELDS, Point, Row, Run

from ..measure.catalogue import flow_for
from ..measure.recipe import changes_since
from ..space.axes import AXES
from ..traffic import ETHERNET, Traffic
from .rates import add_rates

#: What reading a run raises if its stored details are not as this program wrote them.
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


def blank_row(point: Point) -> Row:
    """Its name and axes, and no figure."""
    flow = flow_for(point.target, point.flow)
    return Row(
        variant=point.variant,
        axes=dict(zip(AXES, map(point.all_axes.get, AXES), strict=True)),
        is_own=point.is_own,
        area_field=flow.area,
        caveat=flow.caveat,
        parameters=point.axes.get("parameters"),
    )


def measured_row(
    point: Point, runs: Sequence[Run], message_bytes: int | None = None, traffic: Traffic = ETHERNET
) -> Row:
    """As `read_row`, but damaged runs give a stale, failed row, which the next sweep replaces."""
    try:
        return read_row(point, runs, message_bytes, traffic)
    except DAMAGE:
        row = blank_row(point)
        row.status, row.stale, row.reason = "failed", True, "its stored runs are damaged"
        return row


def read_row(
    point: Point, runs: Sequence[Run], message_bytes: int | None = None, traffic: Traffic = ETHERNET
) -> Row:
    """`runs` are as `Store.runs_of` gives them. Raises one of `DAMAGE` if they are damaged."""
    row = blank_row(point)
    row.stale = bool(changes_since(point))
    row.verified = any(run.kind == "verification" and run.status == "ok" for run in runs)
    synthesis = next((run for run in runs if run.kind == "synthesis"), None)
    if synthesis is None or synthesis.ffs is None:
        row.status, row.reason = "failed", (synthesis or runs[0]).reason
        return row

    series = [run for run in runs if run.seed is not None]
    figures = {"status": synthesis.status, "reason": synthesis.reason, "basis": "synthesized"}
    figures |= synthesis.figures | flow_for(point.target, point.flow).figures(synthesis, series)
    for name in figures.keys() & FIELDS.keys():
        setattr(row, name, figures[name])
    # A user's claim of cycles per byte is stored among the axes.
    if (counts := cycle_counts(runs) or point.axes).get("cycles_per_byte"):
        add_rates(row, counts, message_bytes, traffic)
    return row


def cycle_counts(runs: Sequence[Run]) -> dict[str, Any] | None:
    """What verification counted, with the lengths and the traffic that were simulated later."""
    passed = [run for run in runs if run.status == "ok"]
    counts = next((run.details["cycles"] for run in passed if run.kind == "verification"), None)
    if counts and (later := [run.details for run in passed if run.kind == "length"]):
        counts = counts | {"lengths": sorted(counts["lengths"] + later, key=lambda x: x["bytes"])}
    if counts and (later := [run.details for run in passed if run.kind == "traffic"]):
        counts = counts | {"line_rates": counts.get("line_rates", []) + later}
    return counts
