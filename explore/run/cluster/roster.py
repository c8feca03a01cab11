"""The list of workers, and the placing of jobs on those that suit them.

Jobs are placed here and not by Dask, whose restrictions cannot name a worker that is yet to come.
"""

import contextlib
import logging
import math
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from flows.plan import Plan
from flows.runner import POLL_SECONDS, Cancelled
from flows.tools import TOOLS, ToolError

from ...measure.code_digest import sources_digest
from .remote import SOURCES, describe, difference, installed

#: The Dask resource, in bytes, that takes the place of a worker's memory limit.
MEMORY = "MEMORY"
WATCH_SECONDS = 1


class ClusterError(ToolError):
    """The cluster cannot do the work. That is no design's result."""


@dataclass(eq=False)
class Worker:
    address: str
    name: str
    threads: int
    memory: float
    versions: dict[str, str]
    #: Whether its memory is a `MEMORY` resource, of which Dask keeps count for all its clients.
    has_resource: bool = False
    #: Why it gets no job at all.
    fault: str | None = None
    #: Dask's status of the worker, or `gone`.
    status: str = "running"
    #: The memory of each job of ours that it has, and their Dask futures.
    reserved: list[int] = field(default_factory=list)
    futures: set[Any] = field(default_factory=set)

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} ({self.address})"

    def objection(self, plan: Plan, versions: dict[str, str]) -> str | None:
        if self.fault or self.memory >= plan.memory:
            return self.fault or difference(self.versions, versions)
        option = f"--resources {MEMORY}=" if self.has_resource else "--memory-limit "
        return f"it has {option}{self.memory:.0f}, and a job needs {plan.memory} bytes"

    def has_room(self, plan: Plan) -> bool:
        free = len(self.reserved) < self.threads and sum(self.reserved) + plan.memory <= self.memory
        return free and self.status == "running"


def required_versions(plan: Plan) -> dict[str, str]:
    return {SOURCES: sources_digest()} | {name: TOOLS[name].version for name in plan.versions}


class Roster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self._address = client.scheduler.address
        self._pinned = installed(name for name, tool in TOOLS.items() if tool.package)
        #: Workers that have gone stay listed, so that a job waits for a similar one to join.
        self._workers: list[Worker] = []
        self._changed = threading.Condition()
        self._warnings: set[str] = set()
        self._closed = threading.Event()
        self._broken: str | None = None

    def __enter__(self) -> Self:
        self._refresh()
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed.set()

    @property
    def slots(self) -> int:
        usable = (w for w in self._workers if not w.fault and w.status == "running")
        return max(1, sum(int(min(w.threads, w.memory / Plan.memory)) for w in usable))

    def wait_for_workers(self) -> list[Worker]:
        with self._changed:
            while not self._workers:
                self._wait(f"{self._address} has no workers yet; waiting for one.")
            if not (usable := [worker for worker in self._workers if not worker.fault]):
                first = self._workers[0]
                raise ClusterError(f"every worker is refused; {first}: {first.fault}")
            return usable

    @contextlib.contextmanager
    def place(self, plan: Plan, cancelled: threading.Event) -> Iterator[Worker]:
        """Waits until a worker that suits the plan has room, and holds that room."""
        versions = required_versions(plan)
        with self._changed:
            while not (free := [w for w in self._suitable(plan, versions) if w.has_room(plan)]):
                if cancelled.is_set():
                    raise Cancelled
                none_left = all(w.status == "gone" for w in self._suitable(plan, versions))
                self._wait("No usable worker is left; waiting for one." if none_left else None)
            worker = min(free, key=lambda w: len(w.reserved) / w.threads)
            worker.reserved.append(plan.memory)
        try:
            yield worker
        finally:
            with self._changed:
                worker.reserved.remove(plan.memory)
                self._changed.notify_all()

    def refuse(self, worker: Worker, fault: str) -> None:
        worker.fault = fault
        self.warn_once(f"Refused worker {worker}: {fault}.")

    def warn_once(self, text: str) -> None:
        """Warn the user, unless the same warning has been given already."""
        with self._changed:
            if text not in self._warnings:
                self._warnings.add(text)
                logging.getLogger(__package__).warning(text)

    def check(self) -> None:
        if self._broken or self.client.status != "running":
            raise ClusterError(
                f"lost the scheduler at {self._address}{self._broken or ''}; what had finished is"
                " stored, and the same command goes on from there"
            )

    def _wait(self, remark: str | None) -> None:
        self.check()
        if remark:
            self.warn_once(remark)
        self._changed.wait(POLL_SECONDS)

    def _suitable(self, plan: Plan, versions: dict[str, str]) -> list[Worker]:
        objections = {worker: worker.objection(plan, versions) for worker in self._workers}
        if all(objections.values()):
            best = min(self._workers, key=lambda worker: (bool(worker.fault), -worker.memory))
            raise ClusterError(f"no worker can run {plan.kind} jobs; {best}: {objections[best]}")
        for worker, reason in objections.items():
            if reason and not worker.fault:
                self.warn_once(f"Refused worker {worker} for {plan.kind} jobs: {reason}.")
        return [worker for worker, reason in objections.items() if not reason]

    def _watch(self) -> None:
        try:
            while not self._closed.wait(WATCH_SECONDS):
                self._refresh()
        except Exception as error:  # `check` raises it in the threads that wait
            self._broken = f" ({error})"

    def _refresh(self) -> None:
        present = self.client.scheduler_info(n_workers=-1)["workers"]
        known = {worker.address: worker for worker in self._workers if worker.status != "gone"}
        for address, worker in known.items():
            worker.status = present[address]["status"] if address in present else "gone"
            if worker.status == "gone":  # or Dask would wait for its results for ever
                self.client.cancel(list(worker.futures))
        if new := sorted(present.keys() - known.keys()):
            answers = self.client.run(describe, workers=new, on_error="return")
            admitted = [
                self._admit(address, present[address], answer)
                for address, answer in answers.items()
                if not isinstance(answer, OSError)  # it is starting or leaving
            ]
            with self._changed:
                self._workers += admitted

    def _admit(self, address: str, facts: dict[str, Any], answer: Any) -> Worker:
        versions = {} if isinstance(answer, Exception) else answer
        # Dask reports `--memory-limit 0`, which is no limit, as 0 or as None.
        memory = facts["resources"].get(MEMORY, facts["memory_limit"] or math.inf)
        name, has_resource = str(facts["name"]), MEMORY in facts["resources"]
        worker = Worker(address, name, facts["nthreads"], memory, versions, has_resource)
        # A tool that it lacks, or one of the system's, bars it only from the jobs that use that.
        shared = {name: version for name, version in self._pinned.items() if name in versions}
        if isinstance(answer, Exception):
            self.refuse(worker, f"this siphash-explorer is not installed there ({answer})")
        elif fault := difference(versions, shared):
            self.refuse(worker, fault)
        return worker
