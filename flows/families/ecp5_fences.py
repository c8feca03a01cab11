"""Fences, which keep an ECP5 design's long carry chains out of adjacent rows.

nextpnr stacks the adders of an unrolled round in one solid block, which has more nets than the
wires over it can carry, and none of its options lowers the density. A fence is a LUT with no
connections and a fixed site. A row with one in every eighth tile has no room for a long chain, but
takes any other logic.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from .ecp5_die import Die
from .family import Floorplan

#: The columns from one fence to the next. A chain of more tiles than this is long.
PITCH = 8
LUTS_PER_TILE, CARRY_CELLS_PER_TILE = 8, 4
#: A design routes easily unless this many long chains take a sum straight from another. Fences
#: would only lengthen its wires.
MIN_CHAINS_IN_SERIES = 4
#: The share of the open rows that the long chains may fill, and of the die that all LUTs may.
MAX_FILL = 0.7


class Chain(NamedTuple):
    #: With the two cells that nextpnr adds at its ends.
    tiles: int
    follows_another: bool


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


def _fenced_rows(chains: list[Chain], die: Die) -> list[int]:
    """Two rows of every three, or one of every two if the chains need more room."""
    if sum(chain.follows_another for chain in chains) >= MIN_CHAINS_IN_SERIES:
        tiles = sum(chain.tiles for chain in chains)
        for period in (3, 2):
            fenced = [row for row in die.rows if row % period]
            if tiles <= MAX_FILL * (len(die.rows) - len(fenced)) * len(die.columns):
                return fenced
    return []


def _long_chains(cells: Mapping[str, Any]) -> list[Chain]:
    carries = [cell["connections"] for cell in cells.values() if cell["type"] == "CCU2C"]
    driver = {net: pins for pins in carries for net in pins.get("COUT", ())}
    continued = {net for pins in carries for net in pins["CIN"]}
    sums = {net for pins in carries for net in (*pins.get("S0", ()), *pins.get("S1", ()))}
    chains = []
    for last in carries:
        if continued.isdisjoint(last.get("COUT", ())):
            chain = [last]
            while earlier := driver.get(chain[-1]["CIN"][0]):
                chain.append(earlier)
            operands = (net for pins in chain for pin in ("A0", "B0") for net in pins[pin])
            tiles = -(-(len(chain) + 2) // CARRY_CELLS_PER_TILE)
            chains.append(Chain(tiles, not sums.isdisjoint(operands)))
    return [chain for chain in chains if chain.tiles > PITCH]
