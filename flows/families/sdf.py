"""Static timing analysis of the delays in nextpnr's SDF file.

nextpnr's own Fmax leaves out every path that meets a pin for which it has no timing. A family with
such pins gives their delays in a subclass of `TimingGraph`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Self

from .family import Clock

CLOCK_PINS = ("CLK", "CLKA", "CLKB", "WCK", "CLK0")
#: A delay as (fastest:typical:slowest), in picoseconds.
DELAY = r"\((-?\d+):-?\d+:(-?\d+)\)"


class Pin(NamedTuple):
    cell: str
    name: str


#: For each pin, a time after an edge at each clock's source.
Times = dict[Pin, dict[Pin, int]]


class TimingGraph:
    def __init__(self, sdf: str) -> None:
        self.types: dict[str, str] = {}
        #: For each output, the delay from each pin that leads to it.
        self.arcs: dict[Pin, dict[Pin, int]] = defaultdict(dict)
        #: For each register input, its clock pin and setup time; and its hold time.
        self.setups: dict[Pin, tuple[Pin, int]] = {}
        self.holds: dict[Pin, int] = {}
        #: For each connected input, its driver and the delay of the wire.
        self.wires: dict[Pin, tuple[Pin, int]] = {}
        #: The least delay of each arc and wire, by its start and end. The others are the greatest.
        self.fastest: dict[tuple[Pin, Pin], int] = {}
        for text in sdf.replace("\\", "").split("(CELLTYPE ")[1:]:
            self._read_cell(text)

    def _read_cell(self, text: str) -> None:
        kind, cell = re.findall(r'"(.*)"\)\s*\(INSTANCE (.*)\)', text)[0]
        self.types[cell] = kind
        for *ends, least, most in re.findall(
            rf"INTERCONNECT (\S+)/(\S+) (\S+)/(\S+) {DELAY}", text
        ):
            driver, sink = Pin(*ends[:2]), Pin(*ends[2:])
            self.wires[sink], self.fastest[driver, sink] = (driver, int(most)), int(least)
        for first, last, least, most in re.findall(rf"IOPATH (\S+) (\S+) {DELAY}", text):
            start, end = Pin(cell, first), Pin(cell, last)
            self.arcs[end][start], self.fastest[start, end] = int(most), int(least)
        checks = re.findall(rf"SETUPHOLD \(posedge (\S+)\) \(posedge (\S+)\) {DELAY} {DELAY}", text)
        for data, clock, _, setup, _, hold in checks:
            self.setups[Pin(cell, data)] = Pin(cell, clock), int(setup)
            self.holds[Pin(cell, data)] = int(hold)

    def time_output(self, pin: Pin, kind: str) -> None:
        """Adds the `arcs` that nextpnr lacks to an output of a cell of type `kind`."""

    def time_input(self, pin: Pin, kind: str) -> bool:
        """Adds an untimed input to `setups`. Returns whether the family knows the pin."""
        return False

    @classmethod
    def read(cls, sdf: bytes) -> Self:
        return cls(sdf.decode()).completed()

    def completed(self) -> Self:
        """The graph with the family's delays added. Refuses a path that is still untimed."""
        outputs = {driver for driver, _ in self.wires.values()}
        for pin in outputs:
            self.time_output(pin, self.types[pin.cell])
        timed = {start for starts in self.arcs.values() for start in starts} | self.setups.keys()
        driving = {pin.cell for pin in outputs}
        for pin in self.wires:
            kind, on_a_path = self.types[pin.cell], self.arrivals[pin] and pin.cell in driving
            untimed = on_a_path and pin not in timed and pin.name not in CLOCK_PINS
            if untimed and not self.time_input(pin, kind):
                raise ValueError(f"nextpnr has no timing for the pin {pin.name} of a {kind}")
        return self

    def clocks(self) -> list[Clock]:
        """Each clock that has a path between two of its registers."""
        periods: dict[Pin, int] = {}
        for period, _, source in self.periods():
            periods[source] = max(period, periods.get(source, period))
        return [Clock(self.types[source.cell], 1e6 / ps) for source, ps in periods.items()]

    def periods(self) -> Iterator[tuple[int, Pin, Pin]]:
        """The period that each register input needs, with skew; the input; its clock's source."""
        for data, (clock, setup) in self.setups.items():
            for source, edge in self.arrivals[clock].items():
                if source in self.arrivals[data]:
                    yield self.arrivals[data][source] + setup - edge, data, source

    def hold_slack(self) -> float:
        """The least time, in ps, by which an input outlasts its hold time. Below 0 it is too short.

        A delay that a family has added counts as none.
        """
        earliest = self._propagate(min, lambda start, end, _: self.fastest.get((start, end), 0))
        slacks = [
            earliest[data][source] - edge - self.holds.get(data, 0)
            for data, (clock, _) in self.setups.items()
            for source, edge in earliest[clock].items()
            if source in earliest[data]
        ]
        return min(slacks, default=float("inf"))

    @cached_property
    def arrivals(self) -> Times:
        """How long each pin takes to settle."""
        return self._propagate(max, lambda start, end, slowest: slowest)

    def _propagate(
        self, choose: Callable[[int, int], int], delay: Callable[[Pin, Pin, int], int]
    ) -> Times:
        times: Times = defaultdict(dict)
        for pin, (driver, ps) in self.wires.items():
            if pin.name in CLOCK_PINS:
                times[pin] = {driver: delay(driver, pin, ps)}
        for pin, starts in self._in_order:
            found = times[pin]
            for start, ps in starts.items():
                for source, time in times[start].items():
                    time += delay(start, pin, ps)
                    found[source] = choose(time, found.get(source, time))
        return times

    @cached_property
    def _in_order(self) -> list[tuple[Pin, dict[Pin, int]]]:
        """Each pin with the arcs or the wire that lead to it, after the pins that they leave."""
        arcs = dict(self.arcs)
        arcs |= {
            pin: dict([wire]) for pin, wire in self.wires.items() if pin.name not in CLOCK_PINS
        }
        try:
            return [(pin, arcs.get(pin, {})) for pin in TopologicalSorter(arcs).static_order()]
        except CycleError:
            raise ValueError("the routed design has a combinational loop") from None
