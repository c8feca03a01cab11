"""The use of a sweep's spare budget: routes of the estimates that could change a Pareto front."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from db import Row, Store

from ..design import AnyDesign
from ..measure.job import Steps
from ..measure.measurement import Measurement
from ..results.estimates.bounds import bounds_of
from ..results.measured import blank_row
from ..results.pareto import front_of, pareto_front, rivals
from ..results.rows import Results
from ..run.durations import expected_seconds


def estimates_near_a_front(rows: Iterable[Row]) -> list[Row]:
    """The estimates that may be on a front, those with the widest interval first.

    One is ruled out if another row at its worst matches it at its best.
    """
    found = []
    for group in rivals(rows):
        corners = [_corners(row) for row in group]
        assured = pareto_front((worst for _, worst in corners), lambda worst: worst)
        for row, ((smallest, fastest), (_, slowest)) in zip(group, corners, strict=True):
            matched = any(area <= smallest and gbps >= fastest for area, gbps in assured)
            if row.basis == "estimated" and not matched:
                found.append((fastest / slowest, row))
    return [row for _, row in sorted(found, key=lambda item: -item[0])]


def _corners(row: Row) -> tuple[tuple[float, float], tuple[float, float]]:
    """Its area and throughput at best, and at worst."""
    if row.basis != "estimated":
        return ((row[row.area_field], row["gbps"]),) * 2
    bounds = bounds_of(row)
    (smallest, largest), (slowest, fastest) = bounds[row.area_field], bounds["gbps"]
    return (smallest, fastest), (largest, slowest)


class Refinement:
    """Chooses the next estimate to route whenever a worker is free, from the latest results."""

    def __init__(
        self,
        store: Store,
        designs: Sequence[AnyDesign],
        measure: Callable[[AnyDesign], Measurement],
        deadline: float,
    ) -> None:
        self._store, self._measure, self._deadline = store, measure, deadline
        self._designs = {design.identity: design for design in designs}
        self._points = [design.point for design in designs]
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
        """Yields `None` when nothing can be chosen until a running measurement has ended."""
        while (measurement := self._choose()) or self._running:
            yield self.watch(measurement) if measurement else None

    def _choose(self) -> Measurement | None:
        results = Results(self._store, current_only=True)
        # A front cannot be judged while one of its single cores is still being measured.
        unknown = {front_of(blank_row(d.point)) for d in self._running if d.variant.cores == 1}
        designs = [
            self._designs[row.identity]
            for row in estimates_near_a_front(results.rows(self._points))
            if front_of(row) not in unknown
        ]
        # A running route will narrow the intervals of all its relatives.
        busy = {design.single_core for design in self._running}
        for design in sorted(designs, key=lambda design: design.single_core in busy):
            if design not in self.begun:
                measurement = self._measure(design)
                if time.monotonic() + _seconds(measurement, results) < self._deadline:
                    return measurement
        return None


def _seconds(measurement: Measurement, results: Results) -> float:
    """The expected time, at the pace that the single core's jobs had."""
    core = measurement.design.single_core
    runs = [run for run in results.runs(core.point) if run.seconds]
    pace = {run.kind: (run.seconds or 0) / expected_seconds(run.kind, core) for run in runs}
    design = measurement.design
    return sum(pace.get(k, 1) * expected_seconds(k, design) for k in measurement.remaining())
