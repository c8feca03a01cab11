"""Registers and adders of one word."""

from amaranth import Module, Signal, Value

from ..parts.adder import XorAdder
from ..parts.sha2 import WORD_BITS


def register(name: str) -> Signal:
    return Signal(WORD_BITS, name=name, reset_less=True)


def added(m: Module, name: str, *, tuned: bool, **operands: Value) -> Value:
    """The sum of an `XorAdder` that has the given inputs."""
    m.submodules[name] = adder = XorAdder(
        WORD_BITS, tuned=tuned, xor="c" in operands, gated="enable" in operands
    )
    m.d.comb += [getattr(adder, port).eq(value) for port, value in operands.items()]
    return adder.sum
