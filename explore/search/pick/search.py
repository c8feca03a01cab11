"""Measures contenders until none is left or the time is up."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from amaranth_src import ChoiceError
from db import Point, Run, Store

from ...measure.measurement import Job, Measurement, unmeasured_point, why_no_clock
from ...results.rows import Results
from ...run.durations import expected_seconds
from ...run.scheduler import Observer, run_all
from ...space import Design
from ..sweep import default_jobs
from .question import Question
from .standings import Pick, Standings

if TYPE_CHECKING:
    from ...workspace import Workspace

DEFAULT_BUDGET = 600.0


def search(
    question: Question, workspace: Workspace, *, budget: float, jobs: int | None, observer: Observer
) -> Pick:
    if not budget >= 0:
        raise ChoiceError(f"the budget is a number of seconds from 0 up, not {budget}")
    deadline = time.monotonic() + budget
    with workspace.store() as store:
        results = Results(store, question.message_bytes)
        points = {design: unmeasured_point(design) for design in question.candidates(results)}
        pick = Standings(question, points, results).pick()
    if not (_routable(pick) and budget):
        return pick

    with workspace.store(create=True) as store:
        race = _Race(question, points, store, observer)
        # A round's results can raise new contenders: a routed core gives its relatives a clock.
        while _routable(race.pick) and (left := deadline - time.monotonic()) > 0:
            run_all(
                (measurement.steps() for measurement in race.measurements(left)),
                workspace.runner(),
                workers=jobs or default_jobs(_routable(race.pick)),
                time_limit=None,
                observer=race,
                deadline=deadline,
                wanted=lambda job: job.design in race.pick.contenders,
            )
            race.judge()
        return race.pick


def _routable(pick: Pick) -> list[Design]:
    return [design for design in pick.contenders if not why_no_clock(design)]


class _Race(Observer):
    """Keeps the standings up to date as results arrive."""

    def __init__(
        self, question: Question, points: dict[Design, Point], store: Store, observer: Observer
    ) -> None:
        self._question, self._points, self._store = question, points, store
        self._observer = observer
        self.judge()

    def judge(self) -> None:
        self._results = Results(self._store, self._question.message_bytes)
        self.pick = Standings(self._question, self._points, self._results).pick()

    def measurements(self, seconds_left: float) -> list[Measurement]:
        """The most hopeful first, but those that should not end in time last."""

        def order(measurement: Measurement) -> tuple[bool, float, float]:
            design = measurement.design
            seconds = sum(expected_seconds(k, design) for k in measurement.remaining())
            return seconds > seconds_left, -self.pick.contenders[design].hope, seconds

        stored = self._results.measured
        return sorted(
            (Measurement(d, self._store, stored.get(d.identity), 1) for d in _routable(self.pick)),
            key=order,
        )

    def started(self, job: Job) -> None:
        self._observer.started(job)

    def finished(self, job: Job, run: Run | None) -> None:
        if run:
            self.judge()
        self._observer.finished(job, run)
