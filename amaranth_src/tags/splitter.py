"""The input of a tagging datapath: it parts each frame into a message and a summary."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import VariantLike
from ..bus.ingress import beat_layout, keep_violations, kept_bytes
from .layouts import summary_layout, tag_beats


class Splitter(wiring.Component):
    """A register stage that takes a frame's tag off, and cuts a frame that is too long.

    Every frame gives exactly one message of one beat or more, so that messages, summaries and
    digests stay in step whatever comes in. It takes a beat in every cycle.

    Members
    -------
    beats, messages : In and Out, streams of `beat_layout`.
    enable : In(1). No beat is accepted while it is low.
    summary : Out(summary_layout). Valid with the last beat of `messages`.
    error : Out(1). High from the cycle after an illegal `keep` is accepted until reset.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        beats = stream.Signature(beat_layout(variant.traits, variant.beat_bytes))
        super().__init__(
            {
                "beats": In(beats),
                "enable": In(1),
                "messages": Out(beats),
                "summary": Out(summary_layout(variant)),
                "error": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant, beat = self._variant, self.beats.payload
        advance = Signal()
        taken = Signal()
        m.d.comb += [
            advance.eq(~self.messages.valid | self.messages.ready),
            self.beats.ready.eq(advance & self.enable),
            taken.eq(self.beats.valid & self.beats.ready),
        ]
        oldest, has_message = beat.data, Const(1)
        if variant.tag == "check":
            oldest, has_message = self._hold_back_tag(m, taken)

        # A message that is not too long ends at the latest in the beat with this index.
        limit, bytes_at_limit = divmod(variant.frame, variant.beat_bytes)
        index = Signal.like(self.summary.last_index)
        within_frame = Signal()
        within_message = Signal()
        at_limit = Signal()
        beyond_limit = Signal()
        with m.If(taken):
            m.d.sync += within_frame.eq(~beat.last)
            with m.If(beat.last):
                m.d.sync += Cat(index, within_message, at_limit, beyond_limit).eq(0)
            with m.Elif(has_message):
                m.d.sync += [
                    index.eq(index + 1),
                    within_message.eq(1),
                    at_limit.eq(index == limit - 1),
                    beyond_limit.eq(beyond_limit | at_limit),
                ]
            with m.If(Cat(keep_violations(beat)).any()):
                m.d.sync += self.error.eq(1)

        message = Signal.like(beat, reset_less=True)
        last_index = Signal.like(index, reset_less=True)
        wrong_length = Signal(reset_less=True)
        too_short = ~has_message | ~within_message & ~beat.keep[0]
        too_long = at_limit & beat.keep[bytes_at_limit]
        with m.If(advance):
            m.d.sync += [
                self.messages.valid.eq(taken & (has_message | beat.last) & ~beyond_limit),
                message.data.eq(oldest),
                # A tag is whole beats, so a message ends in the same lane as its frame.
                message.keep.eq(beat.keep),
                message.last.eq(beat.last | at_limit),
                last_index.eq(index),
                wrong_length.eq(too_short | too_long),
            ]
            with m.If(~within_frame):
                m.d.sync += [message.id.eq(beat.id), message.key.eq(beat.key)]
        m.d.comb += [
            self.messages.payload.eq(message),
            self.summary.last_index.eq(last_index),
            self.summary.size.eq(kept_bytes(message.keep)),
            self.summary.malformed.eq(wrong_length | self.error),
        ]
        return m

    def _hold_back_tag(self, m: Module, taken: Value) -> tuple[Value, Value]:
        """Delays a frame by the length of a tag, so that its tag is what is left when it ends.

        Gives the oldest beat that is held, and whether that is of the frame which is coming in.
        """
        beat = self.beats.payload
        held = Signal.like(self.summary.tag, reset_less=True)
        filled = Signal(tag_beats(self._variant))
        oldest = held[: len(beat.data)]
        # The lanes that a last beat leaves empty are those where the tag began, in the oldest beat.
        newest = Cat(
            Mux(kept, beat.data.word_select(lane, 8), oldest.word_select(lane, 8))
            for lane, kept in enumerate(beat.keep)
        )
        with m.If(taken):
            m.d.sync += [
                held.eq(Cat(held[len(oldest) :], newest)),
                filled.eq(Mux(beat.last, 0, Cat(1, filled))),
            ]
        m.d.comb += self.summary.tag.eq(held)
        return oldest, filled[-1]
