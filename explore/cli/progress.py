"""A line of progress for each finished job."""

from db import Run

from ..measure.catalogue import flow_for
from ..measure.describe import describe_design, describe_run
from ..measure.job import Job
from ..run.scheduler import Observer
from .options import note


class ShownProgress(Observer):
    def __init__(self) -> None:
        self.failures = self._finished = self._total = 0

    def planned(self, jobs: int) -> None:
        self._total += jobs

    def finished(self, job: Job, run: Run | None) -> None:
        if run:
            self._finished += 1
            self.failures += run.status == "failed"
            count = f"[{self._finished}/{max(self._total, self._finished)}] " if self._total else ""
            found = describe_run(run, flow_for(job.design.target, job.design.flow))
            note(f"{count}{describe_design(job.design)}: {found}")
