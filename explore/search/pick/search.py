"""The search that measures contenders until none is left or the time is up."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from db import Point, Run, Store
from flows.runner import Runner

from ...design import AnyDesign
from ...measure.catalogue import why_no_clock
from ...measure.flow import Effort
from ...measure.job import Job, Steps
from ...measure.measurement import Measurement
from ...results.rows import Results
from ...run.durations import expected_seconds
from ...run.scheduler import Observer, run_all
from ...traffic import ETHERNET
from ..sweep import default_jobs
from .easier import easier_interfaces
from .question import Question
from .standings import Pick, Standings

DEFAULT_BUDGET = 600.0


class Search(Observer):
    """Keeps `pick` up to date as the results of its jobs arrive."""

    def __init__(self, question: Question, store: Store, observer: Observer) -> None:
        self._question, self._store, self._observer = question, store, observer
        self._running: set[AnyDesign] = set()
        #: Each design with the jobs that it lacked, so that no failure is repeated.
        self._tried: set[tuple[AnyDesign, tuple[str, ...]]] = set()
        results = self._read()
        self._points: dict[AnyDesign, Point] = {d: d.point for d in question.candidates(results)}
        self._judge(results)

    @property
    def routable(self) -> list[AnyDesign]:
        """The contenders that this machine can measure."""
        return [design for design in self.pick.contenders if not why_no_clock(design)]

    def run(self, new_runner: Callable[[], Runner], deadline: float, jobs: int | None) -> None:
        """A round ends, and its tools with it, when none of them can change the answer."""
        tried_before = None
        while tried_before != len(self._tried) and time.monotonic() < deadline:
            tried_before = len(self._tried)
            run_all(
                self._steps(deadline),
                new_runner(),
                workers=jobs or default_jobs(self.routable),
                observer=self,
                deadline=deadline,
                wanted=lambda job: job.design in self.pick.contenders,
            )
            self._running.clear()

    def result(self) -> Pick:
        """The standings, with what easier interfaces would give beside a generated winner."""
        if not self.pick.ranking or (winner := self.pick.ranking[0]).is_own:
            return self.pick
        return replace(
            self.pick, easier=list(easier_interfaces(self._question, winner, self._results))
        )

    def started(self, job: Job) -> None:
        self._observer.started(job)

    def finished(self, job: Job, run: Run | None) -> None:
        if run:
            self._judge(self._read())
        self._observer.finished(job, run)

    def _read(self) -> Results:
        length, traffic = self._question.message_bytes, self._question.traffic or ETHERNET
        return Results(self._store, length, traffic=traffic, current_only=True)

    def _judge(self, results: Results) -> None:
        self._results = results
        self.pick = Standings(self._question, self._points, results).pick()

    def _steps(self, deadline: float) -> Iterator[Steps | None]:
        """Chooses afresh whenever a worker is free. `None` waits for a running job."""
        while True:
            choices = ((m.design, tuple(m.remaining()), m) for m in self._worth_starting(deadline))
            if choice := next((each for each in choices if each[:2] not in self._tried), None):
                self._tried.add(choice[:2])
                yield self._watch(choice[2])
            elif self._running & self.pick.contenders.keys():
                yield None
            else:
                return

    def _worth_starting(self, deadline: float) -> Iterator[Measurement]:
        """The most promising first, but those that should not end in time last.

        A design waits while a running one is sure to rule it out.
        """
        contenders = self.pick.contenders
        assured = max(
            (contenders[d].lower_bound for d in self._running & contenders.keys()),
            default=-math.inf,
        )
        too_slow = []
        for design in self.routable:
            if design not in self._running and contenders[design].upper_bound > assured:
                measurement = self._measurement(design)
                seconds = sum(expected_seconds(kind, design) for kind in measurement.remaining())
                if time.monotonic() + seconds < deadline:
                    yield measurement
                else:
                    too_slow.append(measurement)
        yield from too_slow

    def _measurement(self, design: AnyDesign) -> Measurement:
        """A core is first only synthesized: its real area and cycles may put another ahead."""
        is_new = self.pick.contenders[design].row.basis is None
        length, traffic = self._question.message_bytes, self._question.traffic
        effort = Effort(seeds=0 if is_new else 1, message_bytes=length, traffic=traffic)
        return Measurement(design, self._store, effort, self._results.measured.get(design.identity))

    def _watch(self, measurement: Measurement) -> Steps:
        self._running.add(measurement.design)
        try:
            yield from measurement.steps()
            self._judge(self._read())  # a stored run may have been linked without any job
        finally:
            self._running.discard(measurement.design)
