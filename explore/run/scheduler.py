"""The scheduler. It runs jobs side by side, and handles their outcomes in the calling thread."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from threading import TIMEOUT_MAX

from db import Run
from flows.plan import FlowError
from flows.progress import step
from flows.runner import Runner

from ..measure.describe import describe_design
from ..measure.job import Job, Outcome, Steps
from .durations import default_time_limit


class Observer:
    """Is told of each job. `run` is what was stored of it, if anything is."""

    def planned(self, jobs: int) -> None:
        """Called before a sweep starts, with the number of jobs that it expects."""

    def started(self, job: Job) -> None: ...

    def finished(self, job: Job, run: Run | None) -> None: ...


@dataclass
class _Task:
    """One measurement, part-way through its steps."""

    steps: Steps
    jobs: list[Job] = field(default_factory=list)
    launched: int = 0
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    def advance(self) -> None:
        """Move on to the next jobs. There are none when the measurement is over."""
        outcomes = [self.outcomes[i] for i in range(len(self.jobs))] if self.jobs else None
        self.launched, self.outcomes = 0, {}
        try:
            self.jobs = list(self.steps.send(outcomes))  # type: ignore[arg-type]
        except StopIteration:
            self.jobs = []


def run_all(
    measurements: Iterable[Steps | None],
    runner: Runner,
    *,
    workers: int,
    time_limit: float | None = None,
    observer: Observer | None = None,
    deadline: float | None = None,
    wanted: Callable[[Job], bool] = lambda job: True,
) -> None:
    """Runs the measurements' jobs, and ends every tool before it returns.

    Earlier measurements go first, so that whole rows arrive early. The next measurement is taken
    only when a worker is free, and `None` in its place waits until a job has ended.
    A measurement is dropped once its jobs are not `wanted`. The run ends early when no running
    job is wanted, or at `deadline` by `time.monotonic`; either way `runner` takes no more jobs.
    """
    waiting, observer = iter(measurements), observer or Observer()
    tasks: list[_Task] = []
    #: Each running plan, with the jobs that wait for it. Those with equal plans share a worker.
    running: dict[Future[Outcome], list[tuple[_Task, int]]] = {}

    def next_task() -> _Task | None:
        tasks[:] = [task for task in tasks if task.jobs and wanted(task.jobs[0])]
        for task in tasks:
            if task.launched < len(task.jobs):
                return task
        for steps in waiting:
            if steps is None:
                break
            task = _Task(steps)
            task.advance()
            if task.jobs and wanted(task.jobs[0]):
                tasks.append(task)
                return task
        return None

    def already_running(job: Job) -> Future[Outcome] | None:
        for future, ((task, index), *_) in running.items():
            if task.jobs[index].plan.key == job.plan.key:
                return future
        return None

    def finish(task: _Task, index: int, outcome: Outcome) -> None:
        job, task.outcomes[index] = task.jobs[index], outcome
        run = job.finish(outcome)
        if run and run.status == "failed":
            runner.forget(job.plan)
        observer.finished(job, run)
        if len(task.outcomes) == len(task.jobs):
            task.advance()

    execute = _executor(runner, time_limit)
    with ThreadPoolExecutor(workers) as pool:
        try:
            while deadline is None or time.monotonic() < deadline:
                while len(running) < min(workers, runner.slots) and (task := next_task()):
                    observer.started(job := task.jobs[task.launched])
                    future = already_running(job) or pool.submit(execute, job)
                    running.setdefault(future, []).append((task, task.launched))
                    task.launched += 1
                if not any(wanted(task.jobs[i]) for jobs in running.values() for task, i in jobs):
                    return
                left = None if deadline is None else min(deadline - time.monotonic(), TIMEOUT_MAX)
                done = wait(running, left, return_when=FIRST_COMPLETED).done
                if not done:
                    return
                for future in done:
                    for task, index in running.pop(future):
                        finish(task, index, future.result())
        finally:
            runner.cancel()


def _executor(runner: Runner, time_limit: float | None) -> Callable[[Job], Outcome]:
    def execute(job: Job) -> Outcome:
        try:
            limit = time_limit or default_time_limit(job.plan.kind, job.design)
            with step(describe_design(job.design)), step(job.label):
                return runner.run(job.plan, limit)
        except FlowError as error:
            return error

    return execute
