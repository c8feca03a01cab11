"""Live progress: a line for each result, and on a terminal what is running."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from db import Run

from ..measure.catalogue import flow_for
from ..measure.describe import describe_run
from ..measure.job import Job
from ..run.scheduler import Observer

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class ShownProgress(Observer):
    def __init__(self) -> None:
        self.failures = self._finished = self._total = 0
        self._lines: dict[int, TaskID] = {}

    @cached_property
    def _display(self) -> "Progress":
        """Rich is slow to load, so it waits for the first job."""
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        columns = (
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            TimeElapsedColumn(),
        )
        display = Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        )
        display.start()
        return display

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if "_display" in vars(self):
            self._display.stop()

    def planned(self, jobs: int) -> None:
        self._total += jobs

    def started(self, job: Job) -> None:
        self._lines[id(job)] = self._display.add_task(f"{job.plan.kind} of {job.design.variant}")

    def finished(self, job: Job, run: Run | None) -> None:
        self._display.remove_task(self._lines.pop(id(job)))
        if run:
            self._finished += 1
            self.failures += run.status == "failed"
            count = f"[{self._finished}/{max(self._total, self._finished)}] " if self._total else ""
            found = describe_run(run, flow_for(job.design.target, job.design.flow))
            self._display.console.print(f"{count}{job.design.variant}: {found}")
