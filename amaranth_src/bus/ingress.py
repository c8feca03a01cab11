"""The input stream of a core: its beats as an engine's words, and a check of its rules."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import Traits
from ..parts.registers import delayed
from ..streams import word_layout


def beat_layout(traits: Traits, beat_bytes: int) -> data.StructLayout:
    widths = {
        "data": 8 * beat_bytes,
        "keep": beat_bytes if traits.has_keep else 0,
        "size": traits.count_bits,
        "last": 1,
        "id": traits.id_bits,
        "key": traits.key_bits,
    }
    return data.StructLayout({name: width for name, width in widths.items() if width})


class Ingress(wiring.Component):
    """An adapter from beats to words. It is combinational, or a cycle late if it joins two beats.

    Parameters
    ----------
    beat_bytes : `traits.word_bytes`, or half of that.

    Members
    -------
    beats, words : In and Out, streams of `beat_layout` and `word_layout`.
    error : Out(1). High from two cycles after an illegal beat until reset. Illegal are a `keep`
        with a gap, or partial before the last beat; an id that is no lane, or that changes within
        a word; a host-padded message that ends inside a block; and, where a beat is a message, one
        without `last`.
    """

    def __init__(self, traits: Traits, beat_bytes: int) -> None:
        if traits.word_bytes not in (beat_bytes, 2 * beat_bytes):
            raise ValueError(f"beat_bytes must be {traits.word_bytes} or half, not {beat_bytes!r}")
        self._traits = traits
        self._beat_bytes = beat_bytes
        super().__init__(
            {
                "beats": In(stream.Signature(beat_layout(traits, beat_bytes))),
                "words": Out(stream.Signature(word_layout(traits))),
                "error": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        traits, beat = self._traits, self.beats.payload
        violations = []
        size = beat.size if traits.counts_bytes else Const(self._beat_bytes)
        if traits.has_keep:
            size = kept_bytes(beat.keep)
            violations += keep_violations(beat)
        if traits.beat_is_message and traits.has_keep:
            violations.append(~beat.last)
        if traits.source_interleaves:
            violations.append(~beat.id.matches(*range(traits.lanes)))
        if not traits.pads and traits.block_bytes > traits.word_bytes:
            violations.append(beat.last & ~self._ends_block(m))

        if self._beat_bytes == traits.word_bytes:
            word = self.words.payload
            m.d.comb += [
                self.words.valid.eq(self.beats.valid),
                self.beats.ready.eq(self.words.ready),
            ]
            for name in word.shape().members:
                m.d.comb += word[name].eq(size if name == "size" else beat[name])
        else:
            violations += self._widen(m, size)

        if violations:
            # A waiting beat may not change, so it can be judged before it is accepted.
            found = delayed(
                m, Cat(self.beats.valid & v for v in violations), name="breach", reset=True
            )
            with m.If(found.any()):
                m.d.sync += self.error.eq(1)
        return m

    def _ends_block(self, m: Module) -> Value:
        beats = self._traits.block_bytes // self._beat_bytes
        count = Signal(range(beats))
        at_end = count == beats - 1
        with m.If(self.beats.valid & self.beats.ready):
            m.d.sync += count.eq(Mux(at_end | self.beats.payload.last, 0, count + 1))
        return at_end

    def _widen(self, m: Module, size: Value) -> list[Value]:
        """Joins two beats into a word. Gives the rules that a beat can break by that."""
        traits, beat = self._traits, self.beats.payload
        word = Signal.like(self.words.payload, reset_less=True)
        upper = Signal()
        m.d.comb += [
            self.words.payload.eq(word),
            self.beats.ready.eq(~self.words.valid | self.words.ready),
        ]
        with m.If(self.beats.ready):
            m.d.sync += [
                self.words.valid.eq(self.beats.valid & (upper | beat.last)),
                word.data[len(beat.data) :].eq(beat.data),
                word.last.eq(beat.last),
            ]
            if traits.has_keep:
                m.d.sync += word.size.eq(size + Mux(upper, self._beat_bytes, 0))
            with m.If(self.beats.valid):
                m.d.sync += upper.eq(~upper & ~beat.last)
            with m.If(~upper):
                m.d.sync += [word.data[: len(beat.data)].eq(beat.data), word.id.eq(beat.id)]
                if traits.key_bits:
                    m.d.sync += word.key.eq(beat.key)
        violations = []
        if not traits.pads:
            violations.append(beat.last & ~upper)
        if traits.source_interleaves:
            violations.append(upper & (beat.id != word.id))
        return violations


def keep_violations(beat: data.View) -> list[Value]:
    """Whether `keep` has a gap, and whether it is partial before the last beat."""
    return [(beat.keep[1:] & ~beat.keep[:-1]).any(), ~beat.last & ~beat.keep[-1]]


def kept_bytes(keep: Value) -> Value:
    """The number of bytes that a contiguous `keep` marks."""
    bits = []
    for weight in (1 << bit for bit in range(len(keep).bit_length())):
        # This bit is set from each odd multiple of its weight up to the next even one.
        spans = (
            keep[start - 1] & ~keep[start + weight - 1 : start + weight].any()
            for start in range(weight, len(keep) + 1, 2 * weight)
        )
        bits.append(Cat(spans).any())
    return Cat(bits)
