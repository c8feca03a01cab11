"""The proof that routing left every LUT computing what it did in the packed netlist.

The router may take a signal to any of a LUT's four pins, and nextpnr then rewrites the LUT's table
to suit. That is wrong for a RAM, and for an adder unless A and B stay apart from C and D.
nextpnr itself checks that each net reaches the pin that it chose.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from typing_extensions import Buffer

from ..families.ecp5_die import Site
from .packed import LUT, Cell

PINS = "ABCD"
#: In the routed netlist: the step from a physical pin to a logical one, of a PFU's LUT 0 to 7.
INTO_LUT = re.compile(rb"X(\d+)/Y(\d+)/0_0_([A-D])\d->0_0_([A-D])(\d)_SLICE")
#: In the bitstream's text: the beginning of a tile, or a LUT's table.
TILE_OR_TABLE = re.compile(rb"\.tile R(\d+)C(\d+):PLC2|word: (SLICE.\.K.)\.INIT ([01]+)")


def wrong_luts(cells: Iterable[tuple[Cell, Site]], routed: Buffer, layout: bytes) -> Iterator[str]:
    """Describes each LUT that computes something else. `layout` is what goes into the bitstream."""
    physical_pins, tables = _physical_pins(routed), _tables(layout)
    for cell, site in cells:
        if cell.type != LUT:
            continue
        pins = physical_pins.get(site, {})
        if cell.mode in ("DPRAM", "RAMW_BLOCK"):
            is_right = all(logical == physical for logical, physical in pins.items())
        else:
            nets = [cell.inputs.get(pin) for pin in PINS]
            signals = tuple(None if net is None else nets.index(net) for net in nets)
            arriving = {physical: signals[PINS.index(pin)] for pin, physical in pins.items()}
            before = _behaviour(int(cell.parameters["INITVAL"], 2), signals, cell.mode)
            after = tuple(map(arriving.get, PINS))
            is_right = site in tables and _behaviour(tables[site], after, cell.mode) == before
        if not is_right:
            yield f"{cell.name} at {site}"


@cache
def _behaviour(table: int, signals: tuple[int | None, ...], mode: str) -> list[tuple[int, int]]:
    """For each value of four signals: the LUT's output, and the carry that an adder generates.

    `signals` says which is on each pin. A pin with none is high.
    """
    behaviour = []
    for values in product((0, 1), repeat=4):
        index = sum((1 if on is None else values[on]) << bit for bit, on in enumerate(signals))
        output, of_a_and_b = table >> index & 1, table >> index % 4 & 1
        behaviour.append((output, of_a_and_b if mode == "CCU2" else 0))
    return behaviour


def _physical_pins(routed: Buffer) -> dict[Site, dict[str, str]]:
    """By LUT and logical pin."""
    found: dict[Site, dict[str, str]] = {}
    for match in INTO_LUT.finditer(routed):
        x, y, physical, logical, lut = map(bytes.decode, match.groups())
        site = Site(int(x), int(y), f"SLICE{PINS[int(lut) // 2]}.K{int(lut) % 2}")
        found.setdefault(site, {})[logical] = physical
    return found


def _tables(layout: bytes) -> dict[Site, int]:
    tables, x, y = {}, 0, 0
    for row, column, name, bits in TILE_OR_TABLE.findall(layout):
        if row:
            x, y = int(column), int(row)
        else:
            tables[Site(x, y, name.decode())] = int(bits, 2)
    return tables
