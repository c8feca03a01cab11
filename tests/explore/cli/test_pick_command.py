import json
import os
import shlex
import time

import pytest

from explore import Design, Variant
from explore.measure.job import Job
from explore.run.scheduler import Observer, run_all
from flows.plan import Plan
from flows.runner import Runner

SERIAL = "siphash-2-4-serial-w64-x1"


def test_from_an_empty_workspace_to_an_export(explore, tmp_path):
    one_core = ("pick", "--arch", "serial", "--depth", "16", "--cores", "1")
    first = explore(*one_core)
    assert first.stdout.startswith(f"Winner: {SERIAL}") and "MHz" in first.stderr
    explore(*shlex.split(first.stdout.splitlines()[-1])[1:])
    datasheet = next((tmp_path / SERIAL).glob("*.md")).read_text()
    assert "| routed |" in datasheet

    # A word takes 32 cycles, which makes two bits of link in each.
    assert "| Any mix of frames of 64..1518 bytes | 2 | 0.31 | frames of" in datasheet
    assert "one stream holds 2 bits of link a cycle" in explore("show", SERIAL).stdout
    (tmp_path / "sizes.txt").write_text("1518\n64\n")
    listed = explore(*one_core, "--clock", 50, "--line-rate", "100M", "--traffic", "sizes.txt")
    assert "It holds a link of 0.10 Gb/s on 2 listed frames" in listed.stdout
    too_fast = explore(*one_core, "--clock", 50, "--line-rate", "1G", status=1)
    assert too_fast.stderr.count("\n") == 1 and "with line_gbps 0.10" in too_fast.stderr

    again = explore(*one_core, "--format", "json")
    (row,) = json.loads(again.stdout)
    assert (row["variant"], row["basis"], row["unconfirmed"]) == (SERIAL, "routed", [])
    assert row["export_command"] == first.stdout.splitlines()[-1]
    assert not again.stderr

    miss = explore(*one_core, "--where", "luts<=100", "--where", "brams=0", status=1)
    assert "what binds is luts<=100." in miss.stderr
    assert f"{SERIAL} (routed), with luts {row['luts']}" in miss.stderr

    cut_short = explore("pick", "--cores", "1", "--budget", "0.001s")
    assert cut_short.stdout.startswith(f"Best so far: {SERIAL}")
    assert cut_short.stderr.count(": not measured") in (1, 2, 3)
    assert "If the source pads (--padding host): mbps_per_lut" in cut_short.stdout


def test_a_spent_budget_recommends_nothing_and_stores_no_failure(explore):
    result = explore("pick", "--c", "7", "--budget", "0.5s", "--format", "json", status=1)
    assert json.loads(result.stdout) == []
    assert "Unconfirmed: 27 could meet the limits" in result.stderr
    explore("list", "--where", "status=failed", status=1)


@pytest.mark.parametrize("reason", ["deadline", "unwanted"])
def test_a_running_tool_is_ended(tmp_path, reason):
    code = "import os, time; open('id', 'w').write(str(os.getpid())); os.rename('id', 'pid')"
    commands = (("python", "-c", f"{code}; time.sleep(600)"),)
    job = Job(Plan(kind="route", commands=commands, products=()), Design(Variant()), pytest.fail)
    runner = Runner(tmp_path)
    pid = runner.folder(job.plan) / "pid"

    def wanted(job):
        while started and not pid.exists():
            time.sleep(0.01)
        return reason == "deadline" or not started

    class Starts(Observer):
        def started(self, job):
            started.append(job)

    started = []
    deadline = time.monotonic() + 1 if reason == "deadline" else None
    steps = (jobs for jobs in [[job]])
    options = {"workers": 1, "time_limit": None, "deadline": deadline, "wanted": wanted}
    run_all([steps], runner, observer=Starts(), **options)
    with pytest.raises(ProcessLookupError):
        for _ in range(3000):  # the system needs a moment to reap it
            os.kill(int(pid.read_text()), 0)
            time.sleep(0.01)
