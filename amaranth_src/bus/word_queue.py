"""The queue between a processor's writes and the engine."""

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..parts.ram import BlockRam, LutRam
from ..parts.registers import delayed, named

#: A deeper queue is a block RAM.
MOST_LUT_RAM_WORDS = 16


class WordQueue(wiring.Component):
    """A FIFO for a writer that needs four cycles a word, so that every path in it is short.

    Amaranth's FIFOs use a block RAM without its output register, which would set the core's clock.
    This one gives a word every second cycle, or every fourth from a block RAM.

    Parameters
    ----------
    layout : That of a word.
    depth : A power of two, 2 or more.

    Members
    -------
    write, word : In. Stores `word`, which needs room.
    full, empty : Out(1). Both count a write two cycles later. `empty` covers `words` too.
    words : Out, a stream of `layout`.
    """

    def __init__(self, layout: data.Layout, depth: int) -> None:
        if depth < 2 or depth.bit_count() != 1:
            raise ValueError(f"depth must be a power of two from 2 on, not {depth!r}")
        self._depth = depth
        ports = {"write": In(1), "word": In(layout), "full": Out(1), "empty": Out(1)}
        super().__init__(ports | {"words": Out(stream.Signature(layout))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        written, fetched = (Signal(range(2 * self._depth), name=n) for n in ("written", "fetched"))
        kind = LutRam if self._depth <= MOST_LUT_RAM_WORDS else BlockRam
        m.submodules.ram = ram = kind(self.word.shape().size, len(written) - 1)
        ram.write_if(m, self.write, written[:-1], self.word)
        with m.If(self.write):
            m.d.sync += written.eq(written + 1)

        occupied = Signal()
        head = Signal.like(self.word, name="head", reset_less=True)
        fetch = named(m, (written != fetched) & ~occupied, "fetch")
        m.d.comb += [ram.read.addr.eq(fetched[:-1]), self.words.payload.eq(head)]
        with m.If(fetch):
            m.d.sync += [fetched.eq(fetched + 1), occupied.eq(1)]
        arrived = delayed(m, fetch, ram.LATENCY, name="arrived", reset=True)
        with m.If(~self.words.valid):
            m.d.sync += [head.eq(ram.read.data), self.words.valid.eq(arrived)]
        with m.Elif(self.words.ready):
            m.d.sync += [self.words.valid.eq(0), occupied.eq(0)]
        m.d.sync += [
            self.full.eq(written == fetched ^ self._depth),
            self.empty.eq((written == fetched) & ~occupied),
        ]
        return m
