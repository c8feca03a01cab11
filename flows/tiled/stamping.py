"""The netlist of a whole layout: copies of a placed core, each cell with its site."""

from itertools import count
from typing import Any

import orjson

from ..families.ecp5_die import Site
from .packed import Packed

#: Marks the names of the cells that are copied. No name in a source can have it.
COPY = "tile@"
#: Each block RAM needs a number of its own in the bitstream. nextpnr's begin here.
FIRST_RAM_NUMBER = 3


def copy_prefix(copy: int) -> str:
    """What the names of a copy's cells begin with."""
    return f"{COPY}{copy}."


def stamp(packed: Packed, sites: list[list[Site]]) -> bytes:
    """`sites` has each copy's. The copies share the clock and the input pads.

    Only the first drives the output pads. nextpnr removes no logic, so the others are still whole.
    """
    module = packed.module
    own_nets = {net for cell in packed.cells for net in cell.outputs.values()}
    stride = max(net for name in module["netnames"].values() for net in name["bits"]) + 1
    own_names = {cell.name for cell in packed.cells}

    def copied(name: str, copy: int, attributes: dict[str, Any]) -> dict[str, Any]:
        # nextpnr forgets a pin with no net, and would then not tie a RAM's to its constant.
        connections = {
            pin: [net + copy * stride * (net in own_nets) for net in nets] or ["x"]
            for pin, nets in module["cells"][name]["connections"].items()
        }
        return {**module["cells"][name], "attributes": attributes, "connections": connections}

    cells = {
        name: copied(name, 0, _shared(cell["attributes"]))
        for name, cell in module["cells"].items()
        if name not in own_names
    }
    nets = {name: net for name, net in module["netnames"].items() if net["bits"][0] not in own_nets}
    ram_numbers = count(FIRST_RAM_NUMBER)
    for copy, its_sites in enumerate(sites):
        for cell, site in zip(packed.cells, its_sites, strict=True):
            # With NEXTPNR_BEL a cell is bound before nextpnr knows that it is an adder or a RAM.
            # The router then permutes its inputs freely, which gives a wrong bitstream.
            attributes: dict[str, Any] = {"BEL": str(site)}
            if cell.type == "DP16KD":
                attributes["WID"] = next(ram_numbers)
            cells[copy_prefix(copy) + cell.name] = copied(cell.name, copy, attributes)
        # Short names keep nextpnr's files small.
        nets |= {f"n{net}": {"bits": [net]} for net in sorted(n + copy * stride for n in own_nets)}
    return orjson.dumps({"modules": {"top": module | {"cells": cells, "netnames": nets}}})


def _shared(attributes: dict[str, Any]) -> dict[str, Any]:
    """Those of a pad, a PLL or a clock buffer, whose place is left to nextpnr."""
    return {"BEL" if name == "NEXTPNR_BEL" else name: value for name, value in attributes.items()}
