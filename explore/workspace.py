"""The folder that holds the database and the job folders, and the Python API over it."""

import math
import os
import shlex
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from amaranth_src import ChoiceError, Variant
from db import DatabaseError, Row, Store
from flows.fmax_search import DEFAULT_TRIALS, MAX_TRIALS
from flows.runner import Runner

from .design import AnyDesign, Design
from .measure.catalogue import flow_for
from .measure.flow import Effort
from .own_cores import OwnCore
from .paths import expand_home
from .results.conditions import Condition, clock_limit, parse_conditions
from .results.pareto import pareto_fronts
from .results.rates import at_clock
from .results.rows import Results
from .results.store import ResultsStore
from .run.scheduler import Observer
from .search.lengths import count_cycles_at
from .search.pick.link import rate_limit, traffic_of
from .search.pick.question import LINE_RATE, Goal, Question, with_limits
from .search.pick.search import DEFAULT_BUDGET, Search
from .search.pick.standings import Pick
from .search.sweep import MAX_SEEDS, Route, Sweep, default_jobs, measured_designs
from .space import Space
from .space.axes import AXES
from .space.names import variant_named
from .traffic import ETHERNET

if TYPE_CHECKING:
    from flows.cleaning import Cleaned

    from .run.cluster import Roster

DEFAULT_FOLDER = Path("explore-work")
MAX_MESSAGE_BYTES = 2**40
#: Each job on a cluster has a thread of the coordinator's.
MAX_JOBS = 1000
#: What a sweep takes: a part of the space, or a list of cores or of variants' names.
Designs = Space | Iterable[Variant | OwnCore | AnyDesign | str]


class Workspace:
    """`path`, else `EXPLORE_WORKSPACE`, else `./explore-work`. Reading it creates nothing."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = expand_home(path or os.environ.get("EXPLORE_WORKSPACE") or DEFAULT_FOLDER)
        self.database = self.path / "results.sqlite"
        self._roster: Roster | None = None
        if self.path.exists() and not self.path.is_dir():
            raise DatabaseError(f"{self.path} is a file, but --workspace must name a folder")

    def sweep(
        self,
        designs: Designs,
        *,
        route: Route = "auto",
        seeds: int = 1,
        trials: int = DEFAULT_TRIALS,
        jobs: int | None = None,
        time_limit: float | None = None,
        budget: float | None = None,
        scheduler: str | None = None,
        observer: Observer | None = None,
    ) -> list[dict[str, Any]]:
        """Measure whatever a space, or a list of cores, still needs, and give its rows."""
        _check_count("jobs", jobs, 1, MAX_JOBS)
        _check_seconds(time_limit=time_limit, budget=budget)
        deadline = None if budget is None else time.monotonic() + budget
        planning = self.plan(designs, route=route, seeds=seeds, trials=trials, create=True)
        with self.on_cluster(scheduler), planning as plan:
            jobs = jobs or self.default_jobs(plan.measured)
            plan.run(
                self.runner(),
                jobs=jobs,
                time_limit=time_limit,
                deadline=deadline,
                observer=observer,
            )
        return [row.as_dict() for row in self.rows_of([*plan.designs, *plan.measured])]

    @contextmanager
    def plan(
        self,
        designs: Designs,
        *,
        route: Route = "auto",
        seeds: int = 1,
        trials: int = DEFAULT_TRIALS,
        create: bool = False,
    ) -> Iterator[Sweep]:
        """What `sweep` would do."""
        _check_count("seeds", seeds or 0, 1, MAX_SEEDS)
        _check_count("trials", trials or 0, 1, MAX_TRIALS)
        listed = _listed(designs)
        for design in measured_designs(listed, route):
            flow_for(design.target, design.flow)  # refuses a wrong pair before anything is made
        with self.store(create=create) as store:
            yield Sweep(store, listed, route, Effort(seeds, trials))

    def rows(self, space: Space | None = None, **options: Any) -> list[dict[str, Any]]:
        """The stored rows that are in `space` and meet every condition. See `select`."""
        return list(self.each_row(space, **options))

    def each_row(self, space: Space | None = None, **options: Any) -> Iterator[dict[str, Any]]:
        return (row.as_dict() for row in self.select(space, **options))

    def select(
        self,
        space: Space | None = None,
        *,
        where: Iterable[str] = (),
        message_bytes: int | None = None,
        clock: float | None = None,
        pareto: bool = False,
        observer: Observer | None = None,
    ) -> Iterator[Row]:
        """As `each_row`, but typed. It simulates `message_bytes` where it cannot interpolate."""
        _check_count("message-bytes", message_bytes, 0, MAX_MESSAGE_BYTES)
        limits, space = _limits(where, clock), _space(space)
        with self.store() as store:
            if message_bytes is not None:
                count_cycles_at(message_bytes, space, store, self.runner(), observer)
            stored = (at_clock(row, clock) for row in Results(store, message_bytes).select(space))
            rows = (row for row in stored if all(limit(row) for limit in limits))
            yield from pareto_fronts(rows) if pareto else rows

    def rows_of(self, designs: Iterable[AnyDesign]) -> list[Row]:
        with self.store() as store:
            return Results(store).rows(design.point for design in dict.fromkeys(designs))

    def pick(
        self,
        space: Space | None = None,
        *,
        where: Iterable[str] = (),
        message_bytes: int | None = None,
        clock: float | None = None,
        line_rate: float | str | None = None,
        frame_bytes: int | str | None = None,
        traffic: str | os.PathLike[str] | None = None,
        gap_bytes: int | None = None,
        unhashed_bytes: int | None = None,
        maximize: str | None = None,
        minimize: str | None = None,
        budget: float = DEFAULT_BUDGET,
        jobs: int | None = None,
        observer: Observer | None = None,
    ) -> Pick:
        """The best routed design within the limits, running tools for at most `budget` seconds."""
        _check_count("message-bytes", message_bytes, 0, MAX_MESSAGE_BYTES)
        _check_count("jobs", jobs, 1, MAX_JOBS)
        _check_seconds(budget=math.nan if budget is None else budget)
        deadline, observer = time.monotonic() + budget, observer or Observer()
        limits = _limits(where, clock) + ([] if line_rate is None else [rate_limit(line_rate)])
        if traffic is not None and message_bytes is not None:
            raise ChoiceError("give --message-bytes or --traffic, not both")
        frames = traffic_of(frame_bytes, traffic, gap_bytes, unhashed_bytes)
        space = with_limits(_space(space), limits)
        goal = Goal.of(space, maximize=maximize, minimize=minimize, limits=limits, traffic=frames)
        if LINE_RATE in (goal.field, *(limit.field for limit in limits)):
            frames = frames or ETHERNET
        question = Question(space, limits, goal, message_bytes, clock, frames)
        with self.store() as store:
            search = Search(question, store, observer)
        if budget and search.routable:
            with self.store(create=True) as store:
                search = Search(question, store, observer)
                search.run(self.runner, deadline, jobs or (MAX_JOBS if self._roster else None))
        return search.result()

    def clean(self) -> "Cleaned":
        """Remove the job folders that no running command needs."""
        from flows.cleaning import clean

        return clean(self.path / "jobs")

    def command(self, *words: object) -> str:
        """The text of an `explore` command that works in this workspace."""
        is_default = self.path == DEFAULT_FOLDER and not os.environ.get("EXPLORE_WORKSPACE")
        place = () if is_default else ("--workspace", self.path)
        return shlex.join(map(str, ("explore", *words, *place)))

    def export_command(self, row: Row) -> str | None:
        """The command that writes a row's RTL, if it is of a verified core."""
        flow = () if row["flow"] == AXES["flow"].values[0] else ("--flow", row["flow"])
        options = ("--rtl", "--target", row["target"], *flow, "-o", row.variant)
        return self.command("export", row.variant, *options) if row.verified else None

    def store(self, *, create: bool = False) -> Store:
        if create:
            self.path.mkdir(parents=True, exist_ok=True)
        return ResultsStore(self.database if create or self.database.exists() else None)

    def runner(self) -> Runner:
        jobs = self.path / "jobs"
        if not self._roster:
            return Runner(jobs)
        from .run.cluster import ClusterRunner

        return ClusterRunner(jobs, self._roster)

    def default_jobs(self, designs: Iterable[AnyDesign]) -> int:
        """On a cluster, the runner's `slots` say how many of these there is room for."""
        return MAX_JOBS if self._roster else default_jobs(designs)

    @contextmanager
    def on_cluster(self, scheduler: str | None) -> Iterator[None]:
        """Meanwhile, jobs run on the workers of the Dask scheduler at that address, if any."""
        if scheduler is None:
            yield
            return
        from .run.cluster import connect

        with connect(scheduler) as self._roster:
            try:
                yield
            finally:
                self._roster = None


def _listed(designs: Designs) -> list[AnyDesign]:
    if isinstance(designs, Space):
        listed, skipped = designs.designs()
        if not listed:
            raise ChoiceError(f"no design is left: {'; '.join(skipped)}")
        return listed
    is_one = isinstance(designs, str | Design) or not isinstance(designs, Iterable)
    listed = [_design(item) for item in ([designs] if is_one else designs)]
    named = {design.identity: design for design in listed}
    if twin := next((design for design in listed if design != named[design.identity]), None):
        raise ChoiceError(f"two cores are called {twin.variant}; give each its parameters")
    return listed


def _design(item: object) -> AnyDesign:
    core, *place = item if isinstance(item, Design) else Design(item)  # type: ignore[type-var]
    core = variant_named(core) if isinstance(core, str) else core
    if not isinstance(core, Variant | OwnCore):
        raise ChoiceError(f"a sweep takes variants, their names and your own cores, not {core!r}")
    return Design(core, *place)


def _limits(where: Iterable[str], clock: float | None) -> list[Condition]:
    return parse_conditions(where) + ([] if clock is None else [clock_limit(clock)])


def _space(given: object) -> Space:
    if not isinstance(given, Space | None):
        raise ChoiceError(f"{given!r} is not a Space; make one as in Space(cores='1..4')")
    return given or Space()


def _check_count(option: str, value: object, least: int, most: int) -> None:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if value is not None and not (whole and least <= value <= most):  # type: ignore[operator]
        raise ChoiceError(f"--{option} takes {least}..{most}, not {value!r}")


def _check_seconds(**times: object) -> None:
    for name, value in times.items():
        if value is not None and not (isinstance(value, int | float) and value >= 0):
            raise ChoiceError(f"{name} is a number of seconds from 0 up, not {value!r}")
