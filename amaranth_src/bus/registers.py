"""A core's AXI4-Lite registers."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..parts.arguments import require_range
from ..parts.registers import delayed
from . import register_map as offsets
from .register_map import Register


def axi_lite(address_bits: int) -> wiring.Signature:
    """An AXI4-Lite subordinate with 32 data bits."""
    channels = (
        {"awaddr": In(address_bits), "awvalid": In(1), "awready": Out(1)},
        {"wdata": In(32), "wstrb": In(4), "wvalid": In(1), "wready": Out(1)},
        {"bresp": Out(2), "bvalid": Out(1), "bready": In(1)},
        {"araddr": In(address_bits), "arvalid": In(1), "arready": Out(1)},
        {"rdata": Out(32), "rresp": Out(2), "rvalid": Out(1), "rready": In(1)},
    )
    return wiring.Signature(reduce(or_, channels))


def write_port(address_bits: int) -> wiring.Signature:
    """A register write, which lasts three cycles: the second `decoding`, the third `accepting`."""
    widths = {"address": address_bits, "data": 32, "strobes": 4, "decoding": 1, "accepting": 1}
    return wiring.Signature({name: Out(width) for name, width in widths.items()})


class Registers(wiring.Component):
    """The decoder of a core's registers, and its soft reset.

    An access is accepted in its third cycle and answered in its fourth, so that no path is long.

    Parameters
    ----------
    description : The registers, each at a word of its own.
    address_bits : 6 to 32.

    Members
    -------
    bus : Out(axi_lite(address_bits)). Unused addresses read as zero.
    write : Out(write_port(address_bits)). Every write, for the parts that hold what is written.
    hold : In(1). Keeps a write from beginning.
    soft_reset, clear : Out(1). The soft reset bit, and a pulse whenever 1 is written to it.
    values : In, 32 bits for each other register that can be read, by its `member`.
    reading : Out, 1 bit for each of those. High in the cycle in which a read takes the value.
    """

    def __init__(self, description: Sequence[Register], *, address_bits: int) -> None:
        require_range(6, 32, address_bits=address_bits)
        words = {r.offset // 4 for r in description if r.offset < 1 << address_bits}
        if len(words) < len(description):
            raise ValueError("description must give each register its own word within address_bits")
        self.description = description
        self._readable = [register for register in description if "read" in register.access]
        names = [r.member for r in self._readable if r.offset != offsets.SOFT_RESET]
        super().__init__(
            {
                "bus": Out(axi_lite(address_bits)),
                "write": Out(write_port(address_bits)),
                "hold": In(1),
                "soft_reset": Out(1),
                "clear": Out(1),
                "values": In(wiring.Signature({name: Out(32) for name in names})),
                "reading": Out(wiring.Signature({name: Out(1) for name in names})),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._writes(m)
        self._reads(m)
        return m

    def _writes(self, m: Module) -> None:
        bus = self.bus
        offered = bus.awvalid & bus.wvalid & ~self.hold
        request = _handshake(m, "write", offered, bus.awready, bus.bvalid, bus.bready)
        m.d.comb += [
            bus.wready.eq(bus.awready),
            self.write.address.eq(bus.awaddr),
            self.write.data.eq(bus.wdata),
            self.write.strobes.eq(bus.wstrb),
            self.write.decoding.eq(request),
            self.write.accepting.eq(bus.awready),
        ]
        selected = request & _decoded(m, bus.awaddr, offsets.SOFT_RESET) & bus.wstrb[0]
        with m.If(delayed(m, selected, name="write_soft_reset", reset=True)):
            m.d.sync += self.soft_reset.eq(bus.wdata[0])
            m.d.comb += self.clear.eq(bus.wdata[0])

    def _reads(self, m: Module) -> None:
        bus = self.bus
        request = _handshake(m, "read", bus.arvalid, bus.arready, bus.rvalid, bus.rready)
        answers = []
        for register in self._readable:
            selected = request & _decoded(m, bus.araddr, register.offset)
            selected = delayed(m, selected, name=f"read_{register.member}", reset=True)
            if register.offset == offsets.SOFT_RESET:
                value = self.soft_reset
            else:
                value = getattr(self.values, register.member)
                m.d.comb += getattr(self.reading, register.member).eq(selected)
            answers.append(Mux(selected, value, 0))
        with m.If(bus.arready):
            m.d.sync += bus.rdata.eq(reduce(or_, answers))


def _handshake(
    m: Module, name: str, valid: Value, ready: Signal, answering: Signal, answered: Value
) -> Signal:
    """Drives one direction's ready and response. Gives a signal for the cycle before `ready`."""
    request = Signal(name=f"{name}_request")
    busy = Signal(name=f"{name}_busy")
    m.d.sync += [
        request.eq(valid & ~busy),
        busy.eq(Mux(busy, ~(answering & answered), valid)),
        ready.eq(request),
        answering.eq(ready | answering & ~answered),
    ]
    return request


def _decoded(m: Module, address: Signal, offset: int) -> Signal:
    return delayed(m, address[2:] == offset // 4, name=f"at_{offset:02x}")
