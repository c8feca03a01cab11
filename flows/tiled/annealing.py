"""The compiled inner loop of simulated annealing: propose a move, price it, and perhaps make it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..families.ecp5_die import PFU_SLOTS
from .congestion import tolled_length
from .grid import EMPTY, Grid, has_room, is_inside, locate, occupy
from .macros import Integers, Macros, Reals
from .wires import Wires

#: The most macros that one move shifts.
MAX_SHIFTED = 160


class Costs(NamedTuple):
    """A placement costs the sum of its wires' tolled lengths and lateness, each with its weight."""

    wires: Wires
    #: The wires that leave or enter macro `m` are `touching[start[m]:start[m + 1]]`.
    start: Integers
    touching: Integers
    #: As `congestion.summed` gives them.
    tolls: Reals
    #: By a wire's length across and down. It grows exponentially with the wire's delay.
    lateness: Reals
    #: By wire: the factor on its lateness, and its cost as of the last move that was made.
    timing_weight: Reals
    cost: Reals


class Move(NamedTuple):
    """The macros that a move shifts, each with the row and slot that it goes to."""

    macro: Integers
    row: Integers
    slot: Integers
    #: By macro and by wire: the number of the last move that included it.
    macro_seen: Integers
    wire_seen: Integers
    #: By wire: its cost after that move.
    wire_cost: Reals


@njit(cache=True)
def try_moves(
    grid: Grid,
    macros: Macros,
    costs: Costs,
    chosen: Integers,
    chances: Reals,
    temperature: float,
    reach: float,
) -> float:
    """Tries to move each `chosen` macro by up to `reach` PFUs, and gives the share that moved.

    `chances` has three uniform random numbers for each.
    """
    move = Move(
        np.zeros(MAX_SHIFTED, np.int64),
        np.zeros(MAX_SHIFTED, np.int64),
        np.zeros(MAX_SHIFTED, np.int64),
        np.full(len(macros.span), -1),
        np.full(len(costs.cost), -1),
        np.zeros(len(costs.cost)),
    )
    for wire in range(len(costs.cost)):
        costs.cost[wire] = _cost(grid, costs, wire)
    priced = made = 0
    for number, macro in enumerate(chosen):
        alignment = macros.alignment[macro]
        down = round((2 * chances[number, 0] - 1) * reach)
        across = alignment * round((2 * chances[number, 1] - 1) * reach * PFU_SLOTS / alignment)
        count = _propose(grid, macros, move, number, macro, down, across)
        if not count:
            continue
        priced += 1
        change = _price(grid, macros, costs, move, number, count)
        is_accepted = change < -temperature * np.log(chances[number, 2])
        if is_accepted and _make(grid, macros, costs, move, count):
            made += 1
        else:
            for index in range(count):
                shifted = move.macro[index]
                locate(grid, macros, shifted, grid.row[shifted], grid.slot[shifted])
    return made / max(priced, 1)


@njit(cache=True, inline="always")
def _propose(
    grid: Grid, macros: Macros, move: Move, number: int, first: int, down: int, across: int
) -> int:
    """Shifts `first`, and whatever is in a shifted macro's way in the opposite direction.

    Gives the number of shifted macros, or 0 if there is no such move.
    """
    length = -(-macros.span[first] // PFU_SLOTS) * PFU_SLOTS
    # What is in the way of a chain that slides along its own row goes round to its other end.
    slides = down == 0 and macros.span[first] > abs(across)
    back = -length * np.sign(across) if slides else -across
    move.macro[0] = first
    move.row[0], move.slot[0] = grid.row[first] + down, grid.slot[first] + across
    move.macro_seen[first] = number
    index, count = 0, int(down != 0 or across != 0)
    while index < count:
        macro, row, slot = move.macro[index], move.row[index], move.slot[index]
        index += 1
        if not is_inside(grid, macros, macro, row, slot):
            return 0
        goes_forth = row - grid.row[macro] == down and slot - grid.slot[macro] == across
        for member in range(macros.start[macro], macros.start[macro + 1]):
            cell = macros.members[member]
            other = grid.occupant[row, slot + macros.offset[cell], macros.layer[cell]]
            if other == EMPTY or move.macro_seen[macros.macro[other]] == number:
                continue
            other = macros.macro[other]
            if count == MAX_SHIFTED or macros.span[other] > 4 * macros.span[first]:
                return 0
            move.macro[count], move.macro_seen[other] = other, number
            move.row[count] = grid.row[other] + (-down if goes_forth else down)
            move.slot[count] = grid.slot[other] + (back if goes_forth else across)
            count += 1
    return count


@njit(cache=True, inline="always")
def _price(grid: Grid, macros: Macros, costs: Costs, move: Move, number: int, count: int) -> float:
    """The move's change in cost. It leaves the cells located at their new places."""
    for index in range(count):
        locate(grid, macros, move.macro[index], move.row[index], move.slot[index])
    change = 0.0
    for index in range(count):
        macro = move.macro[index]
        for entry in range(costs.start[macro], costs.start[macro + 1]):
            wire = costs.touching[entry]
            if move.wire_seen[wire] != number:
                move.wire_seen[wire], move.wire_cost[wire] = number, _cost(grid, costs, wire)
                change += move.wire_cost[wire] - costs.cost[wire]
    return change


@njit(cache=True, inline="always")
def _cost(grid: Grid, costs: Costs, wire: int) -> float:
    driver, sink = costs.wires.driver[wire], costs.wires.sink[wire]
    x0, y0, x1, y1 = grid.x[driver], grid.y[driver], grid.x[sink], grid.y[sink]
    length = costs.wires.weight[wire] * tolled_length(costs.tolls, x0, y0, x1, y1)
    return float(length + costs.timing_weight[wire] * costs.lateness[abs(x1 - x0), abs(y1 - y0)])


@njit(cache=True)
def _make(grid: Grid, macros: Macros, costs: Costs, move: Move, count: int) -> bool:
    """Gives the macros their new slots, unless one of them has no room there."""
    for index in range(count):
        macro = move.macro[index]
        occupy(grid, macros, macro, grid.row[macro], grid.slot[macro], False)
    for index in range(count):
        if not has_room(grid, macros, move.macro[index], move.row[index], move.slot[index]):
            for done in range(index):
                occupy(grid, macros, move.macro[done], move.row[done], move.slot[done], False)
            for each in range(count):
                macro = move.macro[each]
                occupy(grid, macros, macro, grid.row[macro], grid.slot[macro], True)
            return False
        occupy(grid, macros, move.macro[index], move.row[index], move.slot[index], True)
    for index in range(count):
        macro = move.macro[index]
        grid.row[macro], grid.slot[macro] = move.row[index], move.slot[index]
        for entry in range(costs.start[macro], costs.start[macro + 1]):
            costs.cost[costs.touching[entry]] = move.wire_cost[costs.touching[entry]]
    return True
