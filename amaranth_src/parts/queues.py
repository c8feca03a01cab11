"""Queues whose writers learn some cycles ahead that they must stop, so that no path is long."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.hdl import ShapeLike, ValueLike
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from .ram import BlockRam, LutRam
from .registers import delayed, named


class Queue(wiring.Component):
    """The writing side that all of these queues have.

    Members
    -------
    write, entry : In(1) and In(shape). A write is never refused.
    room : Out(1). While it is high, the queue's margin of further writes will fit.
    """

    def __init__(self, shape: ShapeLike, **members: wiring.Member) -> None:
        super().__init__({"write": In(1), "entry": In(shape), "room": Out(1)} | members)

    def write_if(self, m: Module, enable: Value, entry: ValueLike) -> None:
        """Drives the writing side from the module `m`."""
        m.d.comb += [self.write.eq(enable), self.entry.eq(entry)]

    def _store(self, m: Module, ram: BlockRam | LutRam, write: Value, entry: ValueLike) -> None:
        tail = Signal.like(ram.write.addr)
        ram.write_if(m, write, tail, Value.cast(entry))
        with m.If(write):
            m.d.sync += tail.eq(tail + 1)


class ShortQueue(Queue):
    """A `Queue` of 16 places in LUT RAM, with a margin of 8.

    Members
    -------
    entries : Out(stream.Signature(shape)). From registers, two cycles after the write at best.
    """

    def __init__(self, shape: ShapeLike) -> None:
        super().__init__(shape, entries=Out(stream.Signature(shape)))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = ram = LutRam(len(Value.cast(self.entry)), 4)
        self._store(m, ram, self.write, self.entry)

        # With a bit for each place, neither end of the queue needs a comparison. A read clears
        # its bit a cycle late, which keeps the reader's `ready` away from all the bits.
        filled = Signal(16)
        was_read = Signal()
        has_entry = Mux(was_read, filled[1], filled[0])
        m.d.comb += self.room.eq(~filled[8])
        is_free = ~self.entries.valid | self.entries.ready
        read = named(m, has_entry & is_free, "read")
        m.d.sync += was_read.eq(read)
        with m.If(self.write != was_read):
            m.d.sync += filled.eq(Mux(self.write, Cat(1, filled), filled[1:]))

        head = Signal(4)
        offered = Signal.like(self.entry, reset_less=True)
        m.d.comb += [ram.read.addr.eq(head), self.entries.payload.eq(offered)]
        with m.If(is_free):
            m.d.sync += self.entries.valid.eq(has_entry)
        with m.If(read):
            m.d.sync += [offered.eq(ram.read.data), head.eq(head + 1)]
        return m


class BlockQueue(Queue):
    """A `Queue` in block RAM, whose reader asks for each entry and gets it `LATENCY` cycles later.

    Parameters
    ----------
    address_bits : For `2 ** address_bits` places.
    margin : A power of two from 8, and less than the places. Four are for the queue's own delay.

    Members
    -------
    available, take : Out(1) and In(1). Take only what is available, at most once in each cycle.
    taken : Out(shape).
    """

    LATENCY = BlockRam.LATENCY + 2

    def __init__(self, shape: ShapeLike, *, address_bits: int, margin: int) -> None:
        if margin.bit_count() != 1 or not 8 <= margin < 2**address_bits:
            raise ValueError(
                f"margin must be a power of two from 8 to half the places, not {margin!r}"
            )
        self._address_bits, self._margin_bits = address_bits, margin.bit_length() - 1
        super().__init__(shape, available=Out(1), take=In(1), taken=Out(shape))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = ram = BlockRam(len(Value.cast(self.entry)), self._address_bits)
        writing = delayed(m, self.write, name="writing", reset=True)
        self._store(m, ram, writing, delayed(m, self.entry, name="entry"))

        head = Signal(self._address_bits)
        with m.If(delayed(m, self.take, name="taking", reset=True)):
            m.d.sync += head.eq(head + 1)
        m.d.comb += [
            ram.read.addr.eq(head),
            self.taken.eq(delayed(m, ram.read.data, name="taken")),
        ]

        # This counts the entries less one, so that its sign says whether there is any.
        level = Signal(self._address_bits + 1, init=2 ** (self._address_bits + 1) - 1)
        written = delayed(m, writing, name="written", reset=True)
        step = Cat(written ^ self.take, self.take & ~written).as_signed()
        m.d.sync += [
            level.eq(level + step),
            self.room.eq(level[-1] | ~level[self._margin_bits : -1].all()),
        ]
        m.d.comb += self.available.eq(~level[-1])
        return m


class LongQueue(Queue):
    """A `BlockQueue` that is read ahead, so that it gives a stream of one entry in each cycle.

    Members
    -------
    entries : Out(stream.Signature(shape)). Up to 17 entries wait here, beyond the places.
    """

    def __init__(self, shape: ShapeLike, *, address_bits: int, margin: int) -> None:
        self._stored = BlockQueue(shape, address_bits=address_bits, margin=margin)
        self._ahead = ShortQueue(shape)
        super().__init__(shape, entries=Out(stream.Signature(shape)))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.stored = stored = self._stored
        m.submodules.ahead = ahead = self._ahead
        stored.write_if(m, self.write, self.entry)
        m.d.comb += [self.room.eq(stored.room), stored.take.eq(stored.available & ahead.room)]
        arrives = delayed(m, stored.take, stored.LATENCY, name="arrives", reset=True)
        ahead.write_if(m, arrives, stored.taken)
        wiring.connect(m, ahead.entries, wiring.flipped(self.entries))
        return m
