"""Spends a budget on routing the estimates that could change a Pareto front."""

import time
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from db import Store

from ..measure.measurement import Measurement, Steps, unmeasured_point
from ..results.estimates.bounds import bounds_of
from ..results.pareto import FRONT_FIELDS
from ..results.rows import Results, blank_row
from ..results.run_figures import Row, area_of
from ..run.durations import expected_seconds
from ..space import AnyDesign


def doubts(rows: Iterable[Row]) -> list[Row]:
    """The estimates that may be on a front, those with the widest interval first.

    One is ruled out if another row at its worst matches it at its best.
    """
    fronts: dict[object, list[tuple[Row, tuple[float, float], tuple[float, float]]]] = {}
    for row in rows:
        if row["status"] == "ok" and row["gbps"]:
            area, gbps = (area_of(row),) * 2, (row["gbps"],) * 2
            if row["basis"] == "estimated":
                bounds = bounds_of(row, None)
                area, gbps = bounds["luts" if row["luts"] else "ge"], bounds["gbps"]
            fronts.setdefault(_front(row), []).append((row, area, gbps))
    found = []
    for rivals in fronts.values():
        sure = sorted((largest, slowest) for _, (_, largest), (slowest, _) in rivals)
        assured = [0.0, *accumulate((slowest for _, slowest in sure), max)]
        for row, (smallest, _), (slowest, fastest) in rivals:
            beaten = assured[bisect_right(sure, smallest, key=lambda pair: pair[0])] >= fastest
            if row["basis"] == "estimated" and not beaten:
                found.append((fastest / slowest, row))
    return [row for _, row in sorted(found, key=lambda item: -item[0])]


class Refinement:
    """Chooses each next design when a worker is free, from all that is stored by then."""

    def __init__(
        self,
        store: Store,
        designs: Sequence[AnyDesign],
        measure: Callable[[AnyDesign], Measurement],
        deadline: float,
    ) -> None:
        self._store, self._measure, self._deadline = store, measure, deadline
        self._designs = {design.identity: design for design in designs}
        self._points = [unmeasured_point(design) for design in designs]
        self._running: set[AnyDesign] = set()
        self.begun: set[AnyDesign] = set()

    def watch(self, measurement: Measurement) -> Steps:
        self.begun.add(measurement.design)
        self._running.add(measurement.design)
        try:
            yield from measurement.steps()
        finally:
            self._running.remove(measurement.design)

    def measurements(self) -> Iterator[Steps | None]:
        """`None` while the choice waits for a running measurement."""
        while (measurement := self._choose()) or self._running:
            yield self.watch(measurement) if measurement else None

    def _choose(self) -> Measurement | None:
        results = Results(self._store)
        # Until each of its single cores is known, so is nothing of a front.
        singles = (unmeasured_point(d) for d in self._running if d.variant.cores == 1)
        unknown = {_front(blank_row(point)) for point in singles}
        designs = [
            self._designs[row["variant"], row["target"], row["flow"]]
            for row in doubts(results.rows(self._points))
            if _front(row) not in unknown
        ]
        # A running route will narrow the intervals of all its relatives.
        busy = {design.single_core for design in self._running}
        for design in sorted(designs, key=lambda design: design.single_core in busy):
            if design not in self.begun:
                measurement = self._measure(design)
                if time.monotonic() + _seconds(measurement, results) < self._deadline:
                    return measurement
        return None


def _front(row: Row) -> object:
    return tuple(row[name] for name in FRONT_FIELDS)


def _seconds(measurement: Measurement, results: Results) -> float:
    """The expected time, at the pace that the single core's jobs had."""
    core = measurement.design.single_core
    runs = [run for run in results.runs(unmeasured_point(core)) if run.seconds]
    pace = {run.kind: (run.seconds or 0) / expected_seconds(run.kind, core) for run in runs}
    design = measurement.design
    return sum(pace.get(k, 1) * expected_seconds(k, design) for k in measurement.remaining())
