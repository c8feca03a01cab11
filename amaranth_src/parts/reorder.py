"""A buffer that puts digests back in the order of their messages."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .arguments import require_range
from .digest_queue import digest_parts
from .ram import BlockRam, LutRam
from .registers import delayed


class ReorderBuffer(wiring.Component):
    """A buffer that takes numbered digests in any order, and gives one every three cycles at most.

    Parameters
    ----------
    address_bits : 1 to 14, for `2 ** address_bits` places.
    parts : Pieces in which a digest arrives, 1 or 2.

    Members
    -------
    usable : Out(1). Low after a reset, for one cycle for each place that is cleared.
    arrival, write : In, as in `DigestQueue`.
    number : In(address_bits + 1). The arrival's, from 0 up and less than a lap ahead of `oldest`.
    oldest : Out(address_bits + 1). The number that leaves next.
    digests : Out, a stream of `layout`. The oldest is offered four cycles after its last piece.
    """

    def __init__(self, layout: data.StructLayout, *, address_bits: int, parts: int) -> None:
        require_range(1, 14, address_bits=address_bits)
        require_range(1, 2, parts=parts)
        self._address_bits = address_bits
        super().__init__(
            {
                "usable": Out(1),
                "write": In(parts),
                "number": In(address_bits + 1),
                "arrival": In(layout),
                "oldest": Out(address_bits + 1),
                "digests": Out(stream.Signature(layout)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        columns = []
        for part, value in enumerate(digest_parts(self.arrival, len(self.write))):
            m.submodules[f"part_{part}"] = ram = BlockRam(len(value), self._address_bits)
            ram.write_if(m, self.write[part], self.number, value)
            m.d.comb += ram.read.addr.eq(self.oldest)
            columns.append(ram.read.data)
        m.d.comb += self.digests.payload.eq(Cat(columns))

        # Each place keeps the top bit of its digest's number, which flips with every lap.
        m.submodules.laps = laps = LutRam(1, self._address_bits)
        clearing = Signal(self._address_bits + 1)
        m.d.comb += self.usable.eq(clearing[-1])
        with m.If(~self.usable):
            m.d.sync += clearing.eq(clearing + 1)
        mark = delayed(m, Mux(self.usable, self.number, Cat(clearing[:-1], 1)), name="mark")
        laps.write_if(
            m, delayed(m, self.write[-1] | ~self.usable, name="marking"), mark[:-1], mark[-1]
        )
        m.d.comb += laps.read.addr.eq(self.oldest)

        # `found` and `valid` follow the two cycles of the block RAM's read.
        pop = self.digests.valid & self.digests.ready
        cleared = delayed(m, self.usable, name="cleared", reset=True)
        found = Signal()
        m.d.sync += [
            found.eq(cleared & (laps.read.data == self.oldest[-1]) & ~pop),
            self.digests.valid.eq(found & ~pop),
        ]
        with m.If(pop):
            m.d.sync += self.oldest.eq(self.oldest + 1)
        return m
