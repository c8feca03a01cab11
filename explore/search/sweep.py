"""A sweep: which designs of a space are measured, and which are left to estimates."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from amaranth_src import ChoiceError
from db import Store
from flows.devices import DEVICES
from flows.fmax_search import DEFAULT_TRIALS, MAX_TRIALS
from flows.runner import Runner

from ..measure.measurement import Measurement, Steps, unmeasured_point
from ..results.rows import Results, Row
from ..run.durations import expected_seconds
from ..run.scheduler import Observer, run_all
from ..space import Design
from .refinement import Refinement

Route = Literal["auto", "all", "none"]
MAX_SEEDS = 100
#: Enough for any job but a flow's own.
BYTES_PER_JOB = 2 * 2**30


def default_jobs(designs: Iterable[Design] = ()) -> int:
    """One for each CPU, as far as memory allows for the hungriest flow of `designs`."""
    needs = (design.flow_class.bytes_per_job(DEVICES[design.target]) for design in designs)
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(cpus or 1, memory // max(needs, default=BYTES_PER_JOB)))


def measured_designs(designs: Sequence[Design], route: Route) -> list[Design]:
    """Those that go through the tools. The others are estimated from them."""
    return list(dict.fromkeys(d if route == "all" else d.single_core for d in designs))


class Sweep:
    """`auto` routes each distinct core once, `all` every design, and `none` only synthesizes."""

    def __init__(
        self,
        store: Store,
        designs: Sequence[Design],
        *,
        route: Route = "auto",
        seeds: int = 1,
        trials: int = DEFAULT_TRIALS,
    ) -> None:
        if route not in ("auto", "all", "none"):
            raise ChoiceError(f"--route takes auto, all, none, not {route!r}")
        if not 1 <= seeds <= MAX_SEEDS:
            raise ChoiceError(f"--seeds takes 1..{MAX_SEEDS}, not {seeds}")
        if not 1 <= trials <= MAX_TRIALS:
            raise ChoiceError(f"--trials takes 1..{MAX_TRIALS}, not {trials}")
        self._store = store
        self.designs = designs
        self.measured = measured_designs(designs, route)
        self._stored = {point.identity: point for point in store.points(measured=True)}
        self._seeds, self._trials = seeds * (route != "none"), trials
        measurements = map(self._measurement, self.measured)
        #: The kinds of job that each unfinished measurement needs.
        self.remaining = {m: kinds for m in measurements if (kinds := m.remaining())}

    def expected_seconds(self, jobs: int) -> float:
        chains = [self._seconds(measurement) for measurement in self.remaining]
        longest = max(map(_in_turn, chains), default=0)
        return max(longest, sum(seconds for chain in chains for _, seconds in chain) / jobs)

    def run(
        self,
        runner: Runner,
        *,
        jobs: int | None = None,
        time_limit: float | None = None,
        deadline: float | None = None,
        observer: Observer | None = None,
    ) -> list[Row]:
        """Run what remains, and give the rows of the designs and of the cores behind them.

        With a `deadline` by `time.monotonic` it stops then, and uses spare time on estimates.
        """
        designs = list(dict.fromkeys([*self.designs, *self.measured]))
        points = [unmeasured_point(design) for design in designs]
        self._store.add_points(points)
        run_all(
            self._to_the_end() if deadline is None else self._within(deadline, designs),
            runner,
            workers=jobs or default_jobs(self.measured),
            time_limit=time_limit,
            observer=observer or Observer(),
            deadline=deadline,
        )
        return Results(self._store).rows(points)

    def _measurement(self, design: Design) -> Measurement:
        stored = self._stored.get(design.identity)
        return Measurement(design, self._store, stored, self._seeds, self._trials)

    def _to_the_end(self) -> Iterator[Steps]:
        """The quickest for a first row; then the slowest, so that no worker idles at the end."""
        order = sorted(self.remaining, key=_size)
        order[1:] = sorted(order[1:], key=lambda m: (_size(m)[0], -_size(m)[1]))
        return (measurement.steps() for measurement in order)

    def _within(self, deadline: float, designs: list[Design]) -> Iterator[Steps | None]:
        """Single cores, of which each gives many rows; then the doubts; then whatever is left."""
        refinement = Refinement(self._store, designs, self._measurement, deadline)
        by_size = sorted(self.remaining, key=_size)
        yield from (refinement.watch(m) for m in by_size if m.design.variant.cores == 1)
        if self._seeds:
            yield from refinement.measurements()
        yield from (m.steps() for m in by_size if m.design not in refinement.begun)

    def _seconds(self, measurement: Measurement) -> list[tuple[str, float]]:
        design = measurement.design
        return [(kind, expected_seconds(kind, design)) for kind in self.remaining[measurement]]


def _size(measurement: Measurement) -> tuple[bool, int]:
    """Whether it has several cores, and its cells."""
    variant = measurement.design.variant
    return variant.cores > 1, variant.cores * variant.traits.rough_cells


def _in_turn(chain: list[tuple[str, float]]) -> float:
    """A measurement's least time: seeds run side by side, but each trial waits for the last."""
    routes = [seconds for kind, seconds in chain if kind == "route"]
    return sum(seconds for _, seconds in chain) - sum(routes[1:])
