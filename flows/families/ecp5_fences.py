"""Fences, which keep an ECP5 design's long carry chains out of adjacent rows.

nextpnr stacks the adders of an unrolled round in one solid block, which has more nets than the
wires over it can carry, and none of its options lowers the density. A fence is a LUT with no
connections and a fixed site. A row with one in every eighth tile has no room for a long chain, but
takes any other logic.
"""

from collections.abc import Mapping
from typing import Any

import orjson

from .ecp5_die import Die
from .family import Floorplan

#: The columns from one fence to the next. A chain of more tiles than this is long.
PITCH = 8
LUTS_PER_TILE, CARRY_CELLS_PER_TILE = 8, 4
#: Fewer long chains than this route easily, even when they are stacked.
MIN_CHAINS = 8
#: The share of the open rows that the long chains may fill, and of the die that all LUTs may.
MAX_FILL = 0.7


def fence(netlist: bytes, die: Die, luts: Mapping[str, float]) -> Floorplan:
    """The netlist with the fences that it needs. `luts` has the LUTs in each type of cell."""
    design = orjson.loads(netlist)
    cells = design["modules"]["harness"]["cells"]
    tiles = sum(luts.get(cell["type"], 0) for cell in cells.values()) / LUTS_PER_TILE
    has_room = tiles <= MAX_FILL * len(die.rows) * len(die.columns)
    if not has_room or not (rows := _fenced_rows(_long_chains(cells), die)):
        return Floorplan(netlist)
    sites = [f"X{x}/Y{y}/SLICED.K1" for y in rows for x in die.columns if x % PITCH == 0]
    unconnected = {"type": "TRELLIS_COMB", "port_directions": {}, "connections": {}}
    cells |= {f"$fence{site}": unconnected | {"attributes": {"BEL": site}} for site in sites}
    return Floorplan(orjson.dumps(design), {"TRELLIS_COMB": len(sites)})


def _fenced_rows(chains: list[int], die: Die) -> list[int]:
    """Two rows of every three, or one of every two if the chains need more room."""
    if len(chains) >= MIN_CHAINS:
        for period in (3, 2):
            fenced = [row for row in die.rows if row % period]
            if sum(chains) <= MAX_FILL * (len(die.rows) - len(fenced)) * len(die.columns):
                return fenced
    return []


def _long_chains(cells: Mapping[str, Any]) -> list[int]:
    """The tiles of each long carry chain, with the two cells that nextpnr adds at its ends."""
    carries = [cell["connections"] for cell in cells.values() if cell["type"] == "CCU2C"]
    driver = {net: pins for pins in carries for net in pins.get("COUT", ())}
    continued = {net for pins in carries for net in pins["CIN"]}
    chains = []
    for pins in carries:
        if continued.isdisjoint(pins.get("COUT", ())):
            length = 3
            while pins := driver.get(pins["CIN"][0]):
                length += 1
            chains.append(-(-length // CARRY_CELLS_PER_TILE))
    return [tiles for tiles in chains if tiles > PITCH]
