"""A core's AXI4-Lite registers."""

from functools import reduce
from operator import or_

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..parts.arguments import require_range
from ..parts.registers import delayed
from . import register_map as offsets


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
    """A core's soft reset, digest count, last digest and status, at the offsets of `register_map`.

    An access is accepted in its third cycle and answered in its fourth, so that no path is long.

    Parameters
    ----------
    digest_bits : 32 to 512, in whole words.
    address_bits : 6 to 32.

    Members
    -------
    bus : Out(axi_lite(address_bits)). Unused addresses read as zero.
    write : Out(write_port(address_bits)). Every write, for a `KeyStore`.
    soft_reset, clear : Out(1). The soft reset bit, and a pulse whenever 1 is written to it.
    digest, delivered : In. A digest, and whether it leaves the core now. It can be read two cycles
        later; reading its first word latches the rest.
    error, needs_key : In(1). The status bits.
    """

    def __init__(self, *, digest_bits: int, address_bits: int) -> None:
        if digest_bits not in range(32, 513, 32):
            raise ValueError(f"digest_bits must be 32, 64 and so on up to 512, not {digest_bits!r}")
        require_range(6, 32, address_bits=address_bits)
        super().__init__(
            {
                "bus": Out(axi_lite(address_bits)),
                "write": Out(write_port(address_bits)),
                "soft_reset": Out(1),
                "clear": Out(1),
                "delivered": In(1),
                "digest": In(digest_bits),
                "error": In(1),
                "needs_key": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._writes(m)
        self._reads(m)
        return m

    def _writes(self, m: Module) -> None:
        bus = self.bus
        request = _handshake(
            m, "write", bus.awvalid & bus.wvalid, bus.awready, bus.bvalid, bus.bready
        )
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
        count = Signal(32)
        mirror = Signal.like(self.digest)
        digest = delayed(m, self.digest, name="digest")
        with m.If(delayed(m, self.delivered, name="delivered", reset=True)):
            m.d.sync += [count.eq(count + 1), mirror.eq(digest)]

        first, *rest = offsets.digest_offsets(len(mirror))
        latched = {offset: Signal(32, name=f"latched_{offset:02x}") for offset in rest}
        readable = {
            offsets.SOFT_RESET: self.soft_reset,
            offsets.COUNT: count,
            offsets.STATUS: Cat(self.error, self.needs_key),
            first: mirror[:32],
        } | latched
        request = _handshake(m, "read", bus.arvalid, bus.arready, bus.rvalid, bus.rready)
        selected = {
            offset: delayed(
                m, request & _decoded(m, bus.araddr, offset), name=f"read_{offset:02x}", reset=True
            )
            for offset in readable
        }
        with m.If(bus.arready):
            values = (Mux(selected[offset], value, 0) for offset, value in readable.items())
            m.d.sync += bus.rdata.eq(reduce(or_, values))
        with m.If(selected[first]):
            m.d.sync += Cat(latched.values()).eq(mirror[32:])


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
