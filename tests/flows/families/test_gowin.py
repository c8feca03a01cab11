"""The Gowin flow's counts and timing, against nextpnr's and Apicula's own."""

import json
import re
from importlib import resources

import pytest
from amaranth import Cat, Module
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from flows import open_flow, rtlil
from flows.devices import DEVICES
from flows.families import FAMILIES, gowin
from flows.families.sdf import TimingGraph
from flows.harness import TimingHarness
from flows.ports import Ports

chipdb = pytest.importorskip("apycula.chipdb")

GOWIN, DEVICE = FAMILIES["gowin"], DEVICES["gw1nr-9"]


class Memories(wiring.Component):
    """Its slowest path by far, a 48-bit carry, ends at the data pin of a LUT RAM."""

    a: In(48)
    b: In(48)
    write: In(1)
    small: Out(5)
    large: Out(18)

    def elaborate(self, platform):
        m = Module()
        top_bits = (self.a + self.b)[43:48]
        for output, data, depth, domain, attrs in (
            (self.small, top_bits, 16, "comb", {"ram_style": "distributed"}),
            (self.large, self.a, 1024, "sync", {"no_rw_check": "1"}),
        ):
            ram = memory.Memory(shape=len(output), depth=depth, init=[], attrs=attrs)
            m.submodules += ram
            writer, reader = ram.write_port(), ram.read_port(domain=domain)
            m.d.comb += [
                Cat(writer.en, writer.addr).eq(Cat(self.write, self.b)),
                writer.data.eq(data),
                reader.addr.eq(self.a[20:]),
                output.eq(reader.data),
            ]
        return m


@pytest.fixture
def synthesized(runner):
    design = Memories()
    harness = rtlil.convert(TimingHarness(Ports.of(design)), name="harness")
    return runner.run(open_flow.synthesis_plan(GOWIN, rtlil.convert(design), harness))


@pytest.fixture
def routed(runner, synthesized):
    command = open_flow.route_command(GOWIN, DEVICE.nextpnr_options)
    netlist = synthesized.read(open_flow.NETLIST)
    return runner.run(open_flow.route_plan(command, netlist, 1, DEVICE.nextpnr_files))


def test_adders_and_lut_ram_count_as_the_luts_that_nextpnr_gives_them(synthesized, routed):
    area = open_flow.read_area(GOWIN, synthesized, state_bits=0)
    assert {"ALU", "RAM16SDP4", "DPX9B"} <= area.cells.keys()
    lines = re.findall(r"(\w+): +(\d+)/ *(\d+) ", routed.log)
    used = {cell: int(count) for cell, count, _ in lines}
    harness_xors = 5 + 18 - 1
    chain_ends = used["ALU"] - area.cells["ALU"]
    assert chain_ends <= 2
    assert (used["LUT4"], used["BSRAM"]) == (
        area.counts["luts"] + harness_xors + chain_ends,
        area.counts["brams"],
    )
    capacity = {cell: int(count) for cell, _, count in lines}
    assert [capacity[c] for c in ("LUT4", "DFF", "BSRAM")] == [
        DEVICE.luts,
        DEVICE.ffs,
        DEVICE.brams,
    ]


def test_the_fmax_has_the_paths_that_nextpnr_leaves_out(routed):
    (theirs,) = json.loads(routed.read("report.json"))["fmax"].values()
    (same_delays,) = TimingGraph(routed.read(open_flow.DELAYS).decode()).clocks()
    assert same_delays.fmax_mhz == pytest.approx(theirs["achieved"], rel=1e-5)
    assert open_flow.read_fmax(GOWIN, routed) < 0.8 * theirs["achieved"]


def sdf(wires, **cells):
    """A register `a` that drives the register `z` through `cells`, in nextpnr's form."""
    register = (
        "DFF",
        "(IOPATH CLK Q (1:2:400)) (SETUPHOLD (posedge D) (posedge CLK) (1:2:300) (0:0:0))",
    )
    wires = ["pad/O a/CLK (50:50:50)", "pad/O z/CLK (70:70:70)", *wires]
    top = "top", "\n".join(f"(INTERCONNECT {wire})" for wire in wires)
    cells = {"": top, "pad": ("IBUF", ""), "a": register, "z": register} | cells
    return "".join(
        f'(CELL (CELLTYPE "{kind}")\n(INSTANCE {name})\n{text})\n'
        for name, (kind, text) in cells.items()
    ).encode()


def wired(*pairs):
    return [f"{pair} (0:0:1000)" for pair in pairs]


@pytest.mark.parametrize(
    ("wires", "cells", "ps"),
    [
        (
            wired("a/Q z_passthrough_lut$/I3", "z_passthrough_lut$/F z/D"),
            {"z_passthrough_lut$": ("LUT4", "")},
            50 + 400 + 1000 + 626 + 1000 + 300 - 70,
        ),
        (
            wired("pad/O r/CLKB", "r/DOB3 z/D"),
            {"r": ("DP", "")},
            1000 + 3460 + 1000 + 300 - 70,
        ),
        (
            wired("pad/O r/CLKB", "a/Q r/ADB5", "r/DOB3 out/I"),
            {"r": ("DP", ""), "out": ("OBUF", "")},
            50 + 400 + 1000 + 43 - 1000,
        ),
        (
            wired("a/Q r_LUT1/I2", "r/DO[1] z/D"),
            {"r": ("RAM16SDP2", ""), "r_LUT1": ("LUT4", "")},
            50 + 400 + 1000 + 281 + 1000 + 300 - 70,
        ),
    ],
)
def test_each_untimed_pin_gets_its_delay(wires, cells, ps):
    (clock,) = GOWIN.read_sdf(sdf(wires, **cells)).clocks()
    assert (clock.source, clock.fmax_mhz) == ("IBUF", 1e6 / ps)


@pytest.mark.parametrize(
    ("cell", "loop", "reason"),
    [
        (("LUT2", ""), [], "no timing for the pin I0 of a LUT2"),
        (("LUT4", "(IOPATH I0 F (1:1:1)) (IOPATH I1 F (1:1:1))"), ["g/F g/I1"], "loop"),
    ],
)
def test_a_design_that_cannot_be_timed_gets_no_fmax(cell, loop, reason):
    with pytest.raises(ValueError, match=reason):
        GOWIN.read_sdf(sdf(wired("a/Q g/I0", "g/F z/D", *loop), g=cell))


def test_the_added_delays_are_apiculas():
    timing = chipdb.load_chipdb(resources.files("apycula") / "GW1N-9C.msgpack.xz").timing["C6/I5"]
    for ours, group, arcs in (
        (gowin.LUT_I3_PS, "lut", ["d_f"]),
        (gowin.LUT_RAM_READ_PS, "sram", [f"rad{n}_do" for n in range(4)]),
        (gowin.LUT_RAM_CLOCK_PS, "sram", ["clk_do"]),
        (gowin.RAM_SETUP_PS, "sram", ["clk_di_set", "clk_wre_set", "clk_wad0_set"]),
        (gowin.RAM_SETUP_PS, "bram", ["clkb_adb_set", "clka_di_set", "clk_di_set"]),
        (gowin.BLOCK_RAM_CLOCK_PS, "bram", ["clkb_dob_bypass", "clkb_do_bypass"]),
    ):
        for arc in arcs:
            assert ours == pytest.approx(1000 * max(timing[group][arc]), abs=1)
