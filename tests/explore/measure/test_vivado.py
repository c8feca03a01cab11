"""`--flow vivado` as a user runs it: against the stand-in, and against Vivado if it is here."""

import json
import os
import shutil

import pytest

from explore import Space, Workspace
from explore.search.sweep import default_jobs
from explore.tables.counterparts import Counterpart, Reader
from flows.tools import TOOLS
from tests.support import listed
from tests.support.vivado import AWKWARD, CORE, NAME, credulous, stand_in, with_stand_in

SWEEP = ("sweep", *CORE, "--flow", "vivado", "--no-references")
JOB = f"{NAME}_xc7z020"
NO_VIVADO = {"EXPLORE_VIVADO": "no-such-vivado"}
needs_tclsh = pytest.mark.needs("tclsh")


@pytest.fixture
def sweep(explore, tmp_path):
    """Sweeps with the stand-in, in the workspace of `explore`."""

    def run(*options, fault="", status=0):
        return credulous(tmp_path, *SWEEP, *options, env=with_stand_in(fault), status=status)

    return run


@needs_tclsh
def test_a_search_goes_on_from_its_trials_and_every_command_reads_its_rows(sweep, explore):
    sweep("--cores", "1,2,16", "--route", "none")
    one = listed(explore)[0]
    assert (one["target"], one["basis"], one["fmax_mhz"]) == ("xc7z020", "synthesized", None)

    sweep("--trials", 3)
    assert "Jobs: 5 trial." in sweep().stderr
    assert "Jobs:" not in sweep().stderr
    one, two, sixteen = listed(explore)
    assert (one["basis"], one["trials"], one["luts"], one["power_w"]) == ("routed", 8, 1000, 0.321)
    assert 196 < one["fmax_mhz"] <= 200  # the stand-in's limit is 5 ns

    assert (two["basis"], two["luts"], two["fmax_mhz"]) == ("estimated", 2000, one["fmax_mhz"])
    assert two["reason"].startswith("uncalibrated")
    assert {two[name] for name in ("luts_low", "fmax_low", "gbps_high", "power_w")} == {None}
    assert sixteen["status"] == "no-fit"  # by the capacity in the report

    shown = explore("show", NAME).stdout
    for text in ("trial 1", "trial 8", "missed setup", "Vivado 0000.0", "best of 8", "0.321"):
        assert text in shown
    assert "uncalibrated" in explore("list").stdout
    picked = explore("pick", *CORE, "--flow", "vivado", "--maximize", "gbps", env=NO_VIVADO)
    assert f"Best so far: {NAME}" in picked.stdout
    assert "Vivado is not found" in picked.stderr


@needs_tclsh
def test_pick_lets_a_search_run_to_its_end(explore, tmp_path):
    pick = ("pick", *CORE, "--flow", "vivado", "--cores", 1, "--format", "json")
    (winner,) = json.loads(credulous(tmp_path, *pick, env=with_stand_in()).stdout)
    assert (winner["basis"], winner["trials"]) == ("routed", 8)


@needs_tclsh
def test_a_table_says_how_vivados_clock_was_found(sweep, tmp_path):
    sweep("--trials", 2)
    with Workspace(tmp_path / "explore-work").store() as store:
        reader = Reader(store, Workspace().command)
        method = reader.method([reader.cells(Counterpart(NAME, "xc7z020", "vivado"), "any")])
    assert "Vivado 0000.0" in method
    assert "the fastest clock that met timing" in method


@needs_tclsh
def test_a_licence_failure_is_named_and_tried_again(sweep, explore):
    part = ("--target", "xc7a35ticsg324-1L", "--trials", 1)
    assert "Vivado has no licence" in sweep(*part, fault="licence", status=1).stderr
    assert [(row["status"], row["luts"]) for row in listed(explore)] == [("failed", None)]

    sweep(*part, fault="hold", status=1)
    (row,) = listed(explore, "--target", "XC7A35TICSG324-1L")
    assert (row["basis"], row["fmax_mhz"]) == ("synthesized", None)
    assert "no trial met its clock" in row["reason"]


@needs_tclsh
def test_hard_blocks_reach_the_row(sweep, explore):
    own = ("--workspace", "own")  # the shared job folders hold the same jobs without the fault
    sweep("--trials", 2, *own, fault="blocks")
    (row,) = listed(explore, *own)
    assert (row["basis"], row["status"], row["dsps"]) == ("routed", "ok", 3)
    assert "2 URAM" in row["reason"]


@needs_tclsh
def test_a_design_too_big_for_the_placer_is_a_result_and_ends_the_search(sweep, explore):
    sweep("--target", "xczu7ev", fault="full")
    assert [row["status"] for row in listed(explore)] == ["no-fit"]
    assert "Jobs:" not in sweep("--target", "xczu7ev").stderr


@needs_tclsh
def test_emitted_jobs_come_back_as_a_local_sweep_would_have_them(sweep, explore, tmp_path):
    explore(*SWEEP, "--cores", "1,2", "--emit", "out", env=NO_VIVADO)
    assert "no results yet" in explore("import", "out", status=2).stderr
    assert "is in use" in explore(*SWEEP, "--emit", "out", status=2).stderr
    away = shutil.move(tmp_path / "out", tmp_path / AWKWARD)

    def bring_back(status):
        return credulous(tmp_path, "import", away, env=NO_VIVADO, status=status).stderr

    stand_in(tmp_path, away / "run.tcl", fault="licence", status=1)
    assert "Vivado has no licence" in bring_back(1)
    stand_in(tmp_path, away / "run.tcl")
    assert "Running" not in stand_in(tmp_path, away / "run.tcl", JOB)

    # Neither the stand-in's runs nor those of other sources leave a figure.
    assert "one release of Vivado" in explore("import", away, status=2).stderr
    source = away / JOB / "trial-8" / "design.v"
    verilog = source.read_bytes()
    source.write_bytes(verilog.replace(b"^", b"|", 1))
    assert "other sources" in bring_back(2)
    assert {row["luts"] for row in listed(explore)} == {None}

    source.write_bytes(verilog.replace(b"\n", b"\r\n"))
    seconds = source.with_name("seconds.txt")
    seconds.write_text("")
    assert "seconds.txt is damaged" in bring_back(1)
    seconds.write_text("1\n")
    source.parent.rename(tmp_path / "late")
    bring_back(0)
    unfinished = listed(explore)[0]
    assert (unfinished["trials"], unfinished["fmax_mhz"]) == (7, None)
    (tmp_path / "late").rename(source.parent)
    bring_back(0)
    imported = listed(explore)
    assert [row["basis"] for row in imported] == ["routed", "estimated"]
    assert "Jobs:" not in sweep().stderr
    (tmp_path / "explore-work" / "results.sqlite").unlink()
    sweep("--cores", "1,2")
    assert listed(explore) == imported


@needs_tclsh
def test_the_product_refuses_the_stand_in(explore):
    assert "no release of Vivado" in explore(*SWEEP, env=with_stand_in(), status=2).stderr
    explore("list", status=1)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (SWEEP, "set EXPLORE_VIVADO"),
        ((*SWEEP, "--target", "ecp5-85f"), "takes xc7z020, xczu7ev, not ecp5-85f"),
        ((*SWEEP, "--target", "xc7a35t"), "such as xc7a35tcpg236-1"),
        ((*SWEEP, "--target", "xc7a35t[exit]-1"), "such as xc7a35tcpg236-1"),
        (("sweep", "--emit", "out"), "give --flow vivado"),
        (("import", "."), "no readable jobs.json"),
    ],
)
def test_a_mistake_gets_one_line(explore, arguments, complaint):
    (line,) = explore(*arguments, env=NO_VIVADO, status=2).stderr.splitlines()
    assert complaint in line


def test_the_default_job_count_leaves_each_vivado_its_memory(monkeypatch):
    sizes = {"SC_PHYS_PAGES": 16, "SC_PAGE_SIZE": 2**30}
    monkeypatch.setattr(os, "sysconf", sizes.get)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    spaces = Space(), Space(flow="vivado"), Space(flow="vivado", target="xc7z020,xczu7ev")
    assert [default_jobs(space.designs()[0]) for space in spaces] == [8, 4, 2]


@pytest.mark.skipif(not TOOLS["vivado"].available, reason="Vivado is not installed")
def test_real_vivado(explore):
    explore(*SWEEP, "--trials", 4)
    (row,) = listed(explore)
    assert (row["basis"], row["trials"]) == ("routed", 4)
    assert 50 < row["fmax_mhz"] < 600
    assert 100 < row["luts"] < 2000
    assert row["power_w"] > row["dynamic_power_w"] > 0
