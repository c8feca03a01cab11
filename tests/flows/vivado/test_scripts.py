"""The Tcl, in a real tclsh against the stand-in, and what is read from its runs."""

import re
import subprocess

import pytest

from flows import fmax_search
from flows.fmax_search import Trial
from flows.open_flow import DoesNotFit
from flows.plan import FlowError
from flows.runner import Products
from flows.templates import render
from flows.vivado import plans, release
from flows.vivado.results import Reader, explain
from tests.support.vivado import AWKWARD, stand_in
from tests.support.vivado.timing_model import STRATEGIES, TimingModel

pytestmark = pytest.mark.needs("tclsh")
PART = "xc7z020clg484-1"
READER = Reader(PART, "Vivado 0000.0", state_bits=256)


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "RELEASE", re.compile(r"Vivado v(0000\.0)"))
    folder = tmp_path / AWKWARD
    folder.mkdir()
    (folder / "design.v").write_text("module top(clk);\nendmodule\n")
    (folder / "harness.v").write_text("module harness(clk);\n  top core (clk);\nendmodule\n")
    (folder / plans.SCRIPT).write_bytes(plans.measure_script(PART, "xc7"))
    return folder


def tried(job, period, fault="", strategy=0):
    trial = Trial(period, strategy)
    stand_in(job, plans.SCRIPT, *plans.arguments(trial), fault=fault)
    return READER.trial(Products(job), trial)


@pytest.mark.parametrize("strategy", range(len(plans.STRATEGIES)))
def test_a_trial_that_closes_gives_its_own_clock_and_the_area_of_the_core(job, strategy):
    found = tried(job, 8000, strategy=strategy)
    assert found["details"]["slacks_ns"]["setup"] > 0
    assert (found["fmax_mhz"], found["luts"], found["brams"]) == (125, 1000, 3)


@pytest.mark.parametrize(
    ("period", "fault", "missed"),
    [
        (4000, "", "setup"),
        (8000, "hold", "hold"),
        (5900, "pulse", "pulse width"),
        (8000, "unrouted", "routing"),
    ],
)
def test_a_trial_that_misses_any_check_has_no_clock(job, period, fault, missed):
    found = tried(job, period, fault)
    assert (found["fmax_mhz"], found["details"]["missed"]) == (None, [missed])


@pytest.mark.parametrize(
    ("fault", "dsps", "reason"),
    [("", 0, None), ("blocks", 3, "it also takes 2 URAM, which no figure counts")],
)
def test_hard_blocks_are_counted_or_named(job, fault, dsps, reason):
    stand_in(job, plans.SCRIPT, *plans.arguments(None), fault=fault)
    for found in (READER.synthesis(Products(job)), tried(job, 8000, fault)):
        assert (found["details"]["figures"], found.get("reason")) == ({"dsps": dsps}, reason)


@pytest.mark.parametrize(("fault", "reason"), [("cut", "cut off"), ("empty", "0 of 256 bits")])
def test_reports_that_cannot_be_trusted_give_nothing(job, fault, reason):
    with pytest.raises(FlowError, match=reason):
        tried(job, 8000, fault)


def test_reports_of_another_clock_part_or_release_give_nothing(job):
    tried(job, 8000)
    for reader, period, reason in (
        (READER, 7000, "not of one clock of 7.0 ns"),
        (Reader("xc7z020clg484-2", READER.release, 256), 8000, "not xc7z020clg484-2"),
        (Reader(PART, "Vivado 2020.1", 256), 8000, "not Vivado 2020.1"),
    ):
        with pytest.raises(FlowError, match=reason):
            reader.trial(Products(job), Trial(period, 0))


@pytest.mark.parametrize(
    ("part", "fault", "kind", "reason"),
    [
        (PART, "licence", FlowError, "no licence for feature 'Synthesis' and/or device 'xc7z020'"),
        (PART, "full", DoesNotFit, "too many Slice LUTs"),
        ("xc7k70tfbg484-1", "", FlowError, "has no part xc7k70tfbg484-1"),
    ],
)
def test_a_failure_is_named_by_its_cause(job, part, fault, kind, reason):
    (job / plans.SCRIPT).write_bytes(plans.measure_script(part, "xc7"))
    log = stand_in(job, plans.SCRIPT, "5.000", "explore", fault=fault, status=1)
    error = explain(FlowError("vivado failed", log))
    assert type(error) is kind
    assert reason in str(error)


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("read_xdc", "read_sdc", 'invalid command name "read_sdc"'),
        ("-top harness", "-module harness", "no option -module"),
        ("ExtraTimingOpt", "ExtraTiming", "does not take ExtraTiming"),
        ("opt_design -directive $optimize", "", "place_design must come after opt_design"),
        ("HD.CLK_SRC", "HD.CLOCK", "no property HD.CLOCK"),
        ("BUFGCTRL", "BUFGCE", "HD.CLK_SRC does not take {}"),
        ("get_cells core", "get_cells design", "no cell design"),
        ("read_verilog design.v", "read_verilog [pwd]/design.v", "unmatched open brace"),
        ("lassign $argv period strategy", "lmap a {} {}", 'invalid command name "lmap"'),
    ],
)
def test_the_stand_in_is_strict(job, right, wrong, complaint):
    script = job / plans.SCRIPT
    script.write_text(script.read_text().replace(right, wrong, 1))
    assert complaint in stand_in(job, plans.SCRIPT, "5.000", "timing", status=1)


def test_the_search_in_tcl_chooses_as_the_one_in_python():
    calls, expected = [], []
    for seed in range(200):
        model = TimingModel(seed, noise=seed % 3 / 100, spoiled=seed % 5 / 5)
        words = []
        for result in model.search(14):
            calls.append(f"puts [next_trial {{{' '.join(words)}}} {model.estimate} {STRATEGIES}]")
            expected.append("{} {}".format(*result.trial))
            words.append(f"{{{expected[-1]} {result.delay} {result.closed:d}}}")
    script = (
        render("flows.vivado", "search.tcl", search=fmax_search).decode() + "\n".join(calls) + "\n"
    )
    assert subprocess.check_output(["tclsh"], input=script, text=True).splitlines() == expected
