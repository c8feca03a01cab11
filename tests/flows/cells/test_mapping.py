"""The standard-cell plans, with the real tools."""

import re
from contextlib import closing
from dataclasses import replace

import pytest
from amaranth import ClockDomain, ClockSignal, Instance, Module, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from amaranth_src import Variant
from explore.verification.bench import Bench
from explore.verification.checks import Checks
from flows import rtlil
from flows.cells import plans, results
from flows.fmax_search import Trial
from flows.plan import FlowError
from flows.ports import Ports
from flows.simulation import verilator
from flows.simulation.packed import Packed
from tests.support import yosys
from tests.support.cells import hurried, measure, synthesis

pytestmark = pytest.mark.needs("sta")


class Small(wiring.Component):
    """`body(m, self)` is the whole design."""

    a: In(32)
    b: In(32)
    y: Out(32)

    def __init__(self, body):
        self._body = body
        super().__init__()

    def elaborate(self, platform):
        m = Module()
        m.d.sync += Signal().eq(0)  # so that it has a clock and a reset
        self._body(m, self)
        return m


def adder(m, top):
    m.d.comb += top.y.eq(top.a + top.b)


def test_area_is_the_designs_own_in_nand2_gates(runner, osu018):
    def body(m, top):
        held = Signal(32, reset_less=True)
        m.d.sync += held.eq(~(top.a & top.b))
        m.d.comb += top.y.eq(held)

    plan = synthesis(osu018, Small(body))
    found = measure(runner, osu018, plan, state_bits=32)
    assert found["cells"] == {"DFFPOSX1": 32, "NAND2X1": 32}
    assert found["ge"] == 32 * (96 + 24) / 24
    with pytest.raises(FlowError, match="32 flip-flops for 33 bits of state"):
        measure(runner, osu018, plan, state_bits=33)


def test_ports_are_timed_as_if_registered_and_speed_costs_area(runner, osu018):
    plan = synthesis(osu018, Small(adder))
    smallest, (mapped, fastest) = measure(runner, osu018, plan), hurried(runner, osu018, plan)
    assert not smallest["flip_flops"]
    assert mapped.read("path.txt").count(b"rising edge-triggered flip-flop") == 2
    # A flip-flop's own delay and setup time are about 350 ps; a ripple carry would take 3 ns.
    assert 300 < fastest["overhead_ps"] < 500
    assert fastest["overhead_ps"] + 500 < fastest["delay_ps"] < min(2000, smallest["delay_ps"])
    assert fastest["ge"] > smallest["ge"]


def test_an_asynchronous_reset_does_not_stand_for_the_slowest_path(runner, osu018):
    def body(m, top):
        m.domains.own = own = ClockDomain(local=True, async_reset=True)
        m.d.comb += [own.clk.eq(ClockSignal()), own.rst.eq(ResetSignal())]
        m.d.own += top.y.eq((top.a + top.b)[28:32])

    found = measure(runner, osu018, synthesis(osu018, Small(body)))
    assert found["flip_flops"] == {"DFFSR": 4}
    assert found["delay_ps"] > 1000


def test_a_flip_flop_with_many_loads_is_buffered(runner, osu018):
    def body(m, top):
        m.d.comb += top.y.eq(top.a ^ top.b[0].replicate(32))

    mapped, found = hurried(runner, osu018, synthesis(osu018, Small(body)))
    # The last report has the load on each pin of the path, in picofarads. 32 XORs are 1 pF.
    loads = re.findall(r"^ +(\d\.\d+)(?: +\d\.\d+){3} [v^]", mapped.log, re.MULTILINE)
    assert max(map(float, loads)) < 0.25
    assert any("BUF" in name for name in found["cells"])


def latch(m, top):
    parameters = {"p_WIDTH": 32, "p_EN_POLARITY": 1}
    m.submodules += Instance("$dlatch", i_EN=top.b[0], i_D=top.a, o_Q=top.y, **parameters)


def other_clock(m, top):
    m.domains.other = other = ClockDomain(local=True, reset_less=True)
    m.d.comb += other.clk.eq(top.b[0])
    m.d.other += top.y.eq(~top.a)


def wires(m, top):
    m.d.comb += top.y.eq(top.a)


@pytest.mark.parametrize(
    ("body", "reason"),
    [(latch, "has latches"), (other_clock, "not every path is timed"), (wires, "no logic")],
)
def test_what_cannot_be_timed_is_refused(runner, osu018, body, reason):
    with pytest.raises(FlowError, match=reason):
        measure(runner, osu018, synthesis(osu018, Small(body)))


def test_a_cell_that_the_library_lacks_is_refused(runner, osu018):
    plan = synthesis(osu018, Small(adder))
    lacking = replace(osu018, text=osu018.text.replace(b"(OAI21X1)", b"(OTHER)"))
    with pytest.raises(FlowError, match="left unmapped: OAI21X1"):
        results.read_synthesis(lacking, runner.run(plan), state_bits=0)


def test_a_failure_of_abc_is_reported_though_it_prints_nothing(runner, osu018):
    files = dict.fromkeys(plans.HANDED_ON, b"")
    with pytest.raises(FlowError) as failure:
        runner.run(plans.mapping_plan(osu018, files, Trial(500, 0), overhead=0))
    assert "ABC failed" in str(results.explain(failure.value))


class Netlist(wiring.Component):
    """Has a design's ports, and the module `mapped` behind them."""

    def elaborate(self, platform):
        m, ports = Module(), Ports.of(self)
        pins = {f"i_{name}": getattr(self, name) for name in ports.inputs if name != "rst"}
        pins |= {f"o_{name}": getattr(self, name) for name in ports.outputs}
        m.submodules.mapped = Instance("mapped", i_clk=ClockSignal(), i_rst=ResetSignal(), **pins)
        return m


@pytest.mark.needs("verilator", "c++")
def test_a_mapped_core_gives_right_digests_from_a_random_state(runner, osu018):
    variant = Variant(algo="halfsiphash", arch="iterative", bus="bare", padding="host")
    design = variant.create()
    plan = synthesis(osu018, design)
    mapped, _ = hurried(runner, osu018, plan)
    packed = Packed(Netlist(design.signature))
    files = {"packed.il": rtlil.convert(packed), "cells.lib": osu018.text}
    files |= {"shell.v": runner.run(plan).read(plans.SHELL), "gates.v": mapped.read(plans.GATES)}
    steps = (
        *("read_liberty -ignore_miss_func cells.lib", "read_verilog shell.v gates.v"),
        *("rename top mapped", "read_rtlil packed.il", "hierarchy -check -top top"),
        *("flatten -noscopeinfo", "opt_clean -purge", "write_rtlil flat.il"),
    )
    flat = yosys(runner, files, *steps, products=("flat.il",)).read("flat.il")
    model = verilator.build(runner, flat, brief=True)
    with closing(verilator.VerilatorSimulator(model, packed.ports)) as simulator:
        assert Checks(Bench(variant, simulator)).run()
