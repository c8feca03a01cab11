"""Jobs on a Dask cluster. Only the coordinator has the workspace and its database."""

import contextlib
import logging
import resource
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flows.tools import TOOLS, Tool

from .roster import ClusterError, Roster
from .runner import ClusterRunner

__all__ = ["ClusterError", "ClusterRunner", "Roster", "connect"]


@contextlib.contextmanager
def connect(scheduler: str) -> Iterator[Roster]:
    """Wait for a first worker. While connected, tools that only workers have count as installed."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # a job holds several
    with _client(scheduler.strip()) as client, Roster(client) as roster:
        local_tools = dict(TOOLS)
        try:
            TOOLS.update(_remote_tools([worker.versions for worker in roster.wait_for_workers()]))
            yield roster
        finally:
            TOOLS.update(local_tools)


def _client(scheduler: str) -> Any:
    try:
        from distributed import Client, Security
        from distributed.comm import get_address_host_port
    except ImportError:
        raise ClusterError(
            "--scheduler needs Dask; in the clone, pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its errors reach us too
    # A client that fails on anything but the network is left half open, and complains at exit.
    if scheduler.startswith("tls:") and not Security().tls_client_cert:
        raise ClusterError(f"{scheduler} needs a client's certificate; see docs/cluster.md")
    try:
        get_address_host_port(scheduler)
        return Client(scheduler, set_as_default=False, direct_to_workers=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"no Dask scheduler answers at {scheduler!r} ({error});"
            " give the address that it printed, as in tcp://host:8786"
        ) from None


@dataclass(frozen=True, kw_only=True)
class _RemoteTool(Tool):
    """A tool that only workers have. It cannot run here, but its version keys plans."""

    remote_version: str

    @property
    def available(self) -> bool:
        return True

    @cached_property
    def version(self) -> str:
        return self.remote_version


def _remote_tools(workers: list[dict[str, str]]) -> dict[str, Tool]:
    versions: dict[str, str] = {}
    for name, tool in TOOLS.items():
        worker = next((tools for tools in workers if name in tools), None)
        if worker and not tool.available and name not in versions:
            # A login node often has a compiler, but not the one that the workers' Verilator uses.
            names = (name, "c++") if name == "verilator" else (name,)
            versions |= {each: worker[each] for each in names if each in worker}
    return {name: _RemoteTool(remote_version=version) for name, version in versions.items()}
