"""The slowest path between two registers of a routed design."""

import json
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from ..families import Family
from ..families.sdf import CLOCK_PINS, TimingGraph
from ..open_flow import DELAYS, NETLIST
from ..runner import Products
from .origins import Origins, nets, read_origins

#: The harness's name for the design, as it begins the names of the flattened netlist.
DESIGN = "design."
#: nextpnr's names for the pin by which a carry leaves one bit of an adder.
CARRY_OUTPUTS = ("FCO", "COUT")


class Hop(NamedTuple):
    """A wire or a way through a cell, and the cell and pin at which it ends."""

    cell: str
    pin: str
    ns: float
    is_wire: bool


def read_critical_path(family: Family, synthesized: Products, routed: Products) -> dict[str, Any]:
    """The path that sets the route's Fmax."""
    if family.read_sdf:
        hops = hops_in_graph(family.read_sdf(routed.read(DELAYS)))
    else:
        hops = _hops_in_report(json.loads(routed.read("report.json")))
    return describe_path(synthesized, hops)


def describe_path(synthesized: Products, hops: list[Hop]) -> dict[str, Any]:
    """A path in the names of the source. With the clock's skew, its delays are the period.

    Logic includes the first register's output delay and the last one's setup time.
    """
    origins = read_origins(synthesized.folder, NETLIST, "harness", DESIGN)
    cells = [_before_packing(hop.cell, origins) for hop in hops]
    blocks = [origins.block(cell) for cell in cells[1:-1] if cell and cell.startswith(DESIGN)]
    carries = groupby(hop.pin in CARRY_OUTPUTS for hop in hops if not hop.is_wire)
    return {
        "from": _register(origins, cells[0], "output"),
        "to": _register(origins, cells[-1], "input"),
        "through": [".".join(block) for block in dict.fromkeys(blocks) if block],
        "logic_ns": round(sum(hop.ns for hop in hops if not hop.is_wire), 3),
        "routing_ns": round(sum(hop.ns for hop in hops if hop.is_wire), 3),
        "carries": [len(list(bits)) for is_carry, bits in carries if is_carry],
    }


def _hops_in_report(report: dict[str, Any]) -> list[Hop]:
    paths = [
        [
            Hop(step["to"]["cell"], step["to"]["port"], step["delay"], step["type"] == "routing")
            for step in path["path"]
            if step["type"] not in ("clk-skew", "clk-to-clk")
        ]
        for path in report["critical_paths"]
        if "<async>" not in (path["from"], path["to"])
    ]
    return max(paths, key=lambda hops: sum(hop.ns for hop in hops))


def hops_in_graph(graph: TimingGraph) -> list[Hop]:
    """Walks back from the register that needs the longest period, by the latest inputs."""
    _, pin, source = max(graph.periods())
    _, setup = graph.setups[pin]
    arrivals = {each: times[source] for each, times in graph.arrivals.items() if source in times}
    pins = [pin]
    while pin.name not in CLOCK_PINS:
        starts = dict([graph.wires[pin]]) if pin in graph.wires else graph.arcs[pin]
        _, pin = max((arrivals[each] + ps, each) for each, ps in starts.items() if each in arrivals)
        pins.append(pin)
    hops = [
        Hop(*end, (arrivals[end] - arrivals[start]) / 1000, end in graph.wires)
        for start, end in pairwise(reversed(pins))
    ]
    return [*hops, Hop(*pins[0], setup / 1000, is_wire=False)]


def _before_packing(name: str, origins: Origins) -> str | None:
    """The netlist's cell that one of nextpnr's came from. Packing only appends to a name."""
    starts = (name[:length] for length in range(len(name), 0, -1))
    return next((start for start in starts if start in origins.cells), None)


def _register(origins: Origins, cell: str | None, side: str) -> str:
    """The name of a path's first or last cell. The path uses its pins on that `side`."""
    if cell is None:
        return "a cell that nextpnr added"
    cell = _flip_flop_with(origins, cell)
    if not cell.startswith(DESIGN):
        direction = "input" if side == "output" else "output"
        port = origins.port(nets(origins.cells[cell], side), direction)
        return f"{direction} {port}" if port else "the harness"
    block = ".".join(origins.block(cell)) or "the top"
    return origins.name(cell) or f"an unnamed register of {block}"


def _flip_flop_with(origins: Origins, name: str) -> str:
    """An iCE40's LUT and the flip-flop that it feeds are one cell, which has the LUT's name."""
    if "LUT" not in origins.cells[name]["type"]:
        return name
    outputs = set(nets(origins.cells[name], "output"))
    fed = (other for other, cell in origins.cells.items() if outputs & set(nets(cell, "input")))
    return next(fed, name)
