"""The step of a tagging datapath at which a frame meets its digest."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import VariantLike
from ..parts.registers import delayed, named
from ..streams import digest_layout
from .layouts import summary_layout, verdict_layout

ROTATION_CYCLES = 2
COMPARISON_CYCLES = 2
#: Bits that are compared in the first cycle by two levels of LUTs.
COMPARED_BITS = 8


class Judge(wiring.Component):
    """A unit that gives a verdict for each summary and digest, in a time that depends on neither.

    It works on one frame at a time, and takes 5 cycles for each, or 7 if it compares tags. Where it
    compares, the digest goes nowhere else: all that leaves is one bit.

    Members
    -------
    summaries, digests : In, streams of `summary_layout` and `digest_layout`.
    verdicts : Out, a stream of `verdict_layout`.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        super().__init__(
            {
                "summaries": In(stream.Signature(summary_layout(variant))),
                "digests": In(stream.Signature(digest_layout(variant.traits))),
                "verdicts": Out(stream.Signature(verdict_layout(variant))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant, verdict = self._variant, self.verdicts.payload
        # These two rest until the verdict is taken, so no register after them needs an enable.
        summary = Signal.like(self.summaries.payload, reset_less=True)
        digest = Signal.like(self.digests.payload, reset_less=True)
        start = Signal()
        busy = Signal()
        with m.If(start):
            m.d.sync += [summary.eq(self.summaries.payload), digest.eq(self.digests.payload)]
        m.d.comb += [self.summaries.ready.eq(start), self.digests.ready.eq(start)]
        m.d.sync += start.eq(self.summaries.valid & self.digests.valid & ~busy)
        with m.If(self.summaries.valid & self.digests.valid):
            m.d.sync += busy.eq(1)

        tag = self._rotated(m, digest.data, summary.size)
        bad, cycles = summary.malformed, ROTATION_CYCLES
        if variant.tag == "check":
            bad, cycles = _differs(m, tag, summary.tag, bad), cycles + COMPARISON_CYCLES
        else:
            m.d.comb += verdict.tag.eq(tag)
        lanes = range(variant.beat_bytes)
        keep = Cat(summary.size.matches(*range(lane + 1, len(lanes) + 1)) for lane in lanes)
        m.d.comb += [
            verdict.last_index.eq(summary.last_index),
            verdict.keep.eq(keep),
            verdict.id.eq(digest.id),
            verdict.bad.eq(bad),
            verdict.drop.eq(summary.malformed if variant.bad == "mark" else bad),
        ]

        with m.If(delayed(m, start, cycles, name="judging", reset=True)):
            m.d.sync += self.verdicts.valid.eq(1)
        with m.If(self.verdicts.valid & self.verdicts.ready):
            m.d.sync += [self.verdicts.valid.eq(0), busy.eq(0)]
        return m

    def _rotated(self, m: Module, digest: Value, size: Value) -> Value:
        """The digest in the lanes that a tag has behind a last beat of `size` bytes."""
        tag = digest.rotate_right(8 * self._variant.beat_bytes)
        for cycle, bits in enumerate((range(2), range(2, len(size)))):
            for bit in bits:
                tag = named(m, Mux(size[bit], tag.rotate_left(8 << bit), tag), f"turned_{bit}")
            tag = delayed(m, tag, name=f"rotated{cycle}")
        return tag


def _differs(m: Module, right: Value, received: Value, malformed: Value) -> Value:
    """Whether the frame is bad. Every bit is compared, always in the same two cycles."""
    parts = (slice(low, low + COMPARED_BITS) for low in range(0, len(right), COMPARED_BITS))
    wrong = delayed(m, Cat(right[part] != received[part] for part in parts), name="wrong")
    return delayed(m, wrong.any() | malformed, name="bad")
