"""`explore sweep --scheduler`, as a user runs it."""

import signal
import socket

import pytest

from tests.support import NAME, SWEEP, eventually, listed, query, quick_router, started, tools_in
from tests.support.vivado import credulous, with_stand_in

# Notes every database that a Python process opens, and every file of the workspace.
SPY = """
import os, sys
def note(text):
    os.write(notes, f"{text}\\n".encode())
def hook(event, arguments):
    if event == "sqlite3.connect" or event == "open" and "on-cluster" in str(arguments[0]):
        note(arguments[0])
notes = os.open(os.environ["SPY_NOTES"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
note("watching")
sys.addaudithook(hook)
"""
RUNS = "SELECT key, kind, status, seed, luts, fmax_mhz, details, tools FROM runs ORDER BY key"


@pytest.mark.needs("verilator", "c++")
def test_rows_equal_a_local_runs_though_a_worker_is_killed(explore, cluster, tmp_path):
    def spied(who):
        return {"PYTHONPATH": str(tmp_path), "SPY_NOTES": str(tmp_path / who)}

    def routing():
        return [job for job in tools_in(cluster.folder) if job.name.startswith("route")]

    sweep = (*SWEEP, "--cores", "1,2", "--seeds", 2)
    explore(*sweep)
    (tmp_path / "sitecustomize.py").write_text(SPY)
    for name in "ab":
        cluster.add(name, env=spied("workers"))
    cluster.wait_for("a", "b")

    workspace = tmp_path / "on-cluster"
    options = ("--scheduler", cluster.address, "--workspace", workspace)
    no_tools = {"EXPLORE_VERILATOR": "only-on-the-workers"} | spied("coordinator")
    with started(*sweep, *options, env=no_tools) as running:
        eventually(lambda: len(routing()) == 2)
        cluster.processes["a"].kill()
        progress = running.stderr.read()
    assert running.returncode == 0, progress
    assert "running 2 at once" in progress
    assert "Lost worker a " in progress
    eventually(lambda: not tools_in(cluster.folder))

    assert listed(explore, "--workspace", workspace) == listed(explore)
    assert query(workspace, RUNS) == query(tmp_path / "explore-work", RUNS)
    assert "Routing complete" in explore("show", NAME, "--log", "--workspace", workspace).stdout
    assert "results.sqlite" in (tmp_path / "coordinator").read_text()
    assert set((tmp_path / "workers").read_text().splitlines()) == {"watching"}


def test_no_remote_tool_outlives_its_sweep(explore, cluster, tmp_path):
    env = quick_router(tmp_path, '[ "$seed" = 2 ] && sleep 600')
    explore(*SWEEP, env=env)
    sweep = (*SWEEP, "--seeds", 2, "--scheduler", cluster.address)
    with started(*sweep, "--time-limit", "1s", env=env, cwd=tmp_path) as running:
        assert "has no workers yet" in running.stderr.readline()
        cluster.add("a", env=env)
        assert "passed the time limit of 1 s" in running.stderr.read()
    assert running.returncode == 1
    eventually(lambda: not tools_in(cluster.folder))

    scheduler = cluster.processes["scheduler"]
    for stop, status, last_words in [
        (lambda sweep: sweep.send_signal(signal.SIGINT), 130, "Stopped"),
        (lambda sweep: sweep.kill(), -signal.SIGKILL, ""),
        (lambda sweep: scheduler.kill(), 2, "lost the scheduler"),
    ]:
        with started(*sweep, env=env, cwd=tmp_path) as running:
            eventually(lambda: tools_in(cluster.folder))
            stop(running)
            lines = running.stderr.read().strip().splitlines()
        assert running.returncode == status
        assert last_words in lines[-1]
        assert not any("Traceback" in line or "distributed" in line for line in lines)
        eventually(lambda: not tools_in(cluster.folder))
    assert [(row["status"], row["seeds"]) for row in listed(explore)] == [("ok", 1)]


@pytest.mark.needs("tclsh")
def test_only_the_workers_need_vivado_and_its_memory(explore, cluster, tmp_path):
    def sweep(status):
        options = ("--flow", "vivado", "--route", "none", "--scheduler", cluster.address)
        env = {"EXPLORE_VIVADO": "only-on-the-workers", "EXPLORE_SIMULATOR": "amaranth"}
        return credulous(tmp_path, *SWEEP, *options, "--workspace", "own", env=env, status=status)

    cluster.add("small", memory=3e9, env=with_stand_in())
    assert f"a job needs {4 * 2**30} bytes" in sweep(status=2).stderr.splitlines()[-1]
    cluster.add("large", memory=5e9, env=with_stand_in())
    cluster.wait_for("large")
    assert "Refused worker small " in sweep(status=0).stderr
    (row,) = listed(explore, "--workspace", "own")
    assert (row["flow"], row["basis"]) == ("vivado", "synthesized")


def test_a_wrong_address_or_a_missing_dask_gets_one_line(explore, tmp_path):
    def complaint(address, **env):
        env["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "0.5s"
        (line,) = explore(*SWEEP, "--scheduler", address, env=env, status=2).stderr.splitlines()
        return line

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert "no Dask scheduler answers" in complaint(address)
        assert "tcp://host:8786" in complaint(f"http://{address}")
        assert "certificate" in complaint(f"tls://{address}")
        (tmp_path / "distributed.py").write_text("raise ImportError")
        assert "[cluster]" in complaint(address, PYTHONPATH=str(tmp_path))
