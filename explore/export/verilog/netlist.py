"""A design as a tree of blocks whose cells share one set of numbered nets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

#: Nets, the least significant first. The nets 0 and 1 are those constants.
Bits = tuple[int, ...]

#: Cells in which each output bit depends only on the same bit of `A`, `B` or `D`.
BITWISE = {"$and", "$or", "$xor", "$not", "$mux"}
FLIP_FLOPS = {"$dff", "$adff"}
#: Cells in which no output bit depends on a higher bit of `A` or `B`.
ARITHMETIC = {"$add", "$sub", "$mul", "$neg"}
PROCESS, MEMORY_READ, MEMORY_WRITE = "$process", "$memrd_v2", "$memwr_v2"


class Assign(NamedTuple):
    target: Bits
    value: Bits


class Case(NamedTuple):
    #: Strings of 0, 1 and -, the least significant bit first. The default case has none.
    patterns: tuple[str, ...]
    body: list[Statement]


class Switch(NamedTuple):
    """Runs the first case that matches."""

    value: Bits
    cases: list[Case]


Statement = Assign | Switch


@dataclass(eq=False)
class Cell:
    """One of Yosys's internal cells, a process, or an instance of a vendor's cell."""

    kind: str
    name: str
    #: Parameters and attributes are as RTLIL spells them.
    parameters: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, Bits] = field(default_factory=dict)
    outputs: dict[str, Bits] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)

    @property
    def output(self) -> Bits:
        return tuple(net for bits in self.outputs.values() for net in bits)

    @property
    def is_vendors(self) -> bool:
        return not self.kind.startswith("$")

    def flag(self, parameter: str) -> bool:
        return self.parameters.get(parameter) == "1"

    def operand(self, port: str, width: int) -> Bits:
        """An input, cut or extended to `width` as the cell's signedness asks."""
        return resized(self.inputs[port], width, signed=self.flag(f"{port}_SIGNED"))


class Signal(NamedTuple):
    """A name that the source gives to some nets. The same nets may have many."""

    name: str
    bits: Bits
    attributes: dict[str, str]
    #: "input" or "output", if RTLIL has it as a port.
    direction: str | None


class Memory(NamedTuple):
    name: str
    width: int
    depth: int
    attributes: dict[str, str]
    contents: Bits


@dataclass(eq=False)
class Block:
    """One instance in the hierarchy."""

    name: str
    signals: list[Signal]
    cells: list[Cell]
    memories: list[Memory]
    children: list[Block]

    def walk(self) -> Iterator[Block]:
        """The blocks below this one and then itself, each after its children."""
        for child in self.children:
            yield from child.walk()
        yield self


def resized(bits: Bits, width: int, *, signed: bool = False) -> Bits:
    return bits[:width] + (bits[-1] if signed and bits else 0,) * (width - len(bits))


def is_constant(bits: Bits) -> bool:
    return all(net < 2 for net in bits)


def value_of(constant: Bits) -> int:
    return sum(bit << index for index, bit in enumerate(constant))


def constant_bits(text: str) -> Bits:
    """The bits of a constant such as `4'0101`."""
    width, digits = text.split("'")
    return tuple(int(digit == "1") for digit in reversed(digits))[: int(width)]
