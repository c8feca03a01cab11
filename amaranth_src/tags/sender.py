"""The output of a tagging datapath: it sends each stored message on, or drops it."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import VariantLike
from ..parts.queues import BlockQueue, ShortQueue
from ..parts.registers import delayed
from .layouts import frame_layout, tag_beats, verdict_layout


class Sender(wiring.Component):
    """A reader of the frame buffer, which takes one cycle for each verdict and one for each beat.

    A dropped frame takes as long as one that passes, and none of it reaches the output. Once a
    frame has begun, `frames.valid` stays high to its end, as the transmitter of a MAC demands.

    Members
    -------
    verdicts : In, a stream of `verdict_layout`.
    take, stored : Out(1) and In. As `take` and `taken` of the `BlockQueue` that holds the messages.
    frames : Out, a stream of `frame_layout`. The bytes that `keep` leaves out are zero.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        super().__init__(
            {
                "verdicts": In(stream.Signature(verdict_layout(variant))),
                "take": Out(1),
                "stored": In(8 * variant.beat_bytes),
                "frames": Out(stream.Signature(frame_layout(variant))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant = self._variant
        appends = variant.tag == "append"
        m.submodules.queue = queue = ShortQueue(frame_layout(variant))
        wiring.connect(m, queue.entries, wiring.flipped(self.frames))

        verdict = Signal.like(self.verdicts.payload, reset_less=True)
        remaining = verdict.last_index
        active = Signal()
        # Bit 0 is high for the message's last beat, and each further bit for a beat after it.
        ending = Signal(1 + tag_beats(variant) * appends, reset_less=True)
        with m.If(~active):
            m.d.sync += [
                active.eq(self.verdicts.valid),
                verdict.eq(self.verdicts.payload),
                ending.eq(self.verdicts.payload.last_index == 0),
            ]
        with m.Elif(queue.room):
            m.d.sync += [
                active.eq(~ending[-1]),
                remaining.eq(remaining - 1),
                ending.eq(Cat(remaining == 1, ending)),
            ]
            if appends:
                with m.If(ending.any()):
                    m.d.sync += verdict.tag.eq(verdict.tag.rotate_right(len(self.stored)))
        past_message = ending[1:].any()
        m.d.comb += [
            self.verdicts.ready.eq(~active),
            self.take.eq(active & queue.room & ~past_message),
        ]
        passing = active & queue.room & ~verdict.drop

        beat = Signal.like(queue.entry)
        m.d.comb += [
            beat.keep.eq(Mux(ending[-1], verdict.keep, -1)),
            beat.last.eq(ending[-1]),
            beat.id.eq(verdict.id),
        ]
        if variant.bad == "mark":
            m.d.comb += beat.user.eq(verdict.bad)
        if appends:
            m.d.comb += beat.data.eq(verdict.tag[-len(beat.data) :])
        is_stored = Signal.like(beat.keep)
        m.d.comb += is_stored.eq(Mux(ending[0], verdict.keep, Mux(past_message, 0, -1)))

        # The stored bytes join the beat when they come out of the RAM.
        beat = delayed(m, beat, BlockQueue.LATENCY, name="reading")
        is_stored = delayed(m, is_stored, BlockQueue.LATENCY, name="is_stored")
        joined = Signal.like(beat)
        m.d.comb += joined.eq(beat)
        for lane in range(variant.beat_bytes):
            byte = joined.data.word_select(lane, 8)
            with m.If(is_stored[lane]):
                m.d.comb += byte.eq(self.stored.word_select(lane, 8))
            with m.Elif(~beat.keep[lane]):
                m.d.comb += byte.eq(0)
        arriving = delayed(m, passing, BlockQueue.LATENCY + 1, name="passing", reset=True)
        queue.write_if(m, arriving, delayed(m, joined, name="joined"))
        return m
