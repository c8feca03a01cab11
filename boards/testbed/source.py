"""The on-chip traffic source."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from amaranth_src import Variant
from amaranth_src.parts.registers import delayed, named

from .. import protocol
from .orders import WORDS_BYTES


class Source(wiring.Component):
    """A source that offers a beat in every cycle. It makes the framing, and the data stays still.

    Members
    -------
    send : In(1)
        Offer one word, and leave the message open.
    finish : In(1)
        Offer `rounds` + 2 messages of `words` + 2 words, or of one word if that is fewer.
    rounds, words : In(signed), tail : In(range)
        The counts are offset so that their sign bits end the loops. `tail` is the bytes in a last
        word. All three must be stable from two cycles before a command until `busy` falls.
    beats : Out(stream), busy : Out(1)
        The first beat comes two cycles after a command. With lanes, a word goes to each in turn.
    """

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        fields = {"last": 1, "upper": 1, "keep": variant.beat_bytes, "id": variant.traits.id_bits}
        super().__init__(
            {
                "send": In(1),
                "finish": In(1),
                "rounds": In(signed(8 * protocol.COUNT_BYTES + 1)),
                "words": In(signed(8 * WORDS_BYTES)),
                "tail": In(range(variant.traits.word_bytes + 1)),
                "beats": Out(stream.Signature(data.StructLayout(fields))),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        variant, traits, out = self._variant, self._variant.traits, self.beats
        # A spare register keeps the core's ready signal away from the counters.
        beat = Signal.like(out.payload)
        spare = Signal.like(beat, reset_less=True)
        spare_full = Signal()
        active = Signal()
        closing = Signal()
        with m.If(~spare_full):
            m.d.sync += [spare.eq(beat), spare_full.eq(active)]
        with m.If(~out.valid | out.ready):
            m.d.sync += [
                out.payload.eq(Mux(spare_full, spare, beat)),
                out.valid.eq(spare_full | active),
                spare_full.eq(0),
            ]
        m.d.comb += self.busy.eq(active | spare_full | out.valid)

        words = Signal.like(self.words)
        rounds = Signal.like(self.rounds)
        last_word = closing & words[-1]
        kept = Const(-1, traits.word_bytes).as_unsigned()
        if traits.has_keep:
            kept = delayed(m, Cat(self.tail > n for n in range(traits.word_bytes)), name="kept")
        step = active & ~spare_full
        word_ends, upper = Const(1), Const(0)
        if variant.beat_bytes < traits.word_bytes:
            upper = Signal()
            word_ends = upper | last_word & ~kept[variant.beat_bytes]
            with m.If(step):
                m.d.sync += upper.eq(~word_ends)
        keep = Mux(upper, kept[-variant.beat_bytes :], kept[: variant.beat_bytes])
        lane, last_lane = take_turns(m, step & word_ends, protocol.copies(variant))
        m.d.comb += [
            beat.last.eq(last_word & word_ends),
            beat.upper.eq(upper),
            beat.keep.eq(Mux(last_word, keep, -1)),
            beat.id.eq(lane),
        ]

        all_lanes_served = named(m, step & word_ends & last_lane, "all_lanes_served")
        with m.If(~active | all_lanes_served):
            m.d.sync += words.eq(Mux(~active | words[-1], self.words, words - 1))
        with m.If(~active | all_lanes_served & words[-1]):
            m.d.sync += rounds.eq(Mux(active, rounds - 1, self.rounds))
        with m.If(all_lanes_served & words[-1] & rounds[-1]):
            m.d.sync += active.eq(0)
        with m.If(self.send | self.finish):
            m.d.sync += [active.eq(1), closing.eq(self.finish)]
        return m


def take_turns(m: Module, step: Any, count: int) -> tuple[Any, Any]:
    """A counter modulo `count`, and whether it holds its last value."""
    if count == 1:
        return Const(0), Const(1)
    turn = Signal(range(count))
    at_end = Signal()
    with m.If(step):
        m.d.sync += [turn.eq(Mux(at_end, 0, turn + 1)), at_end.eq(turn == count - 2)]
    return turn, at_end
