"""Cuts a stream of words into padded blocks."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import Traits
from ..parts.registers import delayed, named
from ..streams import word_layout
from .padding import Padding

#: Of a longer length field the rest is zeros: a message has less than 2^64 bits.
COUNTED_BITS = 64


def byte_swapped(value: Value) -> Value:
    return Cat(value.word_select(byte, 8) for byte in reversed(range(len(value) // 8)))


class Loader(wiring.Component):
    """A padder that writes one block into its engine's store, a word in each cycle.

    Without `traits.pads`, a message that ends inside a block is filled up with zeros.

    Members
    -------
    words : In, a stream of `word_layout`.
    write, index, word : Out. With `write`, store `word` at `index`; a cycle after it came.
    block : Out, a stream. Valid once all words are stored; accepting it frees the store.
    """

    def __init__(self, traits: Traits, padding: Padding) -> None:
        self._traits = traits
        self._padding = padding
        self.block_words = padding.block_bytes // traits.word_bytes
        super().__init__(
            {
                "words": In(stream.Signature(word_layout(traits))),
                "write": Out(1),
                "index": Out(range(self.block_words)),
                "word": Out(8 * traits.word_bytes),
                "block": Out(
                    stream.Signature(data.StructLayout({"last": 1, "id": traits.id_bits}))
                ),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        word, block = self.words.payload, self.block
        # `filling`: the source's last word is in, and the message's last block is not complete.
        filling = Signal()
        closed = Signal()
        opened = Signal()
        at_end = Signal()
        index = Signal.like(self.index)
        step = named(m, ~closed & (filling | self.words.valid), "step")
        ended = filling | word.last
        m.d.comb += self.words.ready.eq(~closed & ~filling)

        if self._traits.pads:
            final = self._pad(m, step=step, filling=filling, index=index, at_end=at_end)
        else:
            final = ended
            m.d.comb += self.word.eq(delayed(m, Mux(filling, 0, word.data), name="word"))

        m.d.sync += [self.write.eq(step), self.index.eq(index)]
        with m.If(~opened & ~closed):
            m.d.sync += block.payload.id.eq(word.id)
        with m.If(step):
            m.d.sync += [
                index.eq(Mux(at_end, 0, index + 1)),
                at_end.eq(index == self.block_words - 2),
                closed.eq(at_end),
                opened.eq(~(at_end & final)),
                filling.eq(ended & ~(at_end & final)),
                block.payload.last.eq(final),
            ]
        m.d.sync += block.valid.eq(closed)
        with m.If(block.valid & block.ready):
            m.d.sync += [closed.eq(0), block.valid.eq(0)]
        return m

    def _pad(
        self, m: Module, *, step: Signal, filling: Signal, index: Signal, at_end: Signal
    ) -> Value:
        """Drives `word`, and gives whether the padding is known to end in this block."""
        padding, word, word_bytes = self._padding, self.words.payload, self._traits.word_bytes
        length_words = padding.length_bytes // word_bytes
        marked = Signal()
        fits = Signal()
        size = named(m, Mux(filling, 0, word.size), "size")
        marking = named(m, ~marked & ~size[-1], "marking")
        before_length = ~index.matches(*range(self.block_words - length_words, self.block_words))
        final = named(m, fits | marking & before_length, "final")
        with m.If(step):
            m.d.sync += [marked.eq(marked | marking), fits.eq(final)]
            with m.If(at_end):
                m.d.sync += fits.eq(marked | marking)
                with m.If(final):
                    m.d.sync += [marked.eq(0), fits.eq(0)]

        kept, marker = [], []
        for byte in range(word_bytes):
            inside = size.matches(*range(byte + 1, 2 ** len(size)))
            kept.append(Mux(inside, word.data.word_select(byte, 8), 0))
            marker.append(Mux(marking & (size[:-1] == byte), Const(padding.marker, 8), 0))
        closing = delayed(m, at_end & final, name="closing")
        padded = delayed(m, Cat(kept) | Cat(marker), name="word")
        padded |= Mux(closing, padding.closing << 8 * (word_bytes - 1), 0)

        if length_words:
            length = Signal(min(8 * padding.length_bytes, COUNTED_BITS) - 3)
            added = delayed(m, size, name="added")
            with m.If(self.write):
                m.d.sync += length.eq(length + added)
            with m.If(self.block.valid & self.block.payload.last):
                m.d.sync += length.eq(0)
            uncounted = 8 * padding.length_bytes - 3 - len(length)
            field = byte_swapped(Cat(Const(0, 3), length, Const(0, uncounted)))
            for part in range(length_words):
                due = fits & (index == self.block_words - length_words + part)
                due = delayed(m, due, name=f"length_due_{part}")
                padded |= Mux(due, field.word_select(part, len(self.word)), 0)
        m.d.comb += self.word.eq(padded)
        return final
