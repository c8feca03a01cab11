"""Amaranth's own simulator: slow, but it needs no compiler. It runs no vendor primitive."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Any

from amaranth import sim
from amaranth.hdl import Fragment, Signal, Value
from amaranth.lib.memory import Memory

from .packed import Packed

HALF_PERIOD = 5e-9


class AmaranthSimulator:
    def __init__(self, design: Any, *, seed: int = 1, waves: Path | None = None) -> None:
        self._top = Packed(design)
        self.ports = self._top.ports
        fragment = Fragment.get(self._top, None)
        self._storage = list(_storage(fragment))
        self._random = Random(seed)
        self._request = (0, 0, 0)
        self._reply: tuple[int, int] | None = None
        self._simulator = sim.Simulator(fragment)
        self._simulator.add_testbench(self._serve)
        self._open = ExitStack()
        if waves:
            self._open.enter_context(self._simulator.write_vcd(str(waves)))

    def run(self, inputs: int, wake: int, limit: int) -> tuple[int, int]:
        self._request, self._reply = (inputs, wake, limit), None
        while self._reply is None:
            self._simulator.advance()
        return self._reply

    def close(self) -> None:
        self._open.close()

    async def _serve(self, context: Any) -> None:
        for element in self._storage:
            context.set(element, self._random.getrandbits(len(element)))
        while True:
            inputs, wake, limit = self._request
            context.set(self._top.inputs, inputs)
            for cycle in range(1, limit + 1):
                context.set(self._top.clock, 0)
                outputs = context.get(self._top.outputs)
                await context.delay(HALF_PERIOD)
                context.set(self._top.clock, 1)
                last = outputs & wake or cycle == limit
                if last:
                    self._reply = outputs, cycle
                await context.delay(HALF_PERIOD)
                if last:
                    break


def _storage(fragment: Fragment) -> Iterator[Value]:
    """Every register and RAM word that a test bench can set."""
    for origin in fragment.origins or ():
        if isinstance(origin, Memory) and origin.write_ports:
            yield from (Value.cast(origin.data[address]) for address in range(origin.depth))
    targets = {domain: list(_targets(each)) for domain, each in fragment.statements.items()}
    wires = {id(signal) for signal in targets.pop("comb", [])}
    clocked = {id(signal): signal for signals in targets.values() for signal in signals}
    # The simulator refuses to set a signal of which any bit is a wire.
    yield from (signal for identity, signal in clocked.items() if identity not in wires)
    for child, *_ in fragment.subfragments:
        yield from _storage(child)


def _targets(node: object) -> Iterator[Signal]:
    """The signals that statements assign, through switches, concatenations and slices."""
    if isinstance(node, Signal):
        yield node
    elif isinstance(node, list | tuple):
        for item in node:
            yield from _targets(item)
    elif node is not None:
        for field in ("lhs", "cases", "parts", "value", "operands"):
            yield from _targets(getattr(node, field, None))
