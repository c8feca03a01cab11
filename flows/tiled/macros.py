"""Macros: the groups of logic cells that must move as one, such as a carry chain."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..families.ecp5_die import PFU_SLOTS
from .packed import FLIP_FLOP, LUT, RAM_WRITE_PORT, Cell, Packed

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

#: The macro of a block RAM or a multiplier, which the placer does not move.
NO_MACRO = -1
#: A slot has room for one cell of each layer.
LAYERS = {LUT: 0, FLIP_FLOP: 1, RAM_WRITE_PORT: 2}
#: The slots that share each of the things that `_shared_controls` lists.
CONTROL_SCOPES = (PFU_SLOTS, PFU_SLOTS, 2, 1)
#: By a pin with a dedicated wire: the slots by which its cell is to the right of the driver.
TIES = {"FCI": 1, "DI": 0, "F1": -1}
#: How the names of a LUT RAM's cells end: its write port's, and the others' by slots from that.
RAM_PORT = "$RAMW_SLICE"
RAM_PARTS = {f"$DPRAM_COMB{n}": n - 4 for n in range(4)} | {"$RAMW_BLOCK0": 0, "$RAMW_BLOCK1": 1}


class Macros(NamedTuple):
    """Arrays for the compiled loops. Cells are numbered as in `Packed.cells`."""

    #: The cells of macro `m` are `members[start[m]:start[m + 1]]`.
    start: Integers
    members: Integers
    #: By macro: its length in slots, and the number of which its first slot is a multiple.
    span: Integers
    alignment: Integers
    #: By cell: its macro, its slot within that, and its layer.
    macro: Integers
    offset: Integers
    layer: Integers
    #: By cell: a number for each of `_shared_controls`, or 0 if it needs none.
    controls: Integers


def find_macros(packed: Packed) -> Macros:
    cells, groups = packed.cells, _tied_cells(packed)
    macro, offset = np.full(len(cells), NO_MACRO), np.zeros(len(cells), np.int64)
    for number, group in enumerate(groups):
        slots = np.array(list(group.values()))
        macro[list(group)], offset[list(group)] = number, slots - slots.min()
    spans = [int(offset[list(group)].max()) + 1 for group in groups]
    numbers: dict[Hashable, int] = {None: 0}
    controls = [[numbers.setdefault(c, len(numbers)) for c in _shared_controls(x)] for x in cells]
    return Macros(
        start=np.cumsum([0, *map(len, groups)]),
        members=np.array([cell for group in groups for cell in group]),
        span=np.array(spans),
        alignment=np.array(
            [_alignment(cells[next(iter(g))], n) for g, n in zip(groups, spans, strict=True)]
        ),
        macro=macro,
        offset=offset,
        layer=np.array([LAYERS.get(cell.type, -1) for cell in cells]),
        controls=np.array(controls),
    )


def _tied_cells(packed: Packed) -> list[dict[int, int]]:
    """The logic cells in groups, each with its slot from the first, which is a LUT if any is."""
    neighbours: dict[int, dict[int, int]] = defaultdict(dict)
    for one, other, slots in _ties(packed):
        neighbours[one][other], neighbours[other][one] = slots, -slots
    groups = []
    seen: set[int] = set()
    for first, cell in enumerate(packed.cells):
        is_lone = cell.type == FLIP_FLOP and first not in neighbours
        if (cell.type == LUT or is_lone) and first not in seen:
            group, waiting = {first: 0}, [first]
            for member in waiting:
                for other in neighbours[member].keys() - group.keys():
                    group[other] = group[member] + neighbours[member][other]
                    waiting.append(other)
            groups.append(group)
            seen.update(group)
    return groups


def _ties(packed: Packed) -> Iterator[tuple[int, int, int]]:
    """Pairs of cells, with the slots by which the second must be to the right of the first."""
    for wire in packed.wires:
        if wire.pin in ("FXA", "FXB"):
            # A multiplexer lies between the two LUT5s or the two LUT6s that it chooses from.
            slots = 1 if "F1" in packed.cells[wire.driver].inputs else 2
            yield wire.driver, wire.sink, -slots if wire.pin == "FXA" else slots
        elif wire.pin in TIES:
            yield wire.driver, wire.sink, TIES[wire.pin]
    numbers = {cell.name: number for number, cell in enumerate(packed.cells)}
    for name, port in numbers.items():
        if name.endswith(RAM_PORT):
            for part, slots in RAM_PARTS.items():
                yield port, numbers[name.removesuffix(RAM_PORT) + part], slots


def _alignment(lut: Cell, span: int) -> int:
    """Chains and RAMs begin a PFU. A multiplexer's 2, 4 or 8 LUTs are aligned to their number."""
    return span if lut.mode == "LOGIC" else PFU_SLOTS


def _shared_controls(cell: Cell) -> tuple[Hashable, ...]:
    """What a cell needs of the wiring that it shares with its neighbours, as nextpnr checks it.

    These are a PFU's inverters on clock and reset, its clock and reset, a slice's clock enable,
    and a slot's M pin, which serves either the flip-flop or a multiplexer.
    """
    setting, net = cell.parameters.get, cell.inputs.get
    m_pin = cell.type if "M" in cell.inputs else None
    if cell.type == FLIP_FLOP:
        inverted = setting("CLKMUX") == "INV", setting("LSRMUX") == "INV"
        clock_and_reset = net("CLK"), net("LSR"), setting("SRMODE") == "ASYNC"
        return inverted, clock_and_reset, (net("CE"), setting("CEMUX"), setting("GSR")), m_pin
    if cell.mode == "DPRAM":
        return (setting("WCKMUX") == "INV", setting("WREMUX") == "INV"), None, None, m_pin
    return None, None, None, m_pin
