"""The crossing from a bus's own clock to the core's."""

from amaranth import Cat, Module, Mux, ResetSignal, Signal
from amaranth.lib import cdc, wiring
from amaranth.lib.wiring import In, Out

from ..parts.registers import delayed, named
from .registers import axi_lite

#: The bus's clock domain. The core is in `sync`.
BUS_DOMAIN = "bus"


class Crossing(wiring.Component):
    """An AXI4-Lite bridge between unrelated clocks, for one access at a time.

    Each side holds its data still and toggles a bit, which the other side synchronizes. Only the
    registers named `to_core_*` and `to_bus_*` reach the other clock; the exported constraints find
    them by those names.

    The bus's reset, however short, also resets the core. The core's reset leaves the bus alone:
    an access waits until that reset has ended, so none is lost and each gets its answer.

    Parameters
    ----------
    address_bits : Width of a byte address.
    for_processor : Whether the core has an interrupt and no streams. A write is then answered
        while it still crosses. A stream could overtake such a write, and use the old key.

    Members
    -------
    bus : Out(axi_lite(address_bits)), in `BUS_DOMAIN`.
    onward : In(axi_lite(address_bits)), in `sync`. It must take address and data together.
    core_reset : Out(1), in `sync`. High after a reset of either domain.
    core_irq, bus_irq : In(1) and Out(1), each in its domain. Only `for_processor`.
    """

    def __init__(self, address_bits: int, *, for_processor: bool) -> None:
        lite = axi_lite(address_bits)
        members = {"bus": Out(lite), "onward": In(lite), "core_reset": Out(1)}
        super().__init__(
            members | ({"core_irq": In(1), "bus_irq": Out(1)} if for_processor else {})
        )
        self._for_processor = for_processor
        self._asked = Signal(name="to_core_asked")
        self._is_write = Signal(name="to_core_is_write")
        self._word = Signal(address_bits - 2, name="to_core_word", reset_less=True)
        self._data = Signal(32, name="to_core_data", reset_less=True)
        self._strobes = Signal(4, name="to_core_strobes", reset_less=True)
        self._answered = Signal(name="to_bus_answered", reset_less=True)
        self._answer = Signal(32, name="to_bus_answer", reset_less=True)
        #: In `sync`, high after the bus's reset. In the bus's domain, high until that has arrived.
        self._clearing = Signal(name="clearing")
        self._waking = Signal(name="waking")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._resets(m)
        self._bus_side(m)
        self._core_side(m)
        if self._for_processor:
            irq = Signal()
            leaving = delayed(
                m, self.core_irq & ~self._clearing & ~self.core_reset, name="to_bus_irq"
            )
            m.submodules.irq_sync = cdc.FFSynchronizer(leaving, irq, o_domain=BUS_DOMAIN)
            m.d[BUS_DOMAIN] += self.bus_irq.eq(irq & ~self._waking)
        return m

    def _resets(self, m: Module) -> None:
        # The register keeps glitches from the asynchronous set, which catches any short reset.
        bus_reset = Signal(name="to_core_reset", reset_less=True)
        m.d[BUS_DOMAIN] += bus_reset.eq(ResetSignal(BUS_DOMAIN))
        stretched = Signal(name="to_bus_stretched")
        m.submodules.to_bus_stretch = cdc.AsyncFFSynchronizer(bus_reset, stretched, stages=4)
        m.submodules.clearing_sync = cdc.FFSynchronizer(stretched, self._clearing)
        m.submodules.waking_sync = cdc.FFSynchronizer(
            stretched, self._waking, o_domain=BUS_DOMAIN, init=1, reset_less=False
        )
        # The core's own reset lasts until one that began with it on the bus can have arrived.
        recent = delayed(m, ResetSignal(), name="recent")
        resets = Cat(ResetSignal(), recent, delayed(m, recent, name="earlier"), self._clearing)
        m.d.comb += self.core_reset.eq(delayed(m, resets.any(), name="either_reset"))

    def _bus_side(self, m: Module) -> None:
        bus, clocked = self.bus, m.d[BUS_DOMAIN]
        answered = Signal()
        m.submodules.answered_sync = cdc.FFSynchronizer(
            self._answered, answered, o_domain=BUS_DOMAIN
        )
        crossing = self._asked != answered
        unaccepted = Signal()
        answering = Cat(unaccepted, bus.awready, bus.arready, bus.bvalid, bus.rvalid).any()
        # Where a read and a write both wait, they take turns.
        writes = named(m, bus.awvalid & bus.wvalid & ~(bus.arvalid & self._is_write), "writes")
        with m.If(~self._waking & ~crossing & ~answering & (writes | bus.arvalid)):
            clocked += [
                self._asked.eq(~self._asked),
                self._is_write.eq(writes),
                self._word.eq(Mux(writes, bus.awaddr[2:], bus.araddr[2:])),
                self._data.eq(bus.wdata),
                self._strobes.eq(bus.wstrb),
                unaccepted.eq(1),
            ]
        is_posted = self._is_write & self._for_processor
        accept = named(m, unaccepted & (~crossing | is_posted), "accept")
        with m.If(accept):
            clocked += unaccepted.eq(0)
        with m.If(accept & ~self._is_write):
            clocked += bus.rdata.eq(self._answer)
        clocked += [
            bus.awready.eq(accept & self._is_write),
            bus.arready.eq(accept & ~self._is_write),
            bus.bvalid.eq(bus.awready | bus.bvalid & ~bus.bready),
            bus.rvalid.eq(bus.arready | bus.rvalid & ~bus.rready),
        ]
        m.d.comb += bus.wready.eq(bus.awready)

    def _core_side(self, m: Module) -> None:
        """No register here follows the core's reset, which would look like a toggle to the bus."""
        onward = self.onward
        asked = Signal()
        m.submodules.asked_sync = cdc.FFSynchronizer(self._asked, asked)
        pending = asked != self._answered
        m.d.comb += [
            onward.awvalid.eq(pending & self._is_write),
            onward.wvalid.eq(onward.awvalid),
            onward.arvalid.eq(pending & ~self._is_write),
            onward.awaddr[2:].eq(self._word),
            onward.araddr[2:].eq(self._word),
            onward.wdata.eq(self._data),
            onward.wstrb.eq(self._strobes),
            onward.bready.eq(1),
            onward.rready.eq(1),
        ]
        with m.If(self._clearing):
            m.d.sync += self._answered.eq(0)
        with m.Elif(onward.awready | onward.rvalid):
            m.d.sync += self._answered.eq(asked)
        with m.If(onward.rvalid):
            m.d.sync += self._answer.eq(onward.rdata)
