"""The registers that watch a datapath: counters of its events, and a mirror of its last digest."""

from collections.abc import Mapping

from amaranth import Cat, Module, Signal, Value

from ..parts.registers import delayed
from .registers import Registers


def count(m: Module, registers: Registers, events: Mapping[str, Value]) -> dict[str, Signal]:
    """Drives each register that `counts` one of the `events`. Gives the events a cycle later."""
    happened = {name: delayed(m, event, name=name, reset=True) for name, event in events.items()}
    for register in registers.description:
        if register.counts:
            total = Signal(32, name=register.member)
            with m.If(happened[register.counts]):
                m.d.sync += total.eq(total + 1)
            m.d.comb += getattr(registers.values, register.member).eq(total)
    return happened


def mirror_digest(m: Module, registers: Registers, digest: Value, delivered: Value) -> None:
    """Drives the digest's registers. Reading the first word latches the rest, so that all match."""
    mirror = Signal.like(digest, name="mirror")
    with m.If(delivered):
        m.d.sync += mirror.eq(digest)
    latched = [Signal(32, name=f"latched_{word}") for word in range(1, len(digest) // 32)]
    with m.If(registers.reading.digest0):
        m.d.sync += Cat(latched).eq(mirror[32:])
    for word, value in enumerate([mirror[:32], *latched]):
        m.d.comb += getattr(registers.values, f"digest{word}").eq(value)
