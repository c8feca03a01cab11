"""The iCE40 flow's counts, against what nextpnr packs."""

import re

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from flows import open_flow, rtlil
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.harness import TimingHarness
from flows.ports import Ports

ICE40 = FAMILIES["ice40"]


class Adders(wiring.Component):
    """One sum, whose carries share cells with its LUTs, and one bare carry chain."""

    a: In(16)
    b: In(16)
    c: In(16)
    total: Out(16)
    overflow: Out(1)

    def elaborate(self, platform):
        m = Module()
        wide = Signal(17)
        m.d.comb += wide.eq(self.a + self.c)
        m.d.sync += [self.total.eq(self.a + self.b), self.overflow.eq(wide[-1])]
        return m


@pytest.mark.parametrize("target", ["ice40-hx8k", "ice40-up5k"])
def test_carries_count_as_the_logic_cells_that_nextpnr_gives_them(runner, target):
    device, design = DEVICES[target], Adders()
    harness = rtlil.convert(TimingHarness(Ports.of(design)), name="harness")
    synthesized = runner.run(open_flow.synthesis_plan(ICE40, rtlil.convert(design), harness))
    area = open_flow.read_area(ICE40, synthesized, state_bits=17)
    command = open_flow.route_command(ICE40, device.nextpnr_options)
    routed = runner.run(open_flow.route_plan(command, synthesized.read(open_flow.NETLIST), 1))

    lone_carries = int(re.search(r"(\d+) LCs used as CARRY only", routed.log)[1])
    assert lone_carries == 16
    assert (area.counts["luts"], area.counts["ffs"]) == (len(design.total) + lone_carries, 17)
    assert open_flow.read_fmax(ICE40, routed) > 0
    for cell, capacity in (("LC", device.luts), ("RAM", device.brams)):
        assert re.search(rf"ICESTORM_{cell}: +\d+/ *{capacity} ", routed.log)
