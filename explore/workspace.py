"""The folder that holds the database and the job folders, and the Python API over it."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from amaranth_src import ChoiceError, Variant
from db import DatabaseError, Store
from flows.devices import DEVICES, STANDARD_CELLS
from flows.runner import Runner

from .own_cores import OwnCore
from .paths import expand_home
from .results.conditions import parse_conditions
from .results.pareto import pareto_fronts
from .results.rows import Results, Row
from .run.scheduler import Observer
from .search.pick import DEFAULT_BUDGET, Goal, Pick, Question, search
from .search.sweep import Route, Sweep, default_jobs
from .space import AnyDesign, Design, Space

if TYPE_CHECKING:
    from flows.cleaning import Cleaned

    from .run.cluster import Roster

MAX_MESSAGE_BYTES = 2**40
#: Each job on a cluster has a thread of the coordinator's.
MOST_CLUSTER_JOBS = 1000


class Workspace:
    """`path`, else `EXPLORE_WORKSPACE`, else `./explore-work`. Reading it creates nothing."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = expand_home(path or os.environ.get("EXPLORE_WORKSPACE") or "explore-work")
        self.database = self.path / "results.sqlite"
        self._roster: Roster | None = None
        if self.path.exists() and not self.path.is_dir():
            raise DatabaseError(f"{self.path} is a file, but --workspace must name a folder")

    def store(self, *, create: bool = False) -> Store:
        if create:
            self.path.mkdir(parents=True, exist_ok=True)
        return Store(self.database if create or self.database.exists() else None)

    def runner(self) -> Runner:
        jobs = self.path / "jobs"
        if not self._roster:
            return Runner(jobs)
        from .run.cluster import ClusterRunner

        return ClusterRunner(jobs, self._roster)

    def default_jobs(self, designs: Iterable[AnyDesign]) -> int:
        """On a cluster, the runner's `slots` say how many of these there is room for."""
        return MOST_CLUSTER_JOBS if self._roster else default_jobs(designs)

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

    def clean(self) -> "Cleaned":
        """Remove the job folders that no running command needs."""
        from flows.cleaning import clean

        return clean(self.path / "jobs")

    def sweep(
        self,
        designs: Space | Iterable[Variant | OwnCore | AnyDesign],
        *,
        route: Route = "auto",
        seeds: int = 1,
        jobs: int | None = None,
        time_limit: float | None = None,
        budget: float | None = None,
        scheduler: str | None = None,
    ) -> list[Row]:
        """Measure whatever a space, or a list of cores, still needs, and give its rows."""
        deadline = None if budget is None else time.monotonic() + budget
        if isinstance(designs, Space):
            designs, _ = designs.designs()
        listed: list[AnyDesign]
        listed = [item if isinstance(item, Design) else Design(item) for item in designs]
        named = {design.identity: design for design in listed}
        if twin := next((d for d in listed if d != named[d.identity]), None):
            raise ChoiceError(f"two cores are called {twin.variant}; give each its parameters")
        with self.on_cluster(scheduler), self.store(create=True) as store:
            sweep = Sweep(store, listed, route=route, seeds=seeds)
            jobs = jobs or self.default_jobs(sweep.measured)
            return sweep.run(self.runner(), jobs=jobs, time_limit=time_limit, deadline=deadline)

    def rows(
        self,
        space: Space | None = None,
        *,
        where: Iterable[str] = (),
        message_bytes: int | None = None,
        pareto: bool = False,
    ) -> list[Row]:
        """The stored rows that are in `space` and meet every condition of `where`."""
        return list(self.each_row(space, where=where, message_bytes=message_bytes, pareto=pareto))

    def each_row(
        self,
        space: Space | None = None,
        *,
        where: Iterable[str] = (),
        message_bytes: int | None = None,
        pareto: bool = False,
    ) -> Iterator[Row]:
        """As `rows`, but one at a time, so that a long list takes no memory."""
        _check_message_bytes(message_bytes)
        limits, space = parse_conditions(where), space or Space()
        with self.store() as store:
            rows = Results(store, message_bytes).select(space.values)
            for limit in limits:
                rows = filter(limit.__call__, rows)
            yield from pareto_fronts(rows) if pareto else rows

    def pick(
        self,
        space: Space | None = None,
        *,
        where: Iterable[str] = (),
        message_bytes: int | None = None,
        maximize: str | None = None,
        minimize: str | None = None,
        budget: float = DEFAULT_BUDGET,
        jobs: int | None = None,
        observer: Observer | None = None,
    ) -> Pick:
        """The best routed design within the limits, running tools for at most `budget` seconds."""
        _check_message_bytes(message_bytes)
        space = space or Space()
        families = {DEVICES[target].family for target, _ in space.places()[0]}
        goal = Goal.of(maximize=maximize, minimize=minimize, cells=families == {STANDARD_CELLS})
        question = Question(space, parse_conditions(where), goal, message_bytes)
        jobs = jobs or (MOST_CLUSTER_JOBS if self._roster else None)
        return search(question, self, budget=budget, jobs=jobs, observer=observer or Observer())


def _check_message_bytes(length: int | None) -> None:
    if length is not None and not 0 <= length <= MAX_MESSAGE_BYTES:
        raise ChoiceError(f"--message-bytes takes 0..{MAX_MESSAGE_BYTES}, not {length}")
