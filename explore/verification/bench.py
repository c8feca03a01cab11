"""The cycle loop of the test bench, and each core's pins."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import Any

from amaranth_src import Variant
from amaranth_src.ports import prefixes
from flows.simulation import Simulator

#: Sets some inputs, yields for a clock cycle, and then sees that cycle's outputs.
Agent = Generator[None, None, Any]
#: No engine takes more cycles for a word.
SLOWEST_WORD = 256


class Mismatch(Exception):
    """The hardware disagrees with its model or breaks a rule of its interface."""


class Bench:
    def __init__(self, variant: Variant, simulator: Simulator) -> None:
        self.variant = variant
        self.simulator = simulator
        self.cycle = 0
        self.inputs = self.outputs = 0
        ports = simulator.ports
        offsets = ports.offsets
        self.fields = {
            name: (offsets[name], (1 << width) - 1)
            for name, width in (ports.inputs | ports.outputs).items()
        }
        self.cores = [Pins(self, prefix) for prefix in prefixes(variant)]
        traits = variant.traits
        #: Cycles without a transfer after which a core has hung: a full buffer takes longest.
        self.patience = 5000 + traits.lanes * traits.buffer_bytes // traits.word_bytes
        if variant.queues:
            self.patience += SLOWEST_WORD * variant.queues.row_bytes // traits.word_bytes
        self._last_transfer = 0

    def tick(self, wake: int = 0, limit: int = 1) -> None:
        self.outputs, cycles = self.simulator.run(self.inputs, wake, limit)
        self.cycle += cycles
        if self.cycle - self._last_transfer > self.patience:
            raise Mismatch(f"the core hung: no transfer in {self.patience} cycles")

    def transferred(self) -> None:
        self._last_transfer = self.cycle

    def reset(self) -> None:
        """One cycle of reset, with every other input low."""
        domains = self.simulator.ports.other_domains
        self.inputs = sum(1 << self.fields[n][0] for n in ("rst", *(f"{d}_rst" for d in domains)))
        self.tick()
        self.inputs = 0
        self.transferred()

    def complete(self, agent: Agent) -> Any:
        """Clock until one agent is done, and give what it returns."""
        try:
            while True:
                next(agent)
                self.tick()
        except StopIteration as end:
            return end.value

    def run(self, agents: Iterable[Agent], background: Iterable[Agent] = ()) -> None:
        """Clock until the `agents` are done. In each cycle they act in order."""
        running, background = list(agents), list(background)
        finished = object()
        while True:
            running = [agent for agent in running if next(agent, finished) is None]
            for agent in background:
                next(agent, None)
            if not running:
                return
            self.tick()


class Pins:
    """One core's ports. Assigning sets an input; indexing gives an output of the last cycle."""

    def __init__(self, bench: Bench, prefix: str) -> None:
        self.bench = bench
        self.fields = {
            name.removeprefix(prefix): field
            for name, field in bench.fields.items()
            if name.startswith(prefix)
        }

    def __setitem__(self, name: str, value: int) -> None:
        """A port that the core lacks is ignored, and a value is cut to its port's width."""
        if field := self.fields.get(name):
            offset, mask = field
            self.bench.inputs = self.bench.inputs & ~(mask << offset) | (value & mask) << offset

    def __getitem__(self, name: str) -> int:
        offset, mask = self.fields[name]
        return self.bench.outputs >> offset & mask

    def bit(self, name: str) -> int:
        return 1 << self.fields[name][0]
