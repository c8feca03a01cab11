"""The worker's side of a job. It sees a plan and a scratch folder, and never the workspace."""

import asyncio
import contextlib
import pickle
import tempfile
import threading
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from flows.plan import FlowError, Plan
from flows.runner import LOG, POLL_SECONDS, Cancelled, Runner
from flows.tools import TOOLS, ToolError

from ...measure.code_digest import module_digest, sources_digest

#: Among the versions of tools, this key holds the digest of the project's own sources.
SOURCES = "sources"


@dataclass(frozen=True, kw_only=True)
class Reply:
    files: dict[str, bytes] = field(default_factory=dict)
    seconds: float = 0
    #: Why the job failed, as it would have on any machine.
    failure: str | None = None
    #: Why this worker cannot be used, which says nothing of the job.
    fault: str | None = None


def pack(message: object) -> bytes:
    """A message as compressed bytes, in which a netlist is a twentieth of its size."""
    return zlib.compress(pickle.dumps(message), 1)


def unpack(packed: bytes) -> Any:
    return pickle.loads(zlib.decompress(packed))


def installed(names: Iterable[str]) -> dict[str, str]:
    """The versions of the sources and of those tools that are here, read anew from the disk."""
    module_digest.cache_clear()
    versions = {SOURCES: sources_digest()}
    for name in TOOLS.keys() & names:
        with contextlib.suppress(ToolError):
            versions[name] = replace(TOOLS[name]).version
    return versions


def difference(theirs: dict[str, str], ours: dict[str, str]) -> str | None:
    """What keeps a worker that has `theirs` from a job that needs `ours`."""
    for name, version in ours.items():
        if name not in theirs:
            hint = "; EXPLORE_SIMULATOR=amaranth needs none" if name in ("verilator", "c++") else ""
            return f"it has no {name}{hint}"
        if theirs[name] != version:
            if name == SOURCES:
                return "its siphash-explorer has other sources than this one"
            return f"its {name} is {theirs[name]!r}, not {version!r}"
    return None


async def describe() -> dict[str, str]:
    return await asyncio.to_thread(installed, TOOLS)  # the worker must go on answering


def execute(order: bytes) -> bytes:
    return pack(_execute(*unpack(order)))


def _execute(plan: Plan, time_limit: float, versions: dict[str, str]) -> Reply:
    from distributed import get_worker

    worker = get_worker()
    # Someone may have upgraded this machine since it was admitted.
    if fault := difference(installed(versions), versions):
        return Reply(fault=fault)
    try:
        with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
            runner = Runner(Path(scratch))
            with _cancelled_with_task(runner, worker):
                products = runner.run(plan, time_limit)
            files = {name: products.read(name) for name in (*plan.products, LOG)}
            return Reply(files=files, seconds=products.seconds)
    except FlowError as error:
        return Reply(files={LOG: error.log.encode()}, failure=str(error))
    except (OSError, ToolError) as error:
        return Reply(fault=str(error))
    except Cancelled:
        return Reply(files={LOG: b""}, failure="it was cancelled")


@contextlib.contextmanager
def _cancelled_with_task(runner: Runner, worker: Any) -> Iterator[None]:
    """Dask marks a task that its client cancelled, or left by dying, but cannot stop its thread."""
    task = worker.state.tasks[worker.get_current_task()]
    over = threading.Event()

    def watch() -> None:
        while not over.wait(POLL_SECONDS):
            if task.state != "executing":
                runner.cancel()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
