"""Bounded proofs, with Yosys's SAT solver, that a core's output stream keeps its rules.

From any register contents, after one reset, and under any legal input and back-pressure: a stalled
digest stays as it is, none comes without a message, and no message stays without one.
"""

import pytest
from amaranth import Cat, Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from amaranth_src import Variant
from amaranth_src.parts import digest_queue
from amaranth_src.siphash import algorithm
from amaranth_src.siphash.buffers import Buffers
from amaranth_src.siphash.looped import Looped
from flows import rtlil
from flows.plan import FlowError
from tests.support import break_line, yosys


class Monitor(wiring.Component):
    """Makes a legal source out of free inputs, and follows the messages with id 0."""

    def __init__(self, variant, patience):
        self.variant, self.patience = variant, patience
        free = {"offer": 1, "last": 1, "full": 1, "id": 1, "ready": 1}
        super().__init__({name: In(bits) for name, bits in free.items()} | {"fault": Out(1)})

    def elaborate(self, platform):
        m = Module()
        m.submodules.core = core = self.variant.create()
        last = getattr(core, "s_axis_tlast", Signal())
        with m.If(~core.s_axis_tvalid | core.s_axis_tready):
            ends = self.last | bool(self.variant.length)
            m.d.sync += core.s_axis_tvalid.eq(self.offer)
            within = Signal()
            with m.If(self.offer):
                m.d.sync += [last.eq(ends), within.eq(~ends)]
                if self.variant.traits.has_keep:
                    m.d.sync += core.s_axis_tkeep.eq(Mux(ends & ~self.full, 0, -1))
                with m.If(~within | self.variant.traits.source_interleaves):
                    m.d.sync += core.s_axis_tid.eq(self.id)
        m.d.comb += core.m_axis_tready.eq(self.ready)

        output = Cat(core.m_axis_tvalid, core.m_axis_tid, core.m_axis_tdata[0])
        stalled, held = Signal(), Signal.like(output)
        m.d.sync += [stalled.eq(core.m_axis_tvalid & ~self.ready), held.eq(output)]

        # Both counts are thermometers, which a SAT solver follows far better than binary.
        owed, quiet = Signal(24), Signal(self.patience)
        ours = core.m_axis_tvalid & (core.m_axis_tid == 0)
        sent = core.s_axis_tvalid & core.s_axis_tready & last & (core.s_axis_tid == 0)
        with m.If(sent != (ours & self.ready)):
            m.d.sync += owed.eq(Mux(sent, Cat(1, owed), owed >> 1))
        m.d.sync += quiet.eq(Mux(owed[0] & ~core.m_axis_tvalid, Cat(1, quiet), 0))

        changed, made_up, lost = stalled & (held != output), ours & ~owed[0], quiet[-1]
        m.d.comb += self.fault.eq(~ResetSignal() & (changed | made_up | lost))
        return m


def prove(runner, name, patience, cycles):
    design = rtlil.convert(Monitor(Variant.parse(name), patience))
    log = yosys(
        runner,
        {"monitor.il": design},
        "read_rtlil monitor.il",
        *rtlil.FORGET_INITIAL_VALUES,
        "proc",
        "cutpoint t:$xor r:Y_WIDTH>=8 %i",  # the rules hold for any digest at all
        "flatten",
        "memory",
        "techmap",
        "opt -fast -nosdff -nodffe -keepdc",
        f"sat -seq {cycles} -set rst 0 -set-at 1 rst 1 -prove fault 0 -verify",
    ).log
    assert "SUCCESS!" in log


@pytest.fixture(autouse=True)
def small_queues(monkeypatch):
    """The same logic with the smallest memories, so that the bound sees them fill and wrap."""
    monkeypatch.setattr(digest_queue, "_address_bits", lambda in_flight: 2)
    monkeypatch.setattr(algorithm, "buffers_for", lambda *_, **__: Buffers(words=16, messages=16))


ITERATIVE = ("halfsiphash-1-2-iterative-bare", 6, 24)
PIPELINE = ("halfsiphash-1-1-pipeline-len3-depth1-bare", 7, 20)


@pytest.mark.parametrize(
    ("name", "patience", "cycles"),
    [
        ITERATIVE,
        PIPELINE,
        ("halfsiphash-1-1-unrolled-bare", 6, 15),
        ("halfsiphash-1-1-interleaved-lanes-depth2-bare", 14, 24),
        ("halfsiphash-1-1-serial-depth8-host-bare", 23, 48),
        ("halfsiphash-1-1-interleaved-depth2-host-bare", 32, 40),
    ],
)
def test_stream_rules(runner, name, patience, cycles):
    prove(runner, name, patience, cycles)


@pytest.mark.parametrize(
    ("method", "right", "wrong"),
    [
        ("_hold_digest", "~self.digests.ready", "0"),
        ("_hold_digest", "~self.digests.ready", "1"),
        ("elaborate", "running.emit.any() & self.digests.valid", "0"),
    ],
    ids=["not held", "made up", "lost"],
)
def test_the_proof_fails_for_a_broken_core(monkeypatch, runner, method, right, wrong):
    break_line(monkeypatch, Looped, method, right, wrong)
    with pytest.raises(FlowError, match="proof did fail"):
        prove(runner, *ITERATIVE)


def test_the_bound_reaches_a_full_queue(monkeypatch, runner):
    monkeypatch.setattr(digest_queue, "LATE_RESERVATIONS", 1)
    with pytest.raises(FlowError, match="proof did fail"):
        prove(runner, *PIPELINE)
