"""A real Dask scheduler and workers, each a process that listens on 127.0.0.1 only."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import eventually

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")

#: Dask's watch on itself, which would take more CPU than the jobs.
QUIET = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "1h",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "1h",
}


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = {}

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self._start("scheduler", "scheduler", "--port", "0", "--scheduler-file", file)
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add(self, name, *, memory=4e9, threads=1, env=None, limit="auto"):
        """Starts a worker, whose jobs run below `folder / name`."""
        options = ["--name", name, "--nthreads", threads, "--local-directory", self.folder / name]
        options += ["--memory-limit", limit]
        options += ["--resources", f"MEMORY={memory}"] * bool(memory)
        self._start(name, "worker", self.address, "--no-nanny", *options, env=env)

    def wait_for(self, *names):
        for name in names:
            eventually(lambda name=name: "Registered to" in self._log(name).read_text())

    def _log(self, name):
        return self.folder / f"{name}.log"

    def _start(self, name, *arguments, env=None):
        with self._log(name).open("w") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=self.folder,
                env=os.environ | QUIET | (env or {}),
                stdout=log,
                stderr=log,
            )


@pytest.fixture
def cluster(tmp_path):
    (tmp_path / "cluster").mkdir()
    cluster = Cluster(tmp_path / "cluster")
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes.values():
            process.kill()
            process.wait()
