"""`explore clean`."""

import re

from tests.support import NAME, SWEEP, eventually, query, quick_router, started, tools_in


def test_it_frees_the_job_folders_alone_and_all_goes_on(explore, own_jobs, tmp_path):
    env = quick_router(tmp_path) | {"EXPLORE_WORKSPACE": str(own_jobs.path)}
    explore(*SWEEP, env=env)
    jobs, precious = own_jobs.path / "jobs", tmp_path / "precious"
    size = sum(path.stat().st_size for path in jobs.rglob("*") if path.is_file())
    strangers = ["notes", "notes.lock", f"backup-{'0' * 32}", f"link-{'0' * 32}.lock"]
    for folder in (precious, jobs / strangers[0], jobs / strangers[2]):
        folder.mkdir()
        (folder / "log.txt").write_text("mine")
    for name in strangers[1::2]:
        (jobs / name).touch()
    (jobs / f"link-{'0' * 32}").symlink_to(precious)
    (next(jobs.glob("route-*/")) / "link").symlink_to(precious)
    reads = [("show", NAME, "--log"), ("list", "--format", "json")]
    before = [explore(*command, env=env).stdout for command in reads]

    freed = re.match(r"Freed ([\d.]+) MB in 4 job folders", explore("clean", env=env).stdout)
    assert size - 1e5 < float(freed[1]) * 1e6 < 2 * size
    assert {path.name for path in jobs.iterdir()} == {*strangers, f"link-{'0' * 32}"}
    assert [path.read_text() for path in (precious / "log.txt", jobs / "notes/log.txt")] == 2 * [
        "mine"
    ]
    assert "Nothing to free" in explore("clean", env=env).stdout

    assert [explore(*command, env=env).stdout for command in reads] == before
    explore("export", NAME, "--rtl", "-o", "rtl", env=env)
    assert "verified" not in explore(*SWEEP, "--seeds", 2, env=env).stderr
    assert own_jobs.rows()[0]["seeds"] == 2


def test_it_spares_what_a_running_sweep_needs(explore, own_jobs, tmp_path):
    gate = tmp_path / "gate"
    env = quick_router(tmp_path, f'until [ $seed = 1 ] || [ -e "{gate}" ]; do sleep 0.1; done')
    env["EXPLORE_WORKSPACE"] = str(own_jobs.path)
    explore(*SWEEP, env=env)
    with started(*SWEEP, "--seeds", 3, "--jobs", 1, env=env) as running:
        eventually(lambda: tools_in(own_jobs.path))
        result = explore("clean", env=env)
        left = sorted(path.name.split("-")[0] for path in (own_jobs.path / "jobs").glob("*/"))
        gate.touch()
        assert running.wait() == 0, running.stderr.read()
    assert left == ["generation", "route", "synthesis"]
    assert "in 2 job folders" in result.stdout
    assert "running: 3" in result.stderr
    assert query(own_jobs.path, "SELECT DISTINCT status FROM runs") == [("ok",)]
    assert own_jobs.rows()[0]["seeds"] == 3


def test_it_makes_no_workspace(explore, tmp_path):
    assert "Nothing to free in absent" in explore("clean", "--workspace", "absent").stdout
    assert not (tmp_path / "absent").exists()
