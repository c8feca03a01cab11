"""A core's bus port, and the bridges between it and the registers."""

from collections.abc import Callable
from typing import NamedTuple

from amaranth import DomainRenamer, Module, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from ..algorithm import VariantLike
from ..ports import has_streams
from .crossing import BUS_DOMAIN, Crossing
from .register_map import address_bits
from .registers import Registers, axi_lite
from .wishbone import WishboneBridge, wishbone


class Bus(NamedTuple):
    title: str
    #: What the names of its ports begin with.
    prefix: str
    #: Both take the width of a byte address. The registers themselves speak AXI4-Lite.
    signature: Callable[[int], wiring.Signature]
    bridge: Callable[[int], wiring.Component] | None = None


#: By the value of the axis.
BUSES = {
    "axi": Bus("AXI4-Lite", "s_axi_", axi_lite),
    "wishbone": Bus("Wishbone", "wb_", wishbone, WishboneBridge),
}


def bus_members(variant: VariantLike) -> dict[str, wiring.Member]:
    """The bus's ports, by their flat names."""
    bus = BUSES[variant.bus]
    members = bus.signature(address_bits(variant.traits)).members
    return {bus.prefix + name: member for name, member in members.items()}


def other_domains(variant: VariantLike) -> tuple[str, ...]:
    """The clock domains beside `sync`."""
    return (BUS_DOMAIN,) if variant.clocks == 2 else ()


def connect_bus(
    m: Module, variant: VariantLike, core: wiring.Component, registers: Registers, irq: Value | None
) -> Value | None:
    """Joins the `core`'s bus ports to its registers, and its `irq` port, if any, to `irq`.

    Gives the reset that a bus with a clock of its own adds to the core's.
    """
    bus, bits = BUSES[variant.bus], address_bits(variant.traits)
    target, domain, reset = registers.bus, "sync", None
    if other_domains(variant):
        m.submodules.crossing = crossing = Crossing(bits, for_processor=not has_streams(variant))
        wiring.connect(m, crossing.onward, target)
        target, domain, reset = crossing.bus, BUS_DOMAIN, crossing.core_reset
        if irq is not None:
            m.d.comb += crossing.core_irq.eq(irq)
            irq = crossing.bus_irq
    if bus.bridge:
        m.submodules.bridge = bridge = DomainRenamer(domain)(bus.bridge(bits))
        wiring.connect(m, bridge.onward, target)
        target = bridge.bus
    for name, member in target.signature.members.items():
        inner, outer = getattr(target, name), getattr(core, bus.prefix + name)
        m.d.comb += inner.eq(outer) if member.flow == In else outer.eq(inner)
    if irq is not None:
        m.d.comb += core.irq.eq(irq)
    return reset
