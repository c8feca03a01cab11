"""A buffer that puts digests back in the order of their messages."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .arguments import require_range
from .digest_queue import digest_parts
from .ram import BlockRam
from .registers import delayed


class ReorderBuffer(wiring.Component):
    """A buffer that takes numbered digests in any order, and gives one every three cycles at most.

    Parameters
    ----------
    address_bits : 1 to 14, for `2 ** address_bits` places.
    parts : Pieces in which a digest arrives, 1 or 2.

    Members
    -------
    arrival, write : In, as in `DigestQueue`.
    number : In(address_bits + 1). The arrival's, from 0 up and less than a lap ahead of `oldest`.
    oldest : Out(address_bits + 1). The number that leaves next. After a reset it starts a lap
        before 0 and clears a place in each cycle, so digests can arrive long before any can leave.
    digests : Out, a stream of `layout`. The oldest is offered five cycles after its last piece.
    """

    def __init__(self, layout: data.StructLayout, *, address_bits: int, parts: int) -> None:
        require_range(1, 14, address_bits=address_bits)
        require_range(1, 2, parts=parts)
        self._address_bits = address_bits
        super().__init__(
            {
                "write": In(parts),
                "number": In(address_bits + 1),
                "arrival": In(layout),
                "oldest": Out(address_bits + 1, init=2**address_bits),
                "digests": Out(stream.Signature(layout)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        clearing = Signal(init=1)
        clears = clearing & ~self.write[-1]
        with m.If(clears & self.oldest.all()):
            m.d.sync += clearing.eq(0)

        # Each place keeps the top bit of its digest's number, which flips with every lap.
        *early, last = digest_parts(self.arrival, len(self.write))
        number = Mux(clears, self.oldest, self.number)
        writes = [(self.write[0], self.number, value) for value in early]
        writes.append((self.write[-1] | clearing, number, Cat(last, number[-1])))
        columns = []
        for part, (enable, address, value) in enumerate(writes):
            m.submodules[f"part_{part}"] = ram = BlockRam(len(value), self._address_bits)
            ram.write_if(m, enable, address, value)
            m.d.comb += ram.read.addr.eq(self.oldest)
            columns.append(ram.read.data)
        stored = Cat(columns)

        # The RAM's output is of the new `oldest` only two cycles after that has moved.
        found = Signal()
        settled = Signal()
        finds = settled & ~self.digests.valid & (stored[-1] == self.oldest[-1])
        was_clearing = delayed(m, clearing, name="was_clearing")
        m.d.sync += [found.eq(finds), settled.eq(~(finds | found | clearing | was_clearing))]
        with m.If(finds | clears):
            m.d.sync += self.oldest.eq(self.oldest + 1)

        # The digest is taken a cycle after its lap bit, when no write can be changing it. Nothing
        # else may reach the output: a cleared place holds whatever was on `arrival`.
        digest = Signal(len(stored) - 1, reset_less=True)
        m.d.comb += self.digests.payload.eq(digest)
        m.d.sync += self.digests.valid.eq(found | self.digests.valid & ~self.digests.ready)
        with m.If(found):
            m.d.sync += digest.eq(stored[:-1])
        return m
