"""Pipeline registers, shift registers and named wires."""

from collections.abc import Container

from amaranth import Module, Signal, Value
from amaranth.hdl import ValueLike
from amaranth.lib.data import View


def delayed(
    m: Module, value: ValueLike, cycles: int = 1, *, name: str, reset: bool = False
) -> Signal:
    """`value`, `cycles` later. Only control needs a `reset`; on data it would cost routing."""
    for cycle in range(cycles):
        shape = value.shape() if hasattr(value, "shape") else Value.cast(value).shape()
        register = Signal(shape, name=f"{name}_{cycle}", reset_less=not reset)
        m.d.sync += register.eq(value)
        value = register
    return value


def delayed_fields(m: Module, view: View, cycles: int, *, name: str, reset: Container[str]) -> View:
    """A struct, `cycles` later, of which only the fields in `reset` have one."""
    later = Signal(view.shape(), name=name)
    for field in view.shape().members:
        late = delayed(m, view[field], cycles, name=f"{name}_{field}", reset=field in reset)
        m.d.comb += later[field].eq(late)
    return later


def named(m: Module, value: ValueLike, name: str) -> Signal:
    """`value` as a wire. Amaranth would build an expression again wherever it is used."""
    wire = Signal(value.shape(), name=name)
    m.d.comb += wire.eq(value)
    return wire


def shift_register(m: Module, entering: Value, words: int, name: str) -> list[Signal]:
    """The newest word is first. It shifts under the condition in which this is called."""
    stages = [Signal(len(entering), name=f"{name}_{i}", reset_less=True) for i in range(words)]
    m.d.sync += [stage.eq(word) for stage, word in zip(stages, [entering, *stages], strict=False)]
    return stages
