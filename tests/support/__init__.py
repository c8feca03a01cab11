"""Helpers that several test files use."""

import contextlib
import inspect
import json
import os
import signal
import sqlite3
import subprocess
import sys
import textwrap
import time
from functools import partial
from pathlib import Path

from flows.plan import Plan
from flows.rtlil import script

#: The smallest core, and its sweep.
NAME = "halfsiphash-1-1-iterative-w32-x1-plain-bare"
SWEEP = (
    *("sweep", "--algo", "halfsiphash", "--c", 1, "--d", 1, "--arch", "iterative"),
    *("--depth", 1, "--final", "shared", "--adder", "plain", "--bus", "bare", "--no-references"),
)


def listed(explore, *options):
    return json.loads(explore("list", "--format", "json", *options).stdout)


def query(workspace, statement):
    with contextlib.closing(sqlite3.connect(workspace / "results.sqlite", 60)) as connection:
        return connection.execute(statement).fetchall()


@contextlib.contextmanager
def started(*arguments, env=None, cwd=None):
    """The command, running, with its standard error in a pipe."""
    with subprocess.Popen(
        [sys.executable, "-m", "explore", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored SIGINT, which a terminal's does not.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise


def python_plan(code, products=(), **files):
    return Plan(kind="test", files=files, commands=(("python", "-c", code),), products=products)


def openssl_mac(key, message, c=2, d=4, size=8):
    options = [f"hexkey:{key.hex()}", f"size:{size}", f"c-rounds:{c}", f"d-rounds:{d}"]
    command = ["openssl", "mac", *(word for o in options for word in ("-macopt", o)), "SIPHASH"]
    return bytes.fromhex(subprocess.check_output(command, input=message).decode())


def break_line(monkeypatch, owner, name, right, wrong):
    """Replace some text of a function or a method, for the length of a test."""
    function = getattr(owner, name)
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(right) == 1
    scope = dict(function.__globals__)
    exec("from __future__ import annotations\n" + source.replace(right, wrong), scope)
    monkeypatch.setattr(owner, name, scope[name])


def yosys(runner, files, *steps, products=()):
    files = files | {"steps.ys": script(*steps)}
    commands = (("pinned-yosys", "steps.ys"),)
    return runner.run(Plan(kind="yosys", files=files, commands=commands, products=products))


def eventually(condition, seconds=600):
    """Wait for something that another process does. The limit only stops a test from hanging."""
    start = time.monotonic()
    while not condition():
        waited = time.monotonic() - start
        assert waited < seconds
        time.sleep(min(0.01 + waited / 20, 0.3))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


def tools_in(folder):
    """The job folders, somewhere below `folder`, in which a process is at work."""
    found = set()
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            if folder.resolve() in (place := link.readlink()).parents:
                found.add(place)
    return found


def stand_in_router(folder, body):
    """The environment in which a shell script takes the place of nextpnr-ecp5."""
    path = folder / "router"
    # The version keys the shared job cache, so each stand-in needs its own.
    path.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo {folder.name} && exit\n{body}\n')
    path.chmod(0o755)
    return {"EXPLORE_NEXTPNR_ECP5": str(path)}


def quick_router(folder, first=""):
    """A stand-in that runs `first`, and then reports 100 MHz and one more for each `$seed`."""
    content = '{"fmax": {"clk": {"achieved": %d, "constraint": 12}}, "utilization": {}}'
    report = f"printf '{content}' $((100 + seed)) > report.json"
    lines = ("for seed; do :; done", first, "echo Routing complete", report)
    return stand_in_router(folder, "\n".join(lines))
