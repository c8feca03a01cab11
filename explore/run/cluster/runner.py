"""A runner whose tools run on a cluster. Its job folders, and so its cache, are here."""

from concurrent.futures import CancelledError
from pathlib import Path

from flows.plan import FlowError, Plan
from flows.progress import step
from flows.runner import LOG, POLL_SECONDS, Cancelled, Runner

from .remote import Reply, execute, pack, unpack
from .roster import MEMORY, ClusterError, Roster, Worker, required_versions

#: A job that takes this many workers down with it is the likely cause.
MOST_LOSSES = 3


class ClusterRunner(Runner):
    def __init__(self, root: Path, roster: Roster) -> None:
        super().__init__(root)
        self._roster = roster

    @property
    def slots(self) -> int:
        return self._roster.slots

    def _execute(self, plan: Plan, folder: Path, time_limit: float) -> float:
        reply = self._reply(plan, pack((plan, time_limit, required_versions(plan))))
        (folder / LOG).write_bytes(reply.files[LOG])
        if reply.failure:
            raise FlowError(reply.failure, reply.files[LOG].decode())
        for name in plan.products:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(reply.files[name])
        return reply.seconds

    def _reply(self, plan: Plan, order: bytes) -> Reply:
        losses = 0
        while losses < MOST_LOSSES:
            with self._roster.place(plan, self._cancelled) as worker, step(f"on {worker.name}"):
                reply = self._ask(worker, plan, order)
                if reply is None:
                    self._roster.warn_once(f"Lost worker {worker}; its jobs will run again.")
                    losses += 1
                elif reply.fault:
                    self._roster.refuse(worker, reply.fault)
                else:
                    return reply
        raise FlowError(f"{losses} workers were lost while they ran this {plan.kind} job")

    def _ask(self, worker: Worker, plan: Plan, order: bytes) -> Reply | None:
        """The worker's reply, or `None` if it went away."""
        from distributed import KilledWorker

        self._roster.check()
        # Dask would hold back for ever a task that asks for a resource which its worker lacks.
        resources = {MEMORY: plan.memory} if worker.has_resource else None
        future = self._roster.client.submit(
            execute, order, workers=[worker.address], resources=resources, pure=False
        )
        worker.futures.add(future)
        try:
            while worker.status != "gone":
                if future.done():
                    reply: Reply = unpack(future.result())
                    return reply
                if self._cancelled.wait(POLL_SECONDS):
                    break
                self._roster.check()
        except (CancelledError, KilledWorker):
            pass
        except Exception as error:
            self._roster.check()
            raise ClusterError(
                f"Dask could not run a job ({error!r}); the scheduler and the workers need"
                " the same Python, Dask and siphash-explorer as this command"
            ) from None
        finally:
            worker.futures.discard(future)
            future.release()  # upon which the worker ends the tool, if it still runs
        self._roster.check()
        if self._cancelled.is_set():
            raise Cancelled
        return None
