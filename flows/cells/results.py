"""A mapping's area and delay. A netlist that was not wholly mapped and timed is refused."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..plan import FlowError
from ..runner import Products
from .liberty import Library
from .plans import GATES, LOOSE_PERIOD, UNTIMED

#: A run succeeds with up to this many picoseconds of negative slack, as in Tillich et al.
ALLOWANCE = 50
#: The shell's instance of the logic, and its port buffers, are not library cells.
UNCOUNTED = ("gates", "$_BUF_")
INSTANCE = re.compile(r"^ +(\S+) +g\d+\(", re.MULTILINE)
#: The arrival time at a pin of a reported path.
ARRIVAL = re.compile(r"(-?\d+\.\d+) [v^] \S+/\S+ \(")
#: The reason for a failure of Yosys, by a phrase in its log.
CAUSES = {
    f"not empty: {UNTIMED}": "the design has latches or falling-edge flip-flops, which one rising"
    " clock edge does not time",
    "Module `gates' not found": "the design has no logic to map",
    "Executing ABC": "ABC failed, and does not say why; the library needs delay tables, a buffer,"
    " an inverter and a NAND2",
}


def read_synthesis(library: Library, products: Products, *, state_bits: int) -> dict[str, Any]:
    """The smallest mapping's figures, with what `read_mapping` needs to know."""
    (module,) = json.loads(products.read("shell.json"))["modules"].values()
    shell = {name: n for name, n in module["num_cells_by_type"].items() if name not in UNCOUNTED}
    nand2 = list(_instances(products, "nand2.v").elements())
    if len(nand2) != 1 or not library.cells[nand2[0]].area > 0:
        raise FlowError("the library has no NAND2 with an area to count gates in", products.log)
    found = {"flip_flops": shell, "nand2": nand2[0]}
    found |= read_mapping(library, products, found, LOOSE_PERIOD)
    if (ffs := sum(shell.values())) < state_bits:
        reason = f"synthesis left {ffs} flip-flops for {state_bits} bits of state"
        raise FlowError(reason, products.log)
    return found


def read_mapping(
    library: Library, products: Products, synthesis: Mapping[str, Any], period: int
) -> dict[str, Any]:
    """Area in gate equivalents, and times in picoseconds."""
    cells = _instances(products, GATES) + Counter(synthesis["flip_flops"])
    if unknown := cells.keys() - library.cells.keys():
        raise FlowError(f"cells were left unmapped: {', '.join(sorted(unknown))}", products.log)
    area = sum(library.cells[name].area * count for name, count in cells.items())
    _check_constraints(products)
    # Asynchronous resets are in another path group, and are left out like the clock tree.
    path = products.read("path.txt").decode().partition("Path Group: clk\n")[2]
    slack = re.search(r"(-?\d+\.\d+) +slack", path)
    arrivals = ARRIVAL.findall(path.partition("data arrival time")[0])
    if not slack or len(arrivals) < 3:
        raise FlowError("OpenSTA found no path between flip-flops", products.log)
    delay = period - _picoseconds(slack[1])
    return {
        "ge": round(area / library.cells[synthesis["nand2"]].area),
        "delay_ps": delay,
        # The delay outside the logic: clock to output, and setup time.
        "overhead_ps": delay - _picoseconds(arrivals[-1]) + _picoseconds(arrivals[1]),
        "cells": dict(sorted(cells.items())),
    }


def explain(failure: FlowError) -> FlowError:
    if str(failure).startswith("pinned-yosys failed"):
        for phrase, reason in CAUSES.items():
            if phrase in failure.log:
                return FlowError(reason, failure.log)
    return failure


def _instances(products: Products, name: str) -> Counter[str]:
    return Counter(INSTANCE.findall(products.read(name).decode()))


def _check_constraints(products: Products) -> None:
    if complaint := re.search(r"^Error: .*|^.*Creating black box.*", products.log, re.MULTILINE):
        raise FlowError(f"OpenSTA could not read all: {complaint[0]}", products.log)
    constants = set(products.read("constants.txt").decode().split())
    _, *sections = re.split(r"Warning: There (?:is|are) ", products.read("checks.txt").decode())
    for section in sections:
        heading, *pins = map(str.strip, section.strip().splitlines())
        if "unconstrained" not in heading or set(pins) - constants:
            raise FlowError(f"not every path is timed: {heading.rstrip('.')}", products.log)


def _picoseconds(nanoseconds: str) -> int:
    return round(1000 * float(nanoseconds))
