"""Stale rows, after real edits to a copy of the sources and after a change of tools."""

import shutil

import pytest

from explore.measure.code_digest import ROOT
from tests.support import NAME, SWEEP, listed, query, quick_router

PICK = ("pick", *SWEEP[1:-1], "--cores", 1)


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    for package in ("amaranth_src", "boards", "db", "explore", "flows", "reports"):
        shutil.copytree(ROOT / package, folder / package)
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def rows(explore, env):
    return listed(lambda *arguments: explore(*arguments, env=env))


def test_only_an_edit_to_a_cores_own_code_makes_it_stale(explore, checkout, tmp_path):
    env = quick_router(tmp_path) | {"PYTHONPATH": str(checkout)}
    explore(*SWEEP, "--cores", "1,2", env=env)
    before = rows(explore, env)
    generators = checkout / "amaranth_src"
    for other in ("siphash/serial.py", "siphash/ring.py", "sha256/engine.py", "sha3/algorithm.py"):
        (generators / other).write_text((generators / other).read_text() + "EDITED = 1\n")
    (gowin := checkout / "flows/families/gowin.py").write_text(gowin.read_text() + "EDITED = 1\n")
    looped = generators / "siphash/looped.py"
    edit(looped, '"""', '# A new comment.\n"""Reworded. ')
    assert rows(explore, env) == before
    assert [row["stale"] for row in before] == [False, False]
    assert "Jobs:" not in explore(*SWEEP, "--dry-run", env=env).stdout

    looped.write_text(looped.read_text() + "EDITED = 1\n")
    assert rows(explore, env) == [row | {"stale": True} for row in before]
    assert query(tmp_path / "explore-work", "SELECT stale FROM results") == [(1,)]
    assert "routed, stale" in explore("list", env=env).stdout
    assert "Changed since it was measured: design." in explore("show", NAME, env=env).stdout


def test_a_new_footprint_is_counted_again_and_the_old_count_is_kept(explore, checkout, tmp_path):
    env = quick_router(tmp_path) | {"PYTHONPATH": str(checkout)}
    explore(*SWEEP, env=env)
    (before,) = rows(explore, env)
    edit(
        checkout / "flows/families/ecp5.py",
        '"CCU2C": Footprint(luts=2)',
        '"CCU2C": Footprint(luts=3)',
    )
    assert rows(explore, env) == [before | {"stale": True}]

    refused = explore(*PICK, "--budget", 0, env=env, status=1)
    assert f"{NAME} on ecp5-85f: stale" in refused.stderr
    assert f"Winner: {NAME}" in explore(*PICK, env=env).stdout
    (after,) = rows(explore, env)
    assert not after["stale"]
    assert after["luts"] > before["luts"]
    history = explore("show", NAME, env=env).stdout.partition("Earlier measurements")[2]
    assert f" {before['luts']} " in history


def test_another_routers_routes_are_stale_and_pull_no_estimate(explore, tmp_path):
    for name in ("old", "new"):
        (tmp_path / f"{tmp_path.name}-{name}").mkdir()
    old = quick_router(tmp_path / f"{tmp_path.name}-old")
    new = quick_router(tmp_path / f"{tmp_path.name}-new", "seed=115")
    explore(*SWEEP, "--cores", "1,2", "--route", "all", env=old)
    assert "Still stale: 1" in explore(*SWEEP, "--cores", "1..3", env=new).stderr
    one, two, three = rows(explore, new)
    assert [row["stale"] for row in (one, two, three)] == [False, True, False]
    assert (one["fmax_mhz"], two["fmax_mhz"]) == (215, 101)
    assert 200 < three["fmax_mhz"] < 215
