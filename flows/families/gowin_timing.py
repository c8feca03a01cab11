"""The Fmax of a routed Gowin design, from the delays in nextpnr's SDF file.

nextpnr's own figure leaves out each path that meets a pin for which it has no timing: that of the
LUT which it puts before a lone flip-flop, and many of the RAMs'. Those get Apicula's delays here.
"""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from .family import Clock

#: Apicula's slowest delays for the GW1N-9C in grade C6/I5, in picoseconds.
LUT_I3_PS = 626
LUT_RAM_READ_PS, LUT_RAM_CLOCK_PS, BLOCK_RAM_CLOCK_PS = 281, 393, 3460
RAM_SETUP_PS = 43

LUT_RAM = re.compile(r"RAM16SDP[124]")
BLOCK_RAM = re.compile(r"(SP|SDP|DP)(X9)?B?")
CLOCK_PINS = ("CLK", "CLKA", "CLKB")
#: Paths may begin or end at these, and are then no paths between registers.
EDGE_CELLS = ("IBUF", "OBUF", "rPLL")
SLOWEST = r"\(-?\d+:-?\d+:(-?\d+)\)"


class Pin(NamedTuple):
    cell: str
    name: str


class TimingGraph:
    """Of what nextpnr knows, until `complete` adds the rest."""

    def __init__(self, sdf: str) -> None:
        self._types: dict[str, str] = {}
        #: The delay to each pin from each that leads to it.
        self._arcs: dict[Pin, dict[Pin, int]] = defaultdict(dict)
        #: Each register input's clock pin and setup time.
        self._setups: dict[Pin, tuple[Pin, int]] = {}
        #: Each connected input's driver and the delay of the wire.
        self._wires: dict[Pin, tuple[Pin, int]] = {}
        for text in sdf.replace("\\", "").split("(CELLTYPE ")[1:]:
            self._read_cell(text)

    def _read_cell(self, text: str) -> None:
        kind, cell = re.findall(r'"(.*)"\)\s*\(INSTANCE (.*)\)', text)[0]
        self._types[cell] = kind
        for *ends, ps in re.findall(rf"INTERCONNECT (\S+)/(\S+) (\S+)/(\S+) {SLOWEST}", text):
            self._wires[Pin(*ends[2:])] = Pin(*ends[:2]), int(ps)
        for start, end, ps in re.findall(rf"IOPATH (\S+) (\S+) {SLOWEST}", text):
            self._arcs[Pin(cell, end)][Pin(cell, start)] = int(ps)
        checks = re.findall(rf"SETUPHOLD \(posedge (\S+)\) \(posedge (\S+)\) {SLOWEST}", text)
        for data, clock, ps in checks:
            self._setups[Pin(cell, data)] = Pin(cell, clock), int(ps)

    def complete(self) -> None:
        """Gives the untimed pins their delays, and refuses a design that still has one."""
        outputs = {driver for driver, _ in self._wires.values()}
        for pin in outputs:
            self._time_output(pin)
        passed_on = {start for starts in self._arcs.values() for start in starts}
        used_cells = {pin.cell for pin in outputs}
        for pin, (driver, _) in self._wires.items():
            kind = self._types[pin.cell]
            timed = pin in passed_on or pin in self._setups or pin.name in CLOCK_PINS
            constant = self._types[driver.cell] in ("GOWIN_VCC", "GOWIN_GND")
            if timed or constant or kind in EDGE_CELLS or pin.cell not in used_cells:
                continue
            if not self._time_input(pin):
                raise ValueError(f"nextpnr has no timing for the pin {pin.name} of a {kind}")

    def _time_output(self, pin: Pin) -> None:
        cell, kind = pin.cell, self._types[pin.cell]
        if cell.endswith("_passthrough_lut$"):
            self._arcs[pin] = {Pin(cell, "I3"): LUT_I3_PS}
        elif LUT_RAM.fullmatch(kind):
            # Each bit but the first takes its address through a LUT that is a cell of its own.
            bit = re.sub(r"\D", "", pin.name)
            self._arcs[pin] = {Pin(cell, "CLK"): LUT_RAM_CLOCK_PS}
            for n in range(4):
                self._arcs[pin][Pin(cell, f"RAD[{n}]")] = LUT_RAM_READ_PS
                self._arcs[pin][Pin(f"{cell}_LUT{bit}", f"I{n}")] = LUT_RAM_READ_PS
        elif BLOCK_RAM.fullmatch(kind) and pin not in self._arcs:
            clock = "CLK" if kind.startswith("SP") else "CLKA" if "DOA" in pin.name else "CLKB"
            self._arcs[pin] = {Pin(cell, clock): BLOCK_RAM_CLOCK_PS}

    def _time_input(self, pin: Pin) -> bool:
        kind = self._types[pin.cell]
        if LUT_RAM.fullmatch(kind):
            clock = "CLK"
        elif BLOCK_RAM.fullmatch(kind) and re.fullmatch(r"(ADB|DI)\d+", pin.name):
            clock = "CLK" if kind.startswith("SP") else "CLKB" if "ADB" in pin.name else "CLKA"
        else:
            return False
        self._setups[pin] = Pin(pin.cell, clock), RAM_SETUP_PS
        return True

    def clocks(self) -> list[Clock]:
        """Each that has a path between two of its registers. Its skew counts."""
        arrivals = self._arrivals()
        periods: dict[Pin, int] = {}
        for data, (clock, setup) in self._setups.items():
            for source, edge in arrivals.get(clock, {}).items():
                if source in arrivals.get(data, {}):
                    period = arrivals[data][source] + setup - edge
                    periods[source] = max(period, periods.get(source, period))
        return [Clock(self._types[source.cell], 1e6 / ps) for source, ps in periods.items()]

    def _arrivals(self) -> dict[Pin, dict[Pin, int]]:
        """When each pin has settled, after an edge at the source of each clock that reaches it."""
        arrivals: dict[Pin, dict[Pin, int]] = defaultdict(dict)
        arcs = dict(self._arcs)
        for pin, (driver, ps) in self._wires.items():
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


def read_clocks(sdf: bytes) -> list[Clock]:
    graph = TimingGraph(sdf.decode())
    graph.complete()
    return graph.clocks()
