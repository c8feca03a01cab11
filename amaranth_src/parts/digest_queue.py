"""An output queue that gives back-pressure to a datapath that cannot stop."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .arguments import require_range
from .ram import LutRam
from .registers import delayed

#: Reservations that can still be made after the one that uses up `room`.
LATE_RESERVATIONS = 2


class DigestQueue(wiring.Component):
    """A queue whose places are reserved in advance, so that a write never has to wait.

    Parameters
    ----------
    in_flight : Reservations that can be open without `room` falling, 1 or more.
    parts : Pieces in which a digest arrives, 1 or 2.

    Members
    -------
    reserve, room : In(1) and Out(1). Pulse `reserve`, only with `room`, for each digest to come.
    arrival, write : In(layout) and In(parts). Each bit stores one piece; the last has the id.
    digests : Out, a stream of `layout`. A digest is offered in the cycle after its last piece.
    """

    def __init__(self, layout: data.StructLayout, *, in_flight: int, parts: int = 1) -> None:
        require_range(1, in_flight=in_flight)
        require_range(1, 2, parts=parts)
        self._address_bits = _address_bits(in_flight)
        super().__init__(
            {
                "reserve": In(1),
                "room": Out(1),
                "write": In(parts),
                "arrival": In(layout),
                "digests": Out(stream.Signature(layout)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        places = 2**self._address_bits
        pop = Signal()
        m.d.comb += pop.eq(self.digests.valid & self.digests.ready)

        head = Signal(self._address_bits)
        with m.If(pop):
            m.d.sync += head.eq(_successor(head))
        columns = []
        for part, value in enumerate(digest_parts(self.arrival, len(self.write))):
            m.submodules[f"part_{part}"] = ram = LutRam(len(value), self._address_bits)
            tail = Signal.like(head, name=f"tail_{part}")
            with m.If(self.write[part]):
                m.d.sync += tail.eq(_successor(tail))
            ram.write_if(m, self.write[part], tail, value)
            m.d.comb += ram.read.addr.eq(head)
            columns.append(ram.read.data)
        m.d.comb += self.digests.payload.eq(Cat(columns))

        push = self.write[-1]
        stored = Signal(range(places + 1))
        m.d.sync += self.digests.valid.eq(push | stored[1:].any() | (stored[0] & ~pop))
        _count(m, stored, up=push, down=pop)

        reserved = Signal(range(places + 1))
        _count(
            m,
            reserved,
            up=delayed(m, self.reserve, name="reserved", reset=True),
            down=delayed(m, pop, name="popped", reset=True),
        )
        m.d.sync += self.room.eq(~reserved.matches(*range(places - LATE_RESERVATIONS, places + 1)))
        return m


def digest_parts(digest: data.View, parts: int) -> list[Value]:
    """The pieces of a digest that are written at different times; the last has the id."""
    bits = len(digest.data) // parts
    flat = digest.as_value()
    return [flat[part * bits :][: bits if part < parts - 1 else None] for part in range(parts)]


def _address_bits(in_flight: int) -> int:
    return max(4, (in_flight + LATE_RESERVATIONS).bit_length())  # LUT RAM is 16 deep anyway


def _successor(count: Value) -> Value:
    # Spelt as gates: for a few bits they are smaller and faster than a carry chain.
    return count ^ Cat(count[:bit].all() for bit in range(len(count)))


def _count(m: Module, count: Signal, *, up: Value, down: Value) -> None:
    with m.If(up != down):
        m.d.sync += count.eq(Mux(up, _successor(count), ~_successor(~count)))
