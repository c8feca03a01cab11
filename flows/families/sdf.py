"""Static timing analysis of the delays in nextpnr's SDF file.

nextpnr's own Fmax leaves out every path that meets a pin for which it has no timing. A family with
such pins gives their delays in a subclass of `TimingGraph`.
"""

import re
from collections import defaultdict
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Self

from .family import Clock

CLOCK_PINS = ("CLK", "CLKA", "CLKB")
#: A delay as (fastest:typical:slowest), in picoseconds.
SLOWEST = r"\(-?\d+:-?\d+:(-?\d+)\)"


class Pin(NamedTuple):
    cell: str
    name: str


class TimingGraph:
    def __init__(self, sdf: str) -> None:
        self.types: dict[str, str] = {}
        #: For each output, the delay from each pin that leads to it.
        self.arcs: dict[Pin, dict[Pin, int]] = defaultdict(dict)
        #: For each register input, its clock pin and setup time.
        self.setups: dict[Pin, tuple[Pin, int]] = {}
        #: For each connected input, its driver and the delay of the wire.
        self.wires: dict[Pin, tuple[Pin, int]] = {}
        for text in sdf.replace("\\", "").split("(CELLTYPE ")[1:]:
            self._read_cell(text)

    def _read_cell(self, text: str) -> None:
        kind, cell = re.findall(r'"(.*)"\)\s*\(INSTANCE (.*)\)', text)[0]
        self.types[cell] = kind
        for *ends, ps in re.findall(rf"INTERCONNECT (\S+)/(\S+) (\S+)/(\S+) {SLOWEST}", text):
            self.wires[Pin(*ends[2:])] = Pin(*ends[:2]), int(ps)
        for start, end, ps in re.findall(rf"IOPATH (\S+) (\S+) {SLOWEST}", text):
            self.arcs[Pin(cell, end)][Pin(cell, start)] = int(ps)
        checks = re.findall(rf"SETUPHOLD \(posedge (\S+)\) \(posedge (\S+)\) {SLOWEST}", text)
        for data, clock, ps in checks:
            self.setups[Pin(cell, data)] = Pin(cell, clock), int(ps)

    def time_output(self, pin: Pin, kind: str) -> None:
        """Adds the `arcs` that nextpnr lacks to an output of a cell of type `kind`."""

    def time_input(self, pin: Pin, kind: str) -> bool:
        """Adds an untimed input to `setups`. Returns whether the family knows the pin."""
        return False

    @classmethod
    def read(cls, sdf: bytes) -> Self:
        """The graph with the family's delays added. Refuses a path that is still untimed."""
        graph = cls(sdf.decode())
        outputs = {driver for driver, _ in graph.wires.values()}
        for pin in outputs:
            graph.time_output(pin, graph.types[pin.cell])
        timed = {start for starts in graph.arcs.values() for start in starts} | graph.setups.keys()
        driving = {pin.cell for pin in outputs}
        for pin in graph.wires:
            kind, on_a_path = graph.types[pin.cell], graph.arrivals[pin] and pin.cell in driving
            untimed = on_a_path and pin not in timed and pin.name not in CLOCK_PINS
            if untimed and not graph.time_input(pin, kind):
                raise ValueError(f"nextpnr has no timing for the pin {pin.name} of a {kind}")
        return graph

    def clocks(self) -> list[Clock]:
        """Each clock that has a path between two of its registers. Skew is included."""
        periods: dict[Pin, int] = {}
        for data, (clock, setup) in self.setups.items():
            for source, edge in self.arrivals[clock].items():
                if source in self.arrivals[data]:
                    period = self.arrivals[data][source] + setup - edge
                    periods[source] = max(period, periods.get(source, period))
        return [Clock(self.types[source.cell], 1e6 / ps) for source, ps in periods.items()]

    @cached_property
    def arrivals(self) -> dict[Pin, dict[Pin, int]]:
        """For each pin, how long it takes to settle after an edge at each clock's source."""
        arrivals: dict[Pin, dict[Pin, int]] = defaultdict(dict)
        arcs = dict(self.arcs)
        for pin, (driver, ps) in self.wires.items():
            if pin.name in CLOCK_PINS:
                arrivals[pin] = {driver: ps}
            else:
                arcs[pin] = {driver: ps}
        try:
            order = list(TopologicalSorter(arcs).static_order())
        except CycleError:
            raise ValueError("the routed design has a combinational loop") from None
        for pin in order:
            latest = arrivals[pin]
            for start, ps in arcs.get(pin, {}).items():
                for source, arrival in arrivals[start].items():
                    latest[source] = max(arrival + ps, latest.get(source, 0))
        return arrivals
