"""The cycle timer, and the sink that takes a core's digests and reports on them."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, signed
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from amaranth_src import Variant
from amaranth_src.parts.registers import delayed

from .. import protocol
from .source import take_turns

#: Cycles after the last digest by which every fault has been seen.
SETTLING_CYCLES = 4


class Recorder(wiring.Component):
    """The timer and digest checker of one core, for one run.

    Members
    -------
    start, stop : In(1)
        The timer runs from the first `start` to the last digest, or to `stop`.
    rounds : In(signed)
        The digests to expect from each lane, less two. It must be valid before `start`.
    leaving, error : In(1), digest : In(digest_bits)
        The core's `m_axis_tvalid`, `error` and `m_axis_tdata`.
    record : Out(stream)
        The protocol's record, `SETTLING_CYCLES` + 2 cycles after `stop` or + 3 after the digest.
    """

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        super().__init__(
            {
                "start": In(1),
                "stop": In(1),
                "rounds": In(signed(8 * protocol.COUNT_BYTES + 1)),
                "leaving": In(1),
                "digest": In(variant.traits.digest_bits),
                "error": In(1),
                "record": Out(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        running = Signal()
        timer = Signal(8 * protocol.CYCLES_BYTES, init=1)
        with m.If(delayed(m, self.start, name="started", reset=True)):
            m.d.sync += running.eq(1)
        with m.If(running & ~timer[-1]):
            m.d.sync += timer.eq(timer + 1)

        digest = delayed(m, self.digest, name="digest")
        arrived = delayed(m, self.leaving, name="arrived", reset=True)
        record = Signal(len(timer) + len(digest), reset_less=True)
        faults = Cat(delayed(m, self.error, name="error"), self._differ(m, arrived, digest, record))

        rounds = Signal.like(self.rounds)
        _, last_lane = take_turns(m, arrived, protocol.copies(self._variant))
        with m.If(~running | arrived & last_lane):
            m.d.sync += rounds.eq(Mux(running, rounds - 1, self.rounds))
        over = self.stop | arrived & last_lane & rounds[-1]

        # A byte leaves in every second cycle at most, so that no path runs through the FIFO.
        reporting = Signal()
        out = self.record
        _, last_byte = take_turns(m, out.valid, protocol.record_bytes(self._variant))
        with m.If(delayed(m, over, SETTLING_CYCLES, name="over", reset=True)):
            m.d.sync += reporting.eq(1)
        with m.If(out.valid & last_byte):
            m.d.sync += reporting.eq(0)
        offer = reporting & out.ready & ~out.valid
        m.d.sync += out.valid.eq(offer)
        m.d.comb += out.payload.eq(record[:8])
        with m.If(delayed(m, self.leaving | self.stop | offer, name="moving")):
            m.d.sync += record.eq(Mux(out.valid, Cat(record[8:], faults), Cat(timer, digest)))
        return m

    def _differ(self, m: Module, arrived: Signal, digest: Signal, record: Signal) -> Signal:
        """A flag that rises if a digest differs from the previous one, at the top of `record`."""
        seen = Signal()
        differ = Signal()
        changed = digest ^ record[-len(digest) :]
        parts = Cat(changed[low : low + 8].any() for low in range(0, len(changed), 8))
        with m.If(arrived):
            m.d.sync += seen.eq(1)
        compared = delayed(m, arrived & seen, name="compared", reset=True)
        with m.If(compared & delayed(m, parts, name="changed").any()):
            m.d.sync += differ.eq(1)
        return differ
