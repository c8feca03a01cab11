"""The placer's own model of delays. It only guides the placer: every figure comes from a route.

The delays are those of speed grade 6, in ns. Faster grades keep about the same proportions.
"""

from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
from numba import njit

from ..plan import FlowError
from .macros import Integers, Reals
from .packed import DEDICATED_PINS, FLIP_FLOP, LUT, Cell, Packed, Wire

#: Every path runs from the first of these nodes to the second. The others are nets.
LAUNCH, CAPTURE = -1, -2
NO_WIRE = -1
CLOCK_TO_OUTPUT = {FLIP_FLOP: 0.53, "DP16KD": 0.98, "MULT18X18D": 3.0}
UNREGISTERED_RAM_OUTPUT = 5.8
SETUP = {"DI": 0.07, "LSR": 0.42, "WRE": 0.39, "M": 0.0, "CE": 0.0}
OTHER_SETUP = 0.25
#: By a LUT's output and then its input, where "" stands for A to D.
THROUGH_LUT = {
    "F": {"": 0.24, "FCI": 0.42},
    "FCO": {"": 0.45, "FCI": 0.036},
    "OFX": {"": 0.40, "M": 0.26, "F1": 0.17, "FXA": 0.24, "FXB": 0.24},
}
#: A wire's way into a pin. The router gives a LUT's latest input its quickest pin, which is D,
#: but an adder or a RAM cannot trade A and B for C and D.
INTO_LUT, INTO_FIXED_LUT_PIN = 0.52, {"A": 0.80, "B": 0.80, "C": 0.55, "D": 0.42}
INTO_OTHER_PIN = 0.42
#: What each doubling of a net's sinks adds to its wires.
PER_DOUBLING = 0.03


class Paths(NamedTuple):
    """The arcs of the timing graph, in an order in which each follows all that lead to it."""

    start: Integers
    end: Integers
    #: The arc's delay without its wire's length, and the wire's number in `routed_wires`.
    delay: Reals
    wire: Integers
    nodes: int


def wire_delay(dx: Reals, dy: Reals) -> Reals:
    """From its length across and down. Long wires are quicker for each PFU than short ones."""
    length = dx + dy
    delays: Reals = 0.055 * length + 0.07 * np.minimum(length, 5)
    return delays + 0.06 * np.minimum(dx * dy, 1)


def find_paths(packed: Packed) -> Paths:
    """Only the clock with the most flip-flops is timed. A test bed's other clock is slow."""
    clocks = Counter(cell.inputs.get("CLK") for cell in packed.cells if cell.type == FLIP_FLOP)
    clock = max(clocks, key=clocks.__getitem__)
    numbers = {wire: number for number, wire in enumerate(packed.routed_wires)}
    sinks = Counter(wire.net for wire in packed.routed_wires)
    arcs = [
        (LAUNCH, net, _clock_to_output(cell), NO_WIRE)
        for cell in packed.cells
        if cell.type != LUT and _is_on(cell, clock)
        for net in cell.outputs.values()
        if cell.type in CLOCK_TO_OUTPUT
    ]
    for wire in packed.wires:
        sink = packed.cells[wire.sink]
        routing = 0 if wire.pin in DEDICATED_PINS else _into(sink, wire, sinks[wire.net])
        for end, delay in _onward(sink, wire.pin, clock):
            arcs.append((wire.net, end, routing + delay, numbers.get(wire, NO_WIRE)))

    sorter: TopologicalSorter[int] = TopologicalSorter()
    for start, end, *_ in arcs:
        sorter.add(end, start)
    try:
        nets = [node for node in sorter.static_order() if node not in (LAUNCH, CAPTURE)]
    except CycleError:
        raise FlowError("the design has a combinational loop") from None
    rank = {node: index for index, node in enumerate([LAUNCH, *nets, CAPTURE])}
    ranked = sorted((rank[start], rank[end], *rest) for start, end, *rest in arcs)
    starts, ends, delays, wires = map(np.array, zip(*ranked, strict=True))
    return Paths(starts, ends, delays, wires, len(rank))


def _is_on(cell: Cell, clock: int | None) -> bool:
    clocks = {net for pin, net in cell.inputs.items() if pin.startswith(("CLK", "WCK"))}
    return not clocks or clock in clocks


def _clock_to_output(cell: Cell) -> float:
    if cell.type == "DP16KD" and "OUTREG" not in cell.parameters.values():
        return UNREGISTERED_RAM_OUTPUT
    return CLOCK_TO_OUTPUT[cell.type]


def _into(sink: Cell, wire: Wire, sinks: int) -> float:
    delay = INTO_OTHER_PIN
    if wire.pin[0] in "ABCD" and len(wire.pin) <= 2 and wire.pin != "CE":
        is_free = sink.type == LUT and sink.mode == "LOGIC"
        delay = INTO_LUT if is_free else INTO_FIXED_LUT_PIN[wire.pin[0]]
    return float(delay + PER_DOUBLING * np.log2(sinks))


def _onward(cell: Cell, pin: str, clock: int | None) -> Iterator[tuple[int, float]]:
    """The nodes that an input leads to, each with its delay."""
    if cell.type == LUT and not pin.startswith("W"):
        for output, net in cell.outputs.items():
            if (delay := THROUGH_LUT[output].get("" if pin in "ABCD" else pin)) is not None:
                yield net, delay
    elif _is_on(cell, clock):
        yield CAPTURE, SETUP.get(pin, OTHER_SETUP)


@njit(cache=True)
def longest_path(paths: Paths, wire_delay: Reals) -> float:
    arrival = np.full(paths.nodes, -np.inf)
    arrival[0] = 0
    for arc, wire in enumerate(paths.wire):
        delay = paths.delay[arc] + (0 if wire == NO_WIRE else wire_delay[wire])
        arrival[paths.end[arc]] = max(arrival[paths.end[arc]], arrival[paths.start[arc]] + delay)
    return float(arrival[-1])


@njit(cache=True)
def timing_weights(paths: Paths, arc_lateness: Reals, wire_lateness: Reals) -> Reals:
    """By wire: how the sum of all paths' lateness grows with the wire's own, as a share of it.

    Lateness is an exponential of delay, so a path's is the product of its parts'. The sum is
    thus a smooth stand-in for the longest path, in which a wire with slack counts for nothing.
    """
    before, after = np.zeros(paths.nodes), np.zeros(paths.nodes)
    before[0] = after[-1] = 1
    for arc, wire in enumerate(paths.wire):
        lateness = arc_lateness[arc] * (1 if wire == NO_WIRE else wire_lateness[wire])
        before[paths.end[arc]] += before[paths.start[arc]] * lateness
    weights = np.zeros(len(wire_lateness))
    for arc in range(len(paths.wire) - 1, -1, -1):
        wire, onward = paths.wire[arc], arc_lateness[arc] * after[paths.end[arc]]
        if wire != NO_WIRE:
            weights[wire] += before[paths.start[arc]] * onward / before[-1]
            onward *= wire_lateness[wire]
        after[paths.start[arc]] += onward
    return weights
