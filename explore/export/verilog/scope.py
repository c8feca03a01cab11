"""The ports and wires of one module, chosen from the many names that its nets have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from .netlist import FLIP_FLOPS, MEMORY_READ, PROCESS, Bits, Block, Signal
from .sources import Source
from .text import Namespace, identifier
from .usage import Usage


class Rank(IntEnum):
    """Whose name it is. The lower makes the better name for a port."""

    DECLARED = 0
    LOCAL = 1
    CHILDS = 2
    #: A whole struct, where a field will not do, and a port that Amaranth had to invent.
    LAST_RESORT = 3


class Name(NamedTuple):
    text: str
    rank: Rank
    signal: Signal
    #: The direction that the component's signature gives it.
    direction: str | None = None

    @property
    def bits(self) -> Bits:
        return self.signal.bits


@dataclass(eq=False)
class Wire:
    """A declared vector. Its indices begin at `low`, so that they stay those of the source."""

    name: str
    bits: Bits
    low: int = 0
    origin: Name | None = None
    direction: str | None = None
    is_reg: bool = False
    attributes: dict[str, str] = field(default_factory=dict)
    #: The places in `bits` that some statement reads.
    read: set[int] = field(default_factory=set)

    def select(self, start: int, stop: int) -> str:
        if stop - start == len(self.bits):
            return self.name
        low, high = self.low + start, self.low + stop - 1
        return f"{self.name}[{high}:{low}]" if high > low else f"{self.name}[{low}]"


class Scope:
    """Each net's home, which is the wire that it is read from. An unnamed result has none yet."""

    def __init__(
        self, block: Block, source: Source, usage: Usage, children: list[Scope], *, is_top: bool
    ) -> None:
        self.block, self.source, self.usage, self.children = block, source, usage, children
        self.wires: list[Wire] = []
        self.homes: dict[int, tuple[Wire, int]] = {}
        #: The wire here that each output of a child drives.
        self.driven_by: dict[Wire, Wire] = {}
        # Linters take a wire with the name of its own module's instance to hide that instance.
        self.namespace = Namespace("unused", identifier(block.name))
        self.names = self._ranked_names()

        if is_top:
            for signal in block.signals:
                if signal.direction:
                    origin = next(name for name in self.names if name.signal is signal)
                    self.declare(signal.name, signal.bits, 0, origin).direction = signal.direction
        else:
            self._choose_ports("input", usage.inputs[block], usage.inputs[block])
            inside = usage.inside[block]
            self._choose_ports("output", usage.outputs[block], inside & usage.live)
        self.ports = self.wires[:] if is_top else sorted(self.wires, key=self._port_order)
        self._undriven = {p.bits: p for p in reversed(self.ports) if p.direction == "output"}
        for port in self.ports:
            if port.direction == "input":
                self.settle(port)
        self.instances = [self.namespace.claim(identifier(c.block.name)) for c in children]
        self._receive_outputs()
        self._name_results()

    def declare(self, wish: str, bits: Bits, low: int = 0, origin: Name | None = None) -> Wire:
        self.wires.append(wire := Wire(self.namespace.claim(wish), bits, low, origin))
        return wire

    def settle(self, wire: Wire) -> None:
        """Makes `wire` the home of those of its nets that have none."""
        for index, net in enumerate(wire.bits):
            if net > 1:
                self.homes.setdefault(net, (wire, index))

    def _ranked_names(self) -> list[Name]:
        signals = [signal for signal in self.block.signals if signal.bits]
        structs = {s.name[: end.start()] for s in signals for end in re.finditer(r"[.\[]", s.name)}
        # A child's port appears here under the same name, and perhaps so does a port of our own.
        childs = {
            (name.text, name.bits): identifier(child.block.name)
            for child in self.children
            for name in child.names
            if name.rank == Rank.DECLARED
        }
        remaining = Counter((identifier(signal.name), signal.bits) for signal in signals)
        clocking = Counter(text[-3:] for text, _ in remaining if _is_clocking(text))
        names = []
        for signal in signals:
            text, stem = identifier(signal.name), _stem(signal)
            remaining[key := (text, signal.bits)] -= 1
            if not stem or signal.name.startswith("port$"):
                names.append(Name("shared", Rank.LAST_RESORT, signal))
            elif signal.name in structs:
                names.append(Name(text, Rank.LAST_RESORT, signal))
            elif key in childs and not remaining[key]:
                names.append(Name(f"{childs[key]}_{text}", Rank.CHILDS, signal))
            elif port := self.source.ports.get(stem):
                text = identifier(port.name + signal.name.removeprefix(stem))
                names.append(Name(text, Rank.DECLARED, signal, port.direction))
            else:
                # A block with one clock needs no domain's name, and is then the same in any domain.
                is_plain = _is_clocking(text) and clocking[text[-3:]] == 1
                names.append(Name(text[-3:] if is_plain else text, Rank.LOCAL, signal))
        return names

    def _choose_ports(self, direction: str, needed: set[int], allowed: set[int]) -> None:
        """Covers the `needed` nets: with whole names where they fit, and then with parts."""
        missing = set(needed)

        def preference(name: Name) -> tuple[int, int]:
            rank = Rank.CHILDS if name.direction not in (None, direction) else name.rank
            return rank, -len(needed.intersection(name.bits))

        names = sorted(self.names, key=preference)
        fitting = [name for name in names if name.rank < Rank.LAST_RESORT]
        for candidates, split in ((fitting, _dense_span), (names, _runs)):
            for name in candidates:
                usable = missing if direction == "input" else allowed
                for start, stop in list(split(name.bits, usable)):
                    if missing.isdisjoint(bits := name.bits[start:stop]):
                        continue
                    kept = missing if direction == "input" else self.usage.inside[self.block]
                    bits = tuple(net if net in kept else 0 for net in bits)
                    self.declare(name.text, bits, start, name).direction = direction
                    missing.difference_update(bits)
        assert not missing

    def _port_order(self, port: Wire) -> tuple[int, ...]:
        """Clocks and resets, then the signature's ports in its order, then other inputs."""
        assert port.origin
        declared = list(self.source.ports)
        if port.origin.rank == Rank.DECLARED:
            return 1, declared.index(_stem(port.origin.signal)), self.names.index(port.origin)
        if _is_clocking(port.name):
            return 0, port.name.endswith("rst")
        return 2, port.direction == "output"

    def _wire_for(self, name: Name, start: int, stop: int) -> Wire:
        """A wire for this part of `name`. An output will do, unless that would lose the name."""
        port = self._undriven.get(bits := name.bits[start:stop])
        if port and (name.rank != Rank.LOCAL or name is port.origin):
            return self._undriven.pop(bits)
        return self.declare(name.text, bits, start, name)

    def _best_first(self) -> list[Name]:
        """The names for wires. A block's own name for some nets says more than a port's."""
        order = (Rank.LOCAL, Rank.DECLARED, Rank.CHILDS)
        names = (name for name in self.names if name.rank in order)
        return sorted(
            names, key=lambda n: (-len(n.bits), order.index(n.rank), _is_clocking(n.text))
        )

    def _receive_outputs(self) -> None:
        own = [name for name in self._best_first() if name.rank != Rank.CHILDS]
        by_bits = {name.bits: name for name in reversed(own)}
        for child, instance in zip(self.children, self.instances, strict=True):
            for port in child.ports:
                if port.direction != "output":
                    continue
                assert port.origin
                name = by_bits.get(port.origin.bits)
                if name and name.bits[port.low :][: len(port.bits)] == port.bits:
                    wire = self._wire_for(name, port.low, port.low + len(port.bits))
                elif port.bits in self._undriven:
                    wire = self._undriven.pop(port.bits)
                else:
                    wire = self.declare(f"{instance}_{port.name}", port.bits, port.low)
                self.driven_by[port] = wire
                # A port may have a bit that only fills a gap in it.
                for index, net in enumerate(port.bits):
                    if net in self.usage.outputs[child.block]:
                        self.homes.setdefault(net, (wire, index))

    def _name_results(self) -> None:
        """Names the cells' outputs: first by names for one cell's, then by names for several."""
        local = {net for cell in self.block.cells for net in cell.output}
        live = local & self.usage.live
        names = self._best_first()
        for fits in (self._is_one_result, self._is_continuous):
            for name in names:
                places = [
                    i for i, net in enumerate(name.bits) if net > 1 and net in self.usage.live
                ]
                if not places or name.bits[places[0]] not in live:
                    continue
                bits = name.bits[places[0] : places[-1] + 1]
                is_free = local.issuperset(bits) and self.homes.keys().isdisjoint(bits)
                if is_free and len(set(bits)) == len(bits) and fits(bits):
                    self.settle(self._wire_for(name, places[0], places[-1] + 1))

    def _is_one_result(self, bits: Bits) -> bool:
        drivers = [self.usage.drivers[net] for net in bits]
        in_order = all(b == (a[0], a[1] + 1) for a, b in pairwise(drivers))
        return in_order and not drivers[0][0].is_vendors

    def _is_continuous(self, bits: Bits) -> bool:
        """Whether several cells can drive a wire of these nets, which `always` blocks cannot."""
        cells = {self.usage.drivers[net][0] for net in bits}
        procedural = {*FLIP_FLOPS, PROCESS, MEMORY_READ}
        return self.usage.live.issuperset(bits) and all(c.kind not in procedural for c in cells)


def _is_clocking(name: str) -> bool:
    return name.rpartition("_")[2] in ("clk", "rst")


def _stem(signal: Signal) -> str:
    return re.split(r"[$.\[]", signal.name)[0]


def _runs(bits: Bits, wanted: Container[int]) -> Iterator[tuple[int, int]]:
    """The start and the stop of each unbroken run of `wanted` nets."""
    for is_wanted, run in groupby(range(len(bits)), lambda index: bits[index] in wanted):
        if is_wanted:
            places = list(run)
            yield places[0], places[-1] + 1


def _dense_span(bits: Bits, wanted: set[int]) -> Iterator[tuple[int, int]]:
    """The span from the first `wanted` net to the last, if they are at least half of it."""
    if runs := list(_runs(bits, wanted)):
        start, stop = runs[0][0], runs[-1][1]
        if 2 * len(wanted.intersection(bits)) >= stop - start:
            yield start, stop
