"""A comparison of two words that is cut by a register."""

from amaranth import Cat, Module, Value

from .registers import delayed


def differed(m: Module, first: Value, second: Value, *, group_bits: int, name: str) -> Value:
    """`first != second`, a cycle later. Only `group_bits` are compared before the register."""
    groups = (slice(low, low + group_bits) for low in range(0, len(first), group_bits))
    return delayed(m, Cat(first[group] != second[group] for group in groups), name=name).any()
