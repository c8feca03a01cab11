"""A core's AXI4-Lite registers."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..parts.registers import delayed
from . import register_map as offsets


def axi_lite(address_bits: int) -> wiring.Signature:
    return wiring.Signature(
        {
            "awaddr": In(address_bits),
            "awvalid": In(1),
            "awready": Out(1),
            "wdata": In(32),
            "wstrb": In(4),
            "wvalid": In(1),
            "wready": Out(1),
            "bresp": Out(2),
            "bvalid": Out(1),
            "bready": In(1),
            "araddr": In(address_bits),
            "arvalid": In(1),
            "arready": Out(1),
            "rdata": Out(32),
            "rresp": Out(2),
            "rvalid": Out(1),
            "rready": In(1),
        }
    )


class Registers(wiring.Component):
    """The key, soft reset, digest count, last digest and status.

    The key cannot be read. Writing its last word commits all of it, from the cycle after that
    write's handshake. `digest` is mirrored when it is `leaving`, and reading the mirror's first
    word latches the rest. Other addresses read as zero and ignore writes.
    """

    def __init__(self, *, key_bits: int, digest_bits: int, address_bits: int) -> None:
        self._key_bits = key_bits
        super().__init__(
            {
                "bus": Out(axi_lite(address_bits)),
                "soft_reset": Out(1),
                "leaving": In(1),
                "digest": In(digest_bits),
                "error": In(1),
            }
            | ({"key": Out(key_bits)} if key_bits else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        self._writes(m)
        self._reads(m)
        return m

    def _writes(self, m: Module) -> None:
        bus = self.bus
        request = _handshake(m, bus.awvalid & bus.wvalid, bus.awready, bus.bvalid, bus.bready)
        m.d.comb += bus.wready.eq(bus.awready)
        lanes = delayed(m, bus.wstrb, name="lanes")

        def strobes(offset: int) -> Any:
            selected = request & _decoded(m, bus.awaddr, offset)
            return delayed(m, selected.replicate(4) & lanes, name=f"write_{offset:02x}", reset=True)

        def store(register: Any, enables: Any) -> None:
            for lane, enable in enumerate(enables):
                with m.If(enable):
                    m.d.sync += register.word_select(lane, 8).eq(bus.wdata.word_select(lane, 8))

        with m.If(strobes(offsets.SOFT_RESET)[0]):
            m.d.sync += self.soft_reset.eq(bus.wdata[0])
        if self._key_bits:
            staged = Signal(self._key_bits - 32)
            for index in range(len(staged) // 32):
                store(staged.word_select(index, 32), strobes(offsets.KEY + 4 * index))
            last = offsets.KEY + len(staged) // 8
            store(self.key[-32:], strobes(last))
            commit = request & _decoded(m, bus.awaddr, last) & lanes.any()
            with m.If(delayed(m, commit, name="commit", reset=True)):
                m.d.sync += self.key[:-32].eq(staged)

    def _reads(self, m: Module) -> None:
        bus = self.bus
        count = Signal(32)
        mirror = Signal.like(self.digest)
        digest = delayed(m, self.digest, name="digest")
        with m.If(delayed(m, self.leaving, name="left", reset=True)):
            m.d.sync += [count.eq(count + 1), mirror.eq(digest)]

        first, *rest = offsets.digest_offsets(len(mirror))
        latched = {offset: Signal(32, name=f"latched_{offset:02x}") for offset in rest}
        readable = {
            offsets.SOFT_RESET: self.soft_reset,
            offsets.COUNT: count,
            offsets.STATUS: self.error,
            first: mirror[:32],
        } | latched
        request = _handshake(m, bus.arvalid, bus.arready, bus.rvalid, bus.rready)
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


def _handshake(m: Module, valid: Any, ready: Signal, answering: Signal, answered: Any) -> Signal:
    """Take a request in three cycles, so that no path is long: see it, decode it, accept it.

    Gives the signal of the middle cycle.
    """
    request = Signal()
    busy = Signal()
    m.d.sync += [
        request.eq(valid & ~busy),
        busy.eq(Mux(busy, ~(answering & answered), valid)),
        ready.eq(request),
        answering.eq(ready | answering & ~answered),
    ]
    return request


def _decoded(m: Module, address: Signal, offset: int) -> Any:
    return delayed(m, address[2:] == offset // 4, name=f"at_{offset:02x}")
