import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

import amaranth_src
from amaranth_src import Variant
from flows import open_flow, rtlil
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.harness import TimingHarness
from flows.plan import FlowError
from flows.ports import Ports
from flows.runner import Products

ECP5 = FAMILIES["ecp5"]


class Toy(wiring.Component):
    """Ports far wider than any package, with `body` between them."""

    def __init__(self, body, bits=400):
        self.body = body
        super().__init__({"a": In(bits), "y": Out(bits)})

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.y.eq(self.body(self.a))
        return m


def synthesize(runner, design):
    harness = rtlil.convert(TimingHarness(Ports.of(design)), name="harness")
    return runner.run(open_flow.synthesis_plan(ECP5, rtlil.convert(design), harness))


def route(runner, synthesis, target="ecp5-25f"):
    command = open_flow.route_command(ECP5, DEVICES[target].nextpnr_options)
    return runner.run(open_flow.route_plan(command, synthesis.read(open_flow.NETLIST), seed=1))


@pytest.fixture
def routed(runner):
    return route(runner, synthesize(runner, Toy(lambda a: a ^ a.rotate_left(1))))


def edited(routed, folder, name, edit):
    shutil.copytree(routed.folder, folder, dirs_exist_ok=True)
    (folder / name).write_text(edit((folder / name).read_text()))
    return Products(folder)


def test_wide_ports_route_on_the_smallest_package_and_the_harness_is_not_counted(runner, routed):
    synthesis = synthesize(runner, Toy(lambda a: a ^ a.rotate_left(1)))
    area = open_flow.read_area(ECP5, synthesis, state_bits=400)
    assert area.counts == {"luts": 400, "ffs": 400, "brams": 0, "dsps": 0}
    used = json.loads(routed.read("report.json"))["utilization"]
    assert used["TRELLIS_FF"]["used"] > 3 * 400  # the design, and a register on every port
    device = DEVICES["ecp5-25f"]
    capacity = [used[cell]["available"] for cell in ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD")]
    assert capacity == [device.luts, device.ffs, device.brams]


def test_the_fmax_is_the_routed_one(routed):
    placed, final = re.findall(r"Max frequency for clock .*: ([\d.]+) MHz", routed.log)
    assert placed != final
    assert f"{open_flow.read_fmax(ECP5, routed):.2f}" == final


@pytest.mark.parametrize(
    ("name", "edit", "reason"),
    [
        ("log.txt", lambda log: log[: log.index("Routing..")], "did not finish"),
        ("log.txt", lambda log: log + "Warning: Hold/min time violation for clock", "hold"),
        ("report.json", lambda _: '{"fmax": {}}', "no Fmax"),
        (
            "report.json",
            lambda _: '{"fmax": {"clk": {"achieved": 0, "constraint": 12}}}',
            "no Fmax",
        ),
        (
            "report.json",
            lambda _: '{"fmax": {"clk": {"achieved": null, "constraint": 12}}}',
            "no Fmax",
        ),
    ],
)
def test_a_doubtful_route_gives_no_fmax(routed, tmp_path, name, edit, reason):
    with pytest.raises(FlowError, match=reason):
        open_flow.read_fmax(ECP5, edited(routed, tmp_path, name, edit))


def test_a_core_that_synthesis_removed_is_refused(runner):
    synthesis = synthesize(runner, Toy(lambda a: a[0].replicate(8), bits=8))
    with pytest.raises(FlowError, match="1 flip-flops for 8 bits"):
        open_flow.read_area(ECP5, synthesis, state_bits=8)


def test_an_unknown_cell_is_an_error(runner):
    synthesis = synthesize(runner, Toy(lambda a: a[:16] * a[16:], bits=32))
    cells = {cell: size for cell, size in ECP5.cells.items() if cell != "MULT18X18D"}
    with pytest.raises(FlowError, match="MULT18X18D"):
        open_flow.read_area(replace(ECP5, cells=cells), synthesis, state_bits=0)


def test_identical_cores_are_not_merged(runner):
    core = Variant.parse("halfsiphash-1-1-serial-bare")
    one, two = (
        json.loads(synthesize(runner, core.replace(cores=n).create()).read(open_flow.NETLIST))
        for n in (1, 2)
    )
    registers = [
        sum(
            cell["type"] == "TRELLIS_FF" for cell in netlist["modules"]["harness"]["cells"].values()
        )
        for netlist in (one, two)
    ]
    assert registers[1] > 1.95 * registers[0]


def test_another_checkout_with_other_comments_gives_the_same_design(tmp_path):
    shutil.copytree(Path(amaranth_src.__file__).parent, tmp_path / "amaranth_src")
    for path in (tmp_path / "amaranth_src").rglob("*.py"):
        path.write_text("# A comment that moves every line.\n" + path.read_text())
    name = "siphash-1-1-interleaved"
    code = (
        "import sys, amaranth_src; from flows import rtlil;"
        f"assert {str(tmp_path)!r} in amaranth_src.__file__;"
        f"sys.stdout.buffer.write(rtlil.convert(amaranth_src.Variant.parse({name!r}).create()))"
    )
    elsewhere = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)
    assert elsewhere == rtlil.convert(Variant.parse(name).create())
