"""The search that measures contenders until none is left or the time is up."""

import time
from collections.abc import Callable

from db import Point, Run, Store
from flows.runner import Runner

from ...design import AnyDesign
from ...measure.catalogue import why_no_clock
from ...measure.flow import Effort
from ...measure.job import Job
from ...measure.measurement import Measurement
from ...results.rows import Results
from ...run.durations import expected_seconds
from ...run.scheduler import Observer, run_all
from ..sweep import default_jobs
from .question import Question
from .standings import Standings

DEFAULT_BUDGET = 600.0


class Search(Observer):
    """Keeps `pick` up to date as the results of its jobs arrive."""

    def __init__(self, question: Question, store: Store, observer: Observer) -> None:
        self._question, self._store, self._observer = question, store, observer
        results = self._read()
        self._points: dict[AnyDesign, Point] = {d: d.point for d in question.candidates(results)}
        self._judge(results)

    @property
    def routable(self) -> list[AnyDesign]:
        """The contenders that this machine can measure."""
        return [design for design in self.pick.contenders if not why_no_clock(design)]

    def run(self, new_runner: Callable[[], Runner], deadline: float, jobs: int | None) -> None:
        # A round's results can raise new contenders: a routed core gives its relatives a clock.
        tried: set[tuple[AnyDesign, str]] = set()
        while (left := deadline - time.monotonic()) > 0:
            measurements = self._measurements(left)
            steps = {(m.design, kind) for m in measurements for kind in m.remaining()}
            if steps <= tried:
                return
            tried |= steps
            run_all(
                (measurement.steps() for measurement in measurements),
                new_runner(),
                workers=jobs or default_jobs(self.routable),
                observer=self,
                deadline=deadline,
                wanted=lambda job: job.design in self.pick.contenders,
            )
            self._judge(self._read())

    def started(self, job: Job) -> None:
        self._observer.started(job)

    def finished(self, job: Job, run: Run | None) -> None:
        if run:
            self._judge(self._read())
        self._observer.finished(job, run)

    def _read(self) -> Results:
        return Results(self._store, self._question.message_bytes, current_only=True)

    def _judge(self, results: Results) -> None:
        self._stored = results.measured
        self.pick = Standings(self._question, self._points, results).pick()

    def _measurements(self, seconds_left: float) -> list[Measurement]:
        """The most promising first, but those that should not end in time last."""

        def order(measurement: Measurement) -> tuple[bool, float, float]:
            design = measurement.design
            seconds = sum(expected_seconds(kind, design) for kind in measurement.remaining())
            return seconds > seconds_left, -self.pick.contenders[design].upper_bound, seconds

        effort = Effort(seeds=1, message_bytes=self._question.message_bytes)
        return sorted(
            (
                Measurement(d, self._store, effort, self._stored.get(d.identity))
                for d in self.routable
            ),
            key=order,
        )
