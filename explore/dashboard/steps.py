"""What a workspace lacks, and the sweeps that would supply it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from amaranth_src.catalogue import ALGORITHMS
from amaranth_src.variant import allowed_values
from db import Point, Row
from flows.devices import DEVICES
from reports.dashboard import Step

from ..measure.catalogue import flow_for, supports
from ..results.rows import Results
from ..space.axes import AXES
from ..workspace import Workspace

#: One sweep lists several values of these. The other axes limit one another, so each of their
#: combinations gets a sweep of its own.
JOINED_AXES = [name for name, axis in AXES.items() if axis.always_named and name != "algo"]


def steps(results: Results, rows: list[Row], workspace: Workspace) -> list[Step]:
    if not results.points:
        text = "Nothing is measured yet. Run a sweep, and it will write this page again."
        return [Step(text, [workspace.command("sweep", "--cores", "1..16")])]
    known = {row.identity: row for row in rows}
    lacking = defaultdict(list)
    for identity, point in results.points.items():
        # No sweep measures a user's own core, or what only another version knows.
        can_sweep = point.axes.get("algo") in ALGORITHMS and supports(point.target, point.flow)
        if can_sweep and (lack := _lack(known.get(identity), known.get(point.core_identity))):
            lacking[lack].append(point)
    found = [
        Step(
            f"{len(points):,} of {len(results.points):,} points {lack}. What to run:",
            [workspace.command("sweep", *options) for options in _sweeps(points)],
        )
        for lack, points in lacking.items()
    ]
    if count := sum(row.is_own and row.stale for row in rows):
        found.append(Step(f"Stale rows of your own cores: {count:,}. Measure them again.", []))
    return found


def _lack(row: Row | None, single_core: Row | None) -> str | None:
    if row is None:
        return "are not measured yet"
    if row.stale:
        return "are stale: their design, tools or way of counting has changed"
    if row.status == "failed":
        return "failed"
    if row.basis == "estimated" and single_core and single_core.is_timed:
        return None  # if it has no clock, its reason says why, and the same sweep would give none
    if row.status == "ok" and row.fmax_mhz is None:
        _, target, flow = row.identity
        # No command helps where this machine cannot route.
        if not flow_for(target, flow).why_no_clock(DEVICES[target]):
            return "are not routed, and so have no clock or throughput"
    return None


def _sweeps(points: Iterable[Point]) -> Iterator[list[str]]:
    """The options of a few sweeps that cover `points`."""
    groups: dict[object, dict[str, set[int | str]]] = defaultdict(lambda: defaultdict(set))
    for point in points:
        given = {
            name: value
            for name, value in point.axes.items()
            if value is not None
            and (AXES[name].always_named or value != allowed_values(AXES[name], point.axes)[0])
        } | {"target": point.target, "flow": point.flow}
        if point.verification and point.variant != point.core:
            given["route"] = "all"  # It has runs of its own, which `auto` would not renew.
        group = groups[tuple(item for item in given.items() if item[0] not in JOINED_AXES)]
        for name, value in given.items():
            group[name].add(value)
    for group in groups.values():
        listed = {name: ",".join(map(str, sorted(values))) for name, values in group.items()}
        yield [word for name, values in listed.items() for word in (f"--{name}", values)]
