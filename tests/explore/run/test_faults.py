"""What a sweep must survive. Quick stand-ins route, so that there are many results to lose."""

import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from random import Random

import pytest

from tests.support import NAME, SWEEP, eventually, listed, query, quick_router, started, tools_in

EXPLORE = (sys.executable, "-m", "explore")
ROUTES = "SELECT seed, fmax_mhz FROM runs WHERE kind = 'route' ORDER BY seed"
EVERYTHING = "SELECT * FROM runs LEFT JOIN logs ON run = key"


def routes(seeds):
    return [(seed, 100 + seed) for seed in range(1, seeds + 1)]


def test_twenty_kills_at_random_moments_lose_and_double_nothing(explore, own_jobs, tmp_path):
    random, folder, calls = Random(7), own_jobs.path, tmp_path / "calls"
    # Later seeds hang, so that no sweep ends before its kill however slow this process is.
    env = quick_router(tmp_path, f'echo $seed >> "{calls}"; [ $seed -gt $OPEN ] && sleep 600')
    for job in (folder / "jobs").glob("synthesis-*/"):
        shutil.rmtree(job)  # so that the first kills meet the real Yosys
    sweep = (*SWEEP, "--seeds", 50, "--jobs", 2, "--workspace", folder)
    calls.touch()
    stored, done = set(), set()

    for kill in range(20):
        with started(*sweep, env=env | {"OPEN": str(3 * max(0, kill - 4))}) as running:
            printed = ""
            if kill < 2:  # while the database is made, and gets its first rows
                eventually(own_jobs.database.exists)
            elif kill < 5:
                eventually(lambda: tools_in(folder))
            while kill >= 5 and "MHz" not in printed:
                printed += running.stderr.readline()
                assert running.poll() is None, printed
            time.sleep(random.uniform(0, 0.5 if 1 <= kill < 5 else 0.06))
            running.kill()
            printed += running.stderr.read()
        eventually(lambda: not tools_in(folder))

        assert all(row["status"] == "ok" for row in own_jobs.rows())
        assert query(folder, "PRAGMA integrity_check") == [("ok",)]
        assert not done & set(map(int, calls.read_text().split())), "a stored seed ran again"
        calls.write_text("")
        before, stored = stored, set(query(folder, EVERYTHING))
        assert before <= stored
        done = {seed for seed, _ in query(folder, ROUTES)}
        assert set(map(int, re.findall(r"seed (\d+)", printed))) <= done

    explore(*sweep, env=env | {"OPEN": "50"})
    assert stored < set(query(folder, EVERYTHING))
    assert query(folder, ROUTES) == routes(50)
    assert query(folder, "SELECT count(*), count(zlib) FROM (" + EVERYTHING + ")") == [(52, 52)]


def test_crashed_tools_fail_their_seeds_alone_and_are_tried_again(explore, tmp_path):
    crashes = (
        "[ $CRASH$seed = yes2 ] && kill -SEGV $$\n"
        "[ $CRASH$seed = yes3 ] && echo Routing complete && echo '{\"fm' > report.json && exit"
    )
    env = quick_router(tmp_path, crashes)
    result = explore(*SWEEP, "--seeds", 5, env=env | {"CRASH": "yes"}, status=1)
    assert "seed 2: route failed: nextpnr-ecp5 failed: exit status 139" in result.stderr
    assert "seed 3: route failed: the route left a damaged report.json" in result.stderr
    (row,) = listed(explore)
    assert (row["seeds"], row["fmax_mhz"]) == (3, 104)

    result = explore(*SWEEP, "--seeds", 5, env=env)
    assert "Jobs: 2 route." in result.stderr
    assert query(tmp_path / "explore-work", ROUTES) == routes(5)
    assert re.search(r"103\.0 +101\S*\.\.105", result.stdout)  # the median, and the range


def test_two_sweeps_and_a_reader_share_a_workspace(own_jobs, tmp_path):
    calls, gate = tmp_path / "calls", tmp_path / "gate"
    wait = f'until [ -e "{gate}" ]; do sleep 0.1; done'
    env = quick_router(tmp_path, f'echo $seed >> "{calls}"; {wait}')
    sweep = (*SWEEP, "--seeds", 20, "--cores", "1..3", "--jobs", 2, "--workspace", own_jobs.path)
    with ExitStack() as stack:
        both = [stack.enter_context(started(*sweep, env=env)) for _ in range(2)]
        for running in both:
            assert any("LUTs" in line for line in running.stderr)
        gate.touch()
        seen = [0]
        while seen[-1] < 20 and any(running.poll() is None for running in both):
            one, _, _ = own_jobs.rows()
            assert (one["status"], one["reason"]) == ("ok", None)
            seen.append(one["seeds"] or 0)
            time.sleep(0.02)
        for running in both:
            assert running.wait() == 0, running.stderr.read()
    assert seen == sorted(seen)
    assert query(own_jobs.path, ROUTES) == routes(20)
    assert sorted(map(int, calls.read_text().split())) == list(range(1, 21))


def one_line_of_no_room(stderr):
    assert "Traceback" not in stderr
    assert "failed" not in stderr
    assert re.match(r"explore: .*; make room, as with explore clean", stderr.splitlines()[-1])


@pytest.mark.parametrize(
    ("limit", "cause"), [(2**24, "route-"), (2**12, "the database")], ids=["tool", "database"]
)
def test_a_limit_on_file_size_is_no_result(explore, own_jobs, tmp_path, limit, cause):
    # As the real ones do, this router takes no notice of a write that fails.
    env = quick_router(tmp_path, '[ "$FLOOD" ] && { cat /dev/zero > big; } 2> /dev/null')
    sweep = (*SWEEP, "--workspace", own_jobs.path)
    explore(*sweep, env=env)
    if cause == "the database":  # a job that has run leaves only its row to write
        kept = own_jobs.database.read_bytes()
        explore(*sweep, "--seeds", 2, env=env)
        own_jobs.database.write_bytes(kept)
    before = query(own_jobs.path, EVERYTHING)
    result = subprocess.run(
        [*EXPLORE, *map(str, sweep), "--seeds", "2"],
        env=os.environ | env | {"FLOOD": "yes", "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    one_line_of_no_room(result.stderr)
    assert cause in result.stderr.splitlines()[-1]
    assert query(own_jobs.path, EVERYTHING) == before
    explore(*sweep, "--seeds", 2, env=env)
    assert query(own_jobs.path, ROUTES) == routes(2)


def test_a_disk_that_fills_is_no_result_and_can_be_cleaned(own_jobs, tmp_path):
    (tmp_path / "disk").mkdir()
    private, mount = ("unshare", "-rm", "sh", "-c"), "mount -t tmpfs -o size=32m none disk"
    if not shutil.which("unshare") or subprocess.call([*private, mount], cwd=tmp_path):
        pytest.skip("no file system can be mounted here")
    explore = shlex.join(EXPLORE)
    sweep = f"{explore} {shlex.join(map(str, SWEEP))} --seeds 3 --jobs 1"
    script = f"""
        {mount} && cp -r own/jobs disk && export EXPLORE_WORKSPACE=disk
        FLOOD=2 {sweep} 2> full.txt; echo $? > statuses
        cp disk/results.sqlite .
        cp -r disk/jobs kept && {explore} clean; echo $? >> statuses
        rm disk/other && cp -r kept/. disk/jobs
        {sweep}; echo $? >> statuses
        cp disk/results.sqlite own
    """
    # Another program fills the disk, and the router dies without a word.
    env = quick_router(
        tmp_path, '[ "$FLOOD" = $seed ] && ! cat /dev/zero 2>&- >../../other && exit 1'
    )
    result = subprocess.run(
        [*private, script], cwd=tmp_path, env=os.environ | env, capture_output=True, text=True
    )
    assert (tmp_path / "statuses").read_text().split() == ["1", "0", "0"], result.stderr
    one_line_of_no_room((tmp_path / "full.txt").read_text())
    assert "No space left on device" in (tmp_path / "full.txt").read_text()
    assert query(tmp_path, ROUTES) == routes(1)
    assert "Freed" in result.stdout
    assert NAME in result.stdout
    assert query(own_jobs.path, ROUTES) == routes(3)
