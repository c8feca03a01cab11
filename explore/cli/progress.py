"""A sweep's live progress: a line for each result, and on a terminal what is running."""

from typing import Any, Self

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from db import Run

from ..measure.measurement import Job
from ..run.scheduler import Observer
from ..search.sweep import Sweep


class SweepProgress(Observer):
    def __init__(self, sweep: Sweep | None = None) -> None:
        self.failures = 0
        self._finished = 0
        self._total = sum(len(kinds) for kinds in sweep.remaining.values()) if sweep else 0
        self._console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        self._display = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._lines: dict[int, TaskID] = {}

    def __enter__(self) -> Self:
        self._display.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._display.stop()

    def started(self, job: Job) -> None:
        self._lines[id(job)] = self._display.add_task(f"{job.plan.kind} of {job.design.variant}")

    def finished(self, job: Job, run: Run | None) -> None:
        self._display.remove_task(self._lines.pop(id(job)))
        if run:
            self._finished += 1
            self.failures += run.status == "failed"
            count = f"[{self._finished}/{max(self._total, self._finished)}] " * bool(self._total)
            self._console.print(f"{count}{job.design.variant}: {describe_run(run)}")


def describe_run(run: Run) -> str:
    if run.status != "ok":
        found = f"{run.kind} {run.status}: {run.reason}"
    elif run.kind == "verification":
        found = f"verified in {run.details['simulator']}, {run.cycles_per_byte:.4g} cycles per byte"
    elif run.kind == "mapping":
        found = "{ge:,.0f} GE, {delay_ps:,} ps for a target of {period_ps:,}".format(**run.details)
    elif run.kind == "synthesis" and run.luts is None:
        found = f"{run.details['ge']:,} GE when mapped for area, {run.ffs:,} FFs"
    elif run.kind == "synthesis":
        found = f"{run.luts:,} LUTs, {run.ffs:,} FFs, {run.brams} block RAMs"
    elif run.kind == "trial":
        found = _describe_trial(run.details)
    else:
        found = f"{run.fmax_mhz:.1f} MHz"
    numbered = "trial" if run.kind in ("trial", "mapping") else "seed"
    seed = "" if run.seed is None else f"{numbered} {run.seed}: "
    return seed + found + ("" if run.seconds is None else f" ({run.seconds:.0f} s)")


def _describe_trial(details: dict[str, Any]) -> str:
    verdict = f"missed {' and '.join(details['missed'])}" if details["missed"] else "met"
    mhz, slack = 1e6 / details["period_ps"], details["slacks_ns"]["setup"]
    return f"{mhz:.1f} MHz {verdict}, setup slack {slack:+.3f} ns, strategy {details['strategy']}"
