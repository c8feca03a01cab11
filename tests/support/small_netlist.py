"""A small design with every kind of ECP5 cell, synthesized in its harness."""

from amaranth import Array, Module, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from amaranth_src.parts.adder import XorAdder
from amaranth_src.parts.family import Primitives
from amaranth_src.parts.ram import BlockRam
from flows import open_flow, rtlil
from flows.families import FAMILIES
from flows.harness import TimingHarness
from flows.ports import Ports


class Everything(wiring.Component):
    data: In(16)
    address: In(4)
    write: In(1)
    total: Out(32)
    chosen: Out(1)
    stored: Out(8)
    product: Out(16)

    def elaborate(self, platform):
        m = Module()
        m.submodules.table = table = memory.Memory(shape=16, depth=16, init=[])
        m.submodules.block = block = BlockRam(8, 4)
        m.submodules.adder = adder = XorAdder(32, tuned=True, gated=True)
        writer, reader = table.write_port(), table.read_port(domain="comb")
        block.write_if(m, self.write, self.address, self.data[:8])
        m.d.comb += [writer.addr.eq(self.address), writer.data.eq(self.data)]
        m.d.comb += [writer.en.eq(self.write), reader.addr.eq(~self.address)]
        m.d.comb += [block.read.addr.eq(self.total), self.stored.eq(block.read.data)]
        word = Signal(16)
        m.d.comb += [adder.a.eq(self.total), adder.b.eq(word.replicate(2))]
        m.d.comb += [adder.c.eq(self.data.replicate(2)), adder.enable.eq(self.write)]
        m.d.sync += [self.total.eq(adder.sum), word.eq(reader.data)]
        with m.If(self.write):
            m.d.sync += self.chosen.eq(Array(self.data)[self.address])
        m.d.comb += self.product.eq(self.data[:8] * self.data[8:])
        return m


def small_netlist(runner):
    top = Everything()
    design = rtlil.convert(top, platform=Primitives(carry="ecp5", ram="ecp5"))
    harness = rtlil.convert(TimingHarness(Ports.of(top)), name="harness")
    plan = open_flow.synthesis_plan(FAMILIES["ecp5"], design, harness)
    return runner.run(plan).read(open_flow.NETLIST)
