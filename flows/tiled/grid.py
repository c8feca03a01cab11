"""The slots of a rectangle, and the compiled steps that put macros into them."""

from typing import NamedTuple

from numba import njit

from ..families.ecp5_die import PFU_SLOTS
from .macros import CONTROL_SCOPES, Integers, Macros, Reals

EMPTY = -1
#: How much further a flip-flop goes, in PFUs, to share a PFU with its own kind.
SHARING_DETOUR = 4


class Grid(NamedTuple):
    #: The cell in each row, slot and layer.
    occupant: Integers
    #: By row: its distance from the first on the die, where rows of blocks lie between.
    row_y: Integers
    #: By macro: its row and its first slot.
    row: Integers
    slot: Integers
    #: By cell: its PFU's position in the rectangle. Blocks have one too, which never changes.
    x: Integers
    y: Integers


@njit(cache=True, inline="always")
def is_inside(grid: Grid, macros: Macros, macro: int, row: int, slot: int) -> bool:
    rows, slots, _ = grid.occupant.shape
    in_row = slot >= 0 and slot + macros.span[macro] <= slots
    return bool(0 <= row < rows and in_row and slot % macros.alignment[macro] == 0)


@njit(cache=True)
def has_room(grid: Grid, macros: Macros, macro: int, row: int, slot: int) -> bool:
    """Whether its slots are free, and its neighbours there need the same controls."""
    for member in range(macros.start[macro], macros.start[macro + 1]):
        cell = macros.members[member]
        own = slot + macros.offset[cell]
        if grid.occupant[row, own, macros.layer[cell]] != EMPTY:
            return False
        for control, scope in enumerate(CONTROL_SCOPES):
            needed = macros.controls[cell, control]
            if not needed:
                continue
            for near in range(own - own % scope, own - own % scope + scope):
                for layer in range(2):
                    other = grid.occupant[row, near, layer]
                    if other != EMPTY and 0 != macros.controls[other, control] != needed:
                        return False
    return True


@njit(cache=True, inline="always")
def locate(grid: Grid, macros: Macros, macro: int, row: int, slot: int) -> None:
    """Sets the position from which wires are measured, and takes no slot."""
    for member in range(macros.start[macro], macros.start[macro + 1]):
        cell = macros.members[member]
        grid.x[cell] = (slot + macros.offset[cell]) // PFU_SLOTS
        grid.y[cell] = grid.row_y[row]


@njit(cache=True)
def occupy(grid: Grid, macros: Macros, macro: int, row: int, slot: int, taken: bool) -> None:
    """Takes the macro's slots at that place, or frees them."""
    for member in range(macros.start[macro], macros.start[macro + 1]):
        cell = macros.members[member]
        grid.occupant[row, slot + macros.offset[cell], macros.layer[cell]] = (
            cell if taken else EMPTY
        )


@njit(cache=True)
def put_nearest(
    grid: Grid, macros: Macros, order: Integers, x: Reals, y: Reals, thrifty: Integers
) -> bool:
    """Puts each macro as near to column `x` and row `y` as it can. False if one finds no room.

    A `thrifty` one avoids a PFU with no flip-flop yet, which it would close to all other resets.
    """
    rows, slots, _ = grid.occupant.shape
    for macro in order:
        least, best_row, best_slot = 1e9, EMPTY, EMPTY
        for row in range(rows):
            for first in range(0, slots, PFU_SLOTS):
                distance = abs(first / PFU_SLOTS - x[macro]) + abs(row - y[macro])
                if distance >= least:
                    continue
                is_unused = True
                for slot in range(first, first + PFU_SLOTS):
                    is_unused &= grid.occupant[row, slot, 1] == EMPTY
                distance += SHARING_DETOUR * thrifty[macro] * is_unused
                for slot in range(first, first + PFU_SLOTS):
                    if (
                        distance < least
                        and is_inside(grid, macros, macro, row, slot)
                        and has_room(grid, macros, macro, row, slot)
                    ):
                        least, best_row, best_slot = distance, row, slot
        if best_row == EMPTY:
            return False
        grid.row[macro], grid.slot[macro] = best_row, best_slot
        occupy(grid, macros, macro, best_row, best_slot, True)
        locate(grid, macros, macro, best_row, best_slot)
    return True
