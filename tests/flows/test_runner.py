import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from flows.plan import FlowError, Plan
from flows.runner import Cancelled, Runner
from flows.tools import TOOLS, ToolError
from tests.support import eventually, is_running, python_plan

# A tool that hangs, as does its child. It leaves the child's process id in a file.
HANGS = """
import pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
pathlib.Path("pid.partial").write_text(str(child.pid))
pathlib.Path("pid.partial").rename("../child.pid")
child.wait()
"""


def child_of_hung_tool(root):
    eventually((root / "child.pid").exists)
    return int((root / "child.pid").read_text())


def test_a_plan_runs_once_even_from_two_threads(tmp_path):
    plan = python_plan("open('../runs', 'a').write('x'); open('out', 'w')", ("out",))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(Runner(tmp_path).run, [plan, plan])
    assert first == second == Runner(tmp_path).run(plan)
    assert (tmp_path / "runs").read_text() == "x"


def test_the_key_follows_files_commands_and_tool_versions(monkeypatch):
    plan = python_plan("pass", design=b"a")
    assert plan.key == python_plan("pass", design=b"a").key
    assert plan.key != python_plan("pass", design=b"b").key
    assert plan.key != python_plan("0", design=b"a").key
    monkeypatch.setitem(vars(TOOLS["python"]), "version", "a later one")
    assert plan.key != replace(plan).key


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("print('ERROR: no such cell'); exit(1)", "failed: ERROR: no such cell"),
        ("import os; os.abort()", "exit status 134"),
        ("import os; os.kill(os.getpid(), 9)", "killed, perhaps for lack of memory"),
        ("pass", "left no out"),
    ],
)
def test_a_failure_has_a_reason_and_is_not_cached(tmp_path, code, reason):
    plan = python_plan(f"open('../runs', 'a').write('x'); {code}", ("out",))
    for _ in range(2):
        with pytest.raises(FlowError, match=reason):
            Runner(tmp_path).run(plan)
    assert (tmp_path / "runs").read_text() == "xx"


def test_the_time_limit_ends_a_tool_and_its_children(tmp_path):
    with pytest.raises(FlowError, match="time limit of 3 s"):
        Runner(tmp_path).run(python_plan(HANGS), time_limit=3)
    child = child_of_hung_tool(tmp_path)
    eventually(lambda: not is_running(child))


def test_cancelling_ends_a_tool_and_its_children(tmp_path):
    runner = Runner(tmp_path)
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(runner.run, python_plan(HANGS))
        child = child_of_hung_tool(tmp_path)
        runner.cancel()
        assert isinstance(job.exception(), Cancelled)
    eventually(lambda: not is_running(child))


def test_no_tool_outlives_a_killed_coordinator(tmp_path):
    code = (
        "import pathlib, sys; from flows.plan import Plan; from flows.runner import Runner;"
        "plan = Plan(kind='test', commands=(('python', '-c', sys.argv[2]),), products=());"
        "Runner(pathlib.Path(sys.argv[1])).run(plan)"
    )
    with subprocess.Popen([sys.executable, "-c", code, tmp_path, HANGS]) as coordinator:
        child = child_of_hung_tool(tmp_path)
        assert is_running(child)
        coordinator.send_signal(signal.SIGKILL)
    eventually(lambda: not is_running(child))


def test_first_uses_side_by_side_compile_a_tool_once_and_mend_half_a_cache(tmp_path, monkeypatch):
    def compilations(round):
        def pack(number):
            with pytest.raises(FlowError) as usage:  # which it prints only once it runs
                Runner(tmp_path / f"{round}-{number}").run(plan)
            assert "Usage: " in usage.value.log
            return usage.value.log

        with ThreadPoolExecutor(3) as pool:
            return "".join(pool.map(pack, range(3))).count("Preparing to run")

    plan = Plan(kind="test", commands=(("icepack", "-h"),), products=())
    monkeypatch.setenv("YOWASP_CACHE_DIR", str(tmp_path / "cache"))
    assert compilations("empty") == 1
    (cached,) = (path for path in (tmp_path / "cache").rglob("*") if path.is_file())
    cached.write_bytes(cached.read_bytes()[: cached.stat().st_size // 2])
    assert compilations("killed while it was written") == 1


@pytest.mark.parametrize("cause", ["No space left on device", "Disk quota exceeded"])
def test_a_tool_that_could_not_write_has_not_failed(tmp_path, cause):
    with pytest.raises(OSError, match=cause):
        Runner(tmp_path).run(python_plan(f"exit('fatal error: closing all.s: {cause}')"))


@pytest.mark.parametrize("name", ["out", "log.txt", "seconds.txt", "digests.json"])
@pytest.mark.parametrize("damage", ["emptied", "changed", "removed"])
def test_a_damaged_job_is_made_again(tmp_path, name, damage):
    code = "open('../runs', 'a').write('x'); open('out', 'w').write('1'); print(2)"
    plan = python_plan(code, ("out",))
    path = Runner(tmp_path).run(plan).folder / name
    content = path.read_bytes()
    path.unlink()
    if damage != "removed":
        path.write_bytes(b"" if damage == "emptied" else bytes([content[0] ^ 1]) + content[1:])
    for _ in range(2):
        products = Runner(tmp_path).run(plan)
        assert (products.read("out"), products.log) == (b"1", "2\n")
        assert products.seconds >= 0
    assert (tmp_path / "runs").read_text() == "xx"


def test_a_home_that_cannot_be_written_gets_a_remedy_that_works(tmp_path, monkeypatch):
    plan = Plan(kind="test", commands=(("icepack", "-h"),), products=())
    (tmp_path / "home").touch()  # a file, which stops even root
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    with pytest.raises(ToolError, match="set XDG_CACHE_HOME"):
        Runner(tmp_path).run(plan)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with pytest.raises(FlowError) as usage:  # which it prints only once it runs
        Runner(tmp_path).run(plan)
    assert "Usage: " in usage.value.log
