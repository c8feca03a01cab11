"""A sweep: which designs of a space are measured, and which are left to estimates."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, get_args

from amaranth_src import ChoiceError
from db import Store
from flows.devices import DEVICES
from flows.plan import Plan
from flows.runner import Runner

from ..design import AnyDesign
from ..measure.catalogue import flow_for
from ..measure.flow import Effort
from ..measure.job import Steps
from ..measure.measurement import Measurement
from ..run.durations import expected_seconds
from ..run.scheduler import Observer, run_all
from .refinement import Refinement

Route = Literal["auto", "all", "none"]
MAX_SEEDS = 100


def default_jobs(designs: Iterable[AnyDesign] = ()) -> int:
    """One for each CPU, as far as memory allows for the flow of `designs` that needs the most."""
    needs = (flow_for(d.target, d.flow).bytes_per_job(DEVICES[d.target]) for d in designs)
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(cpus or 1, memory // max(needs, default=Plan.memory)))


def measured_designs(designs: Sequence[AnyDesign], route: Route) -> list[AnyDesign]:
    """Those that go through the tools. The others are estimated from them."""
    if route not in get_args(Route):
        raise ChoiceError(f"--route takes auto, all, none, not {route!r}")
    measured: list[AnyDesign] = []
    for design in designs:
        if route != "none" and flow_for(design.target, design.flow).measures_every_count:
            measured += design.single_core, design
        else:
            measured.append(design if route == "all" else design.single_core)
    return list(dict.fromkeys(measured))


class Sweep:
    """`auto` routes each distinct core once, `all` every design, and `none` only synthesizes."""

    def __init__(
        self, store: Store, designs: Sequence[AnyDesign], route: Route, effort: Effort
    ) -> None:
        self._store = store
        self.designs = designs
        self.measured = measured_designs(designs, route)
        self._stored = {point.identity: point for point in store.points(measured=True)}
        self._effort = effort._replace(seeds=0) if route == "none" else effort
        measurements = map(self._measurement, self.measured)
        #: The kinds of job that each unfinished measurement needs.
        self.remaining = {m: kinds for m in measurements if (kinds := m.remaining())}

    @property
    def work(self) -> Counter[tuple[str, AnyDesign]]:
        """The jobs to run, by kind and design. One that serves several designs counts once."""
        work: Counter[tuple[str, AnyDesign]] = Counter()
        for measurement, kinds in self.remaining.items():
            for kind in kinds:
                work[kind, measurement.flow.job_design(kind, measurement.design)] = kinds.count(
                    kind
                )
        return work

    def expected_seconds(self, jobs: int) -> float:
        total, longest = sum(n * expected_seconds(*job) for job, n in self.work.items()), 0.0
        for measurement, kinds in self.remaining.items():
            seconds = {kind: expected_seconds(kind, measurement.design) for kind in kinds}
            # A design's seeds run side by side, but each of its other jobs waits for the last.
            in_turn = (
                n * (1 if kind == "route" else kinds.count(kind)) for kind, n in seconds.items()
            )
            longest = max(longest, sum(in_turn))
        return max(longest, total / jobs)

    def run(
        self,
        runner: Runner,
        *,
        jobs: int,
        time_limit: float | None = None,
        deadline: float | None = None,
        observer: Observer | None = None,
    ) -> None:
        """With a `deadline` by `time.monotonic` it stops then, and uses spare time on estimates."""
        designs = list(dict.fromkeys([*self.designs, *self.measured]))
        self._store.add_points(design.point for design in designs)
        if observer:
            observer.planned(sum(map(len, self.remaining.values())))
        run_all(
            self._to_the_end() if deadline is None else self._within(deadline, designs),
            runner,
            workers=jobs,
            time_limit=time_limit,
            observer=observer,
            deadline=deadline,
        )

    def _measurement(self, design: AnyDesign) -> Measurement:
        return Measurement(design, self._store, self._effort, self._stored.get(design.identity))

    def _to_the_end(self) -> Iterator[Steps]:
        """The smallest, for an early row; then the largest first, so that workers end together."""
        order = sorted(self.remaining, key=_size)
        order[1:] = sorted(order[1:], key=lambda m: (_size(m)[0], -_size(m)[1]))
        return (measurement.steps() for measurement in order)

    def _within(self, deadline: float, designs: list[AnyDesign]) -> Iterator[Steps | None]:
        """Single cores, of which each gives many rows; then uncertain estimates; then the rest."""
        refinement = Refinement(self._store, designs, self._measurement, deadline)
        by_size = sorted(self.remaining, key=_size)
        yield from (refinement.watch(m) for m in by_size if m.design.variant.cores == 1)
        if self._effort.seeds:
            yield from refinement.measurements()
        yield from (m.steps() for m in by_size if m.design not in refinement.begun)


def _size(measurement: Measurement) -> tuple[bool, int]:
    """Whether it has several cores, and its cells."""
    variant = measurement.design.variant
    return variant.cores > 1, variant.cores * variant.traits.rough_cells
