"""A Wishbone port for a core's registers."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .registers import axi_lite


def wishbone(address_bits: int) -> wiring.Signature:
    """A Wishbone B4 classic slave with 32 data bits. `adr` counts words, not bytes."""
    inputs = {"cyc": 1, "stb": 1, "we": 1, "adr": address_bits - 2, "sel": 4, "dat_w": 32}
    members = {name: In(bits) for name, bits in inputs.items()}
    return wiring.Signature(members | {"dat_r": Out(32), "ack": Out(1)})


class WishboneBridge(wiring.Component):
    """An adapter that holds each Wishbone access and makes it on AXI4-Lite.

    In front of `Registers`, a write takes four cycles and a read five. An access that the master
    abandons is still made whole, and its `ack` is withheld.

    Parameters
    ----------
    address_bits : Width of a byte address.

    Members
    -------
    bus : Out(wishbone(address_bits)).
    onward : In(axi_lite(address_bits)). It must take a write's address and data together.
    """

    def __init__(self, address_bits: int) -> None:
        super().__init__({"bus": Out(wishbone(address_bits)), "onward": In(axi_lite(address_bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, onward = self.bus, self.onward
        word = Signal.like(bus.adr, name="word", reset_less=True)
        data = Signal(32, reset_less=True)
        strobes = Signal(4, reset_less=True)
        busy = Signal()
        abandoned = Signal()
        asking, finished = bus.cyc & bus.stb, onward.awready | onward.rvalid

        with m.If(~busy):
            m.d.sync += [word.eq(bus.adr), data.eq(bus.dat_w), strobes.eq(bus.sel)]
            m.d.sync += [
                busy.eq(asking),
                abandoned.eq(0),
                onward.awvalid.eq(asking & bus.we),
                onward.arvalid.eq(asking & ~bus.we),
            ]
        with m.Else():
            m.d.sync += [
                busy.eq(~finished),
                abandoned.eq(abandoned | ~asking),
                onward.awvalid.eq(onward.awvalid & ~onward.awready),
                onward.arvalid.eq(onward.arvalid & ~onward.arready),
            ]
        m.d.comb += [
            onward.awaddr[2:].eq(word),
            onward.araddr[2:].eq(word),
            onward.wdata.eq(data),
            onward.wstrb.eq(strobes),
            onward.wvalid.eq(onward.awvalid),
            onward.bready.eq(1),
            onward.rready.eq(1),
            bus.dat_r.eq(onward.rdata),
            bus.ack.eq(finished & asking & ~abandoned),
        ]
        return m
