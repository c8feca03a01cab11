"""Faults that others have reported, where no other test meets them. docs/faults.md lists all."""

import ast
import gc
import re
from pathlib import Path

import pytest

from amaranth_src import Variant
from explore.verification import checks
from explore.verification.simulate import verify
from flows import open_flow, rtlil
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.harness import TimingHarness
from flows.ports import Ports
from flows.vivado.reports import read_timing
from tests.support import NAME

ROOT = Path(__file__).parents[1]


def test_the_page_of_faults_names_tests_that_exist():
    rows = re.findall(r"^\|.*\|$", (ROOT / "docs/faults.md").read_text(), re.MULTILINE)
    named = [re.findall(r"`([\w/]+\.py)::(\w+)`", row) for row in rows if "| `" in row]
    assert len(named) > 19 and all(named)
    for file, test in (pair for row in named for pair in row):
        module = ast.parse((ROOT / "tests" / file).read_text())
        assert test in {node.name for node in module.body if isinstance(node, ast.FunctionDef)}


@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
def test_the_widest_design_needs_four_pins():
    widest = Variant(arch="interleaved", digest=128, cores=16).create()
    ports = Ports.of(widest)
    del widest  # only its ports are wanted
    gc.collect()
    assert sum(ports.inputs.values()) + sum(ports.outputs.values()) > 4000
    harness = rtlil.convert(TimingHarness(ports), name="harness").decode()
    own = re.search(r"^module \\harness$.*?^end$", harness, re.MULTILINE | re.DOTALL)[0]
    assert re.findall(r"wire width (\d+) (?:in|out)put", own) == ["1"] * 4


def test_a_core_with_far_more_ports_than_pins_routes_on_the_smallest_package(runner):
    core, family = Variant.parse(NAME).create(), FAMILIES["ice40"]
    ports = Ports.of(core)
    assert sum(ports.inputs.values()) + sum(ports.outputs.values()) > 3 * 48  # an SG48's pins
    harness = rtlil.convert(TimingHarness(ports), name="harness")
    netlist = runner.run(open_flow.synthesis_plan(family, rtlil.convert(core), harness))
    command = open_flow.route_command(family, DEVICES["ice40-up5k"].nextpnr_options)
    assert "sg48" in command
    routed = runner.run(open_flow.route_plan(command, netlist.read(open_flow.NETLIST), seed=1))
    assert open_flow.read_fmax(family, routed) > 0
    assert re.search(r"SB_IO: +4/", routed.log)


def test_plans_name_no_absolute_path(first_plans):
    commands = [open_flow.route_command(FAMILIES["ecp5"], DEVICES["ecp5-85f"].nextpnr_options)]
    commands += [command for plan in first_plans for command in plan.commands]
    texts = [" ".join(command) for command in commands]
    texts += [content.decode() for plan in first_plans for content in plan.files.values()]
    assert any("read_rtlil design.il" in text for text in texts)
    assert not [found for text in texts for found in re.findall(r"""(?:^|[\s"'=])/\w\S*""", text)]


def test_verification_sends_every_length_and_last_beats_with_no_byte(monkeypatch, runner):
    def recorded(*arguments):
        for beat in schedule(*arguments):
            if beat.last:
                endings.add((len(beat.message.content), beat.keep == 0))
            yield beat

    endings, schedule = set(), checks.schedule
    monkeypatch.setattr(checks, "schedule", recorded)
    assert verify(Variant.parse(NAME), "amaranth", runner)["failure"] is None
    assert {length for length, _ in endings} >= {*range(65), 255, 256, 257}
    after_nothing, *after_words = sorted(length for length, is_empty in endings if is_empty)
    assert after_nothing == 0 and after_words


@pytest.mark.parametrize(
    ("written", "slack"),
    [("-1234.567", -1234.567), ("-0.001", -0.001), ("0.000", 0), ("NA", None), ("inf", None)],
)
def test_each_kind_of_slack_is_read_without_the_corpus(written, slack):
    def line(*cells):
        return "".join(f"{cell:>12}" for cell in cells)

    sections = {
        "Design Timing Summary": [
            line("WNS(ns)", "WHS(ns)", "WPWS(ns)"),
            line(*["-------"] * 3),
            line(*[written] * 3),
            "Timing constraints are not met.",
        ],
        "Clock Summary": ["Clock Waveform(ns) Period(ns)", "--- ---", "clk {0 1} 4.000"],
        "Intra Clock Table": [line("Clock", "WNS(ns)"), "--- ---", line("clk", written)],
        "Timing Details": ["none"],
    }
    parts = [
        "\n".join([f"---\n| {title}\n| ---\n---\n", *lines]) for title, lines in sections.items()
    ]
    timing = read_timing("\n\n".join(["Timing Summary Report", *parts, ""]))
    assert (timing.wns_ns, timing.whs_ns, timing.wpws_ns) == (slack,) * 3
