"""Area by block and the critical path, on a design whose answers are known from its source."""

import pytest
from amaranth import Module, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from flows import open_flow, rtlil
from flows.breakdown.blocks import BY_BLOCK, read_blocks
from flows.breakdown.critical_path import read_critical_path
from flows.breakdown.origins import with_origins
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.harness import TimingHarness
from flows.ports import Ports

#: Wide enough that the carry is slower than any family's block RAM.
WIDTH = 192


class Stage(wiring.Component):
    def __init__(self, width):
        super().__init__({"data": In(width), "load": In(1), "held": Out(width)})

    def elaborate(self, platform):
        m = Module()
        with m.If(self.load):
            m.d.sync += self.held.eq(self.data)
        return m


class Adder(wiring.Component):
    a: In(WIDTH)
    b: In(WIDTH)
    top_bits: Out(4)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.top_bits.eq((self.a + self.b)[WIDTH - 4 :])
        return m


class Table(wiring.Component):
    address: In(8)
    word: Out(16)

    def elaborate(self, platform):
        m = Module()
        words = [n * n % 65521 for n in range(1000, 1256)]
        rom = memory.Memory(shape=16, depth=256, init=words, attrs={"rom_style": "block"})
        m.submodules.rom = rom
        port = rom.read_port()
        m.d.comb += [port.addr.eq(self.address), self.word.eq(port.data)]
        return m


class Blocks(wiring.Component):
    """Two registers, an adder without any, a register for its top bits, and a ROM."""

    data: In(WIDTH)
    load: In(3)
    total: Out(4)
    word: Out(16)

    def elaborate(self, platform):
        m = Module()
        m.submodules.operand0 = first = Stage(WIDTH)
        m.submodules.operand1 = second = Stage(WIDTH)
        m.submodules.adder = adder = Adder()
        m.submodules.result = result = Stage(4)
        m.submodules.table = table = Table()
        loads = Signal(3)
        m.d.sync += loads.eq(self.load)
        m.d.comb += [stage.load.eq(loads[n]) for n, stage in enumerate((first, second, result))]
        m.d.comb += [
            first.data.eq(self.data),
            second.data.eq(self.data),
            adder.a.eq(first.held),
            adder.b.eq(second.held),
            result.data.eq(adder.top_bits),
            self.total.eq(result.held),
            table.address.eq(self.data),
            self.word.eq(table.word),
        ]
        return m


def plan_for(family):
    design = Blocks()
    harness = rtlil.convert(TimingHarness(Ports.of(design)), name="harness")
    return open_flow.synthesis_plan(family, rtlil.convert(design), harness)


@pytest.mark.parametrize("target", ["ecp5-25f", "ice40-hx8k", "gw1nr-9", "xc7z020"])
def test_blocks_add_up_and_the_path_is_the_period(runner, target):
    device = DEVICES[target]
    family = FAMILIES[device.family]
    synthesized = runner.run(with_origins(plan_for(family), family))
    counts = open_flow.read_area(family, synthesized, state_bits=0).counts
    blocks = read_blocks(family, synthesized)
    assert list(map(sum, zip(*blocks.values(), strict=True))) == [counts[n] for n in BY_BLOCK]
    assert {name: ffs for name, (_, ffs, _) in blocks.items() if ffs} == {
        "": 3,
        "operand*": 2 * WIDTH,
        "result": 4,
    }
    assert blocks["table"][2] == 1
    assert blocks["adder"][0] >= WIDTH
    if not family.router:
        return

    command = open_flow.route_command(family, device.nextpnr_options)
    netlist = synthesized.read(open_flow.NETLIST)
    routed = runner.run(open_flow.route_plan(command, netlist, 1, device.nextpnr_files))
    path = read_critical_path(family, synthesized, routed)
    assert path["from"].startswith(("operand0.held[", "operand1.held["))
    assert path["to"].startswith("result.held[")
    assert "adder" in path["through"]
    # The carry runs from the first register's bit to the last one's.
    first, last = (int(path[end].split("[")[1][:-1]) for end in ("from", "to"))
    assert path["carries"] == [WIDTH - 4 + last - first]
    period_ns = 1000 / open_flow.read_fmax(family, routed)
    assert path["logic_ns"] + path["routing_ns"] == pytest.approx(period_ns, abs=0.1)
    assert min(path["logic_ns"], path["routing_ns"]) > 0


def test_the_origins_change_neither_the_count_nor_the_netlist(runner):
    family = FAMILIES["ice40"]
    plan = plan_for(family)
    plain, traced = runner.run(plan), runner.run(with_origins(plan, family))
    assert all(plain.read(name) == traced.read(name) for name in plan.products)
