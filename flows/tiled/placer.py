"""The placement of one core in its rectangle, by simulated annealing."""

from collections import Counter

import numpy as np

from ..families.ecp5_die import PFU_SLOTS, Die, Site
from .annealing import Costs, try_moves
from .blocks import Blocks
from .congestion import MAX_TRACKS, summed, tracks
from .delay_model import Paths, find_paths, longest_path, timing_weights, wire_delay
from .grid import EMPTY, Grid, put_nearest
from .macros import LAYERS, NO_MACRO, Integers, Macros, Reals, find_macros
from .packed import Packed
from .spreading import spread
from .tiling import ROW_PITCH, Copy, Needs, Tiling, choose_tiling
from .wires import Wires

#: A rectangle in which some cells find no legal place is made larger by this factor.
GROWTH = 1.1
#: The temperature is in PFUs of wire, and falls in so many steps.
FIRST_TEMPERATURE, LAST_TEMPERATURE, STEPS = 8, 0.2, 150
#: Each step tries about so many moves, but goes through the macros within these numbers of times.
MOVES_PER_STEP, LEAST_ROUNDS, MOST_ROUNDS = 36_000, 8, 24
#: Chains get this many turns in a round, since they decide where the rest goes.
CHAIN_TURNS = 10
#: The reach of moves, in PFUs, is kept such that about this share of them is made.
ACCEPTED_SHARE, FIRST_REACH, LEAST_REACH = 0.25, 4.0, 1.7
#: A delay of the period over the sharpness makes a path e times as late.
FIRST_SHARPNESS, LAST_SHARPNESS = 15, 60
#: What a step adds to the toll of a PFU that has twice `MAX_TRACKS`.
TOLL_RATE = 0.3


def place_copies(
    packed: Packed, die: Die, most_copies: int, seed: int
) -> tuple[Needs, Tiling | None, list[list[Site]]]:
    """What the core needs, the rectangles, and each copy's sites. It may fit no rectangle."""
    macros = find_macros(packed)
    needs = Needs.of(packed, macros)
    while tiling := choose_tiling(die, needs, most_copies):
        if sites := _place(packed, macros, tiling, seed):
            return needs, tiling, sites
        # Flip-flops with many different resets and enables cannot be packed so tightly.
        needs = needs._replace(pfus=round(GROWTH * len(tiling.columns) * len(tiling.rows)))
    return needs, None, []


def _place(packed: Packed, macros: Macros, tiling: Tiling, seed: int) -> list[list[Site]]:
    """Each copy's sites; none if some cells find no legal place."""
    random = np.random.default_rng(seed)
    wires, paths, blocks = Wires.of(packed), find_paths(packed), Blocks(packed, tiling)
    grid = _empty_grid(packed, macros, tiling)

    def fix_blocks(wanted: Reals) -> Reals:
        grid.x[:], grid.y[:] = blocks.assign(wanted)
        return np.array([grid.x, np.interp(grid.y, grid.row_y, np.arange(len(grid.row_y)))])

    size = np.array([len(tiling.columns), len(tiling.rows)])
    if not _legalise(grid, macros, spread(macros, wires, paths, size, fix_blocks, random)):
        return []
    _anneal(macros, wires, paths, grid, random)

    def site(number: int, copy: Copy) -> Site:
        cell, macro = packed.cells[number], macros.macro[number]
        if macro == NO_MACRO:
            return copy.blocks[cell.type][blocks.site[number]]
        slot = PFU_SLOTS * (tiling.columns[0] + copy.dx) + grid.slot[macro] + macros.offset[number]
        return cell.at_slot(int(slot), tiling.rows[grid.row[macro]] + copy.dy)

    return [[site(number, copy) for number in range(len(packed.cells))] for copy in tiling.copies]


def _anneal(
    macros: Macros, wires: Wires, paths: Paths, grid: Grid, random: np.random.Generator
) -> None:
    shape = int(grid.row_y[-1]) + 1, grid.occupant.shape[1] // PFU_SLOTS
    delays = wire_delay(*np.indices((shape[1], shape[0] + 2 * ROW_PITCH), float))
    tolls, reach = np.zeros((2, *shape)), FIRST_REACH
    turns = np.repeat(
        np.arange(len(macros.span)), np.where(macros.span > PFU_SLOTS, CHAIN_TURNS, 1)
    )
    start, touching = _wires_by_macro(wires, macros)

    def extents() -> tuple[Integers, Integers]:
        dx, dy = (abs(at[wires.driver] - at[wires.sink]) for at in (grid.x, grid.y))
        return dx, dy

    temperatures = np.geomspace(FIRST_TEMPERATURE, LAST_TEMPERATURE, STEPS)
    sharpnesses = np.geomspace(FIRST_SHARPNESS, LAST_SHARPNESS, STEPS)
    for temperature, sharpness in zip(temperatures, sharpnesses, strict=True):
        scale = longest_path(paths, delays[extents()]) / sharpness
        lateness, arc_lateness = np.exp(delays / scale), np.exp(paths.delay / scale)
        excess = tracks(wires, grid.x, grid.y, shape) / MAX_TRACKS - 1
        tolls = np.maximum(0, tolls + TOLL_RATE * excess)
        for _ in range(np.clip(MOVES_PER_STEP // len(macros.span), LEAST_ROUNDS, MOST_ROUNDS)):
            # The lateness of all paths together costs as much as one PFU more of every wire.
            weights = len(wires.weight) * timing_weights(paths, arc_lateness, lateness[extents()])
            costs = Costs(wires, start, touching, summed(tolls), lateness, weights, weights.copy())
            chosen, chances = random.permutation(turns), random.random((len(turns), 3))
            accepted = try_moves(grid, macros, costs, chosen, chances, temperature, reach)
        reach = min(max(reach * (1 + accepted - ACCEPTED_SHARE), LEAST_REACH), FIRST_REACH)


def _wires_by_macro(wires: Wires, macros: Macros) -> tuple[Integers, Integers]:
    """`Costs.start` and `Costs.touching`."""
    by_macro: list[list[int]] = [[] for _ in macros.span]
    ends = zip(macros.macro[wires.driver], macros.macro[wires.sink], strict=True)
    for wire, its_macros in enumerate(ends):
        for macro in set(its_macros) - {NO_MACRO}:
            by_macro[macro].append(wire)
    return np.cumsum([0, *map(len, by_macro)]), np.array([w for each in by_macro for w in each])


def _empty_grid(packed: Packed, macros: Macros, tiling: Tiling) -> Grid:
    rows, columns = tiling.rows, tiling.columns
    return Grid(
        np.full((len(rows), len(columns) * PFU_SLOTS, len(LAYERS)), EMPTY),
        np.array(rows) - rows[0],
        *np.zeros((2, len(macros.span)), np.int64),
        *np.zeros((2, len(packed.cells)), np.int64),
    )


def _legalise(grid: Grid, macros: Macros, position: Reals) -> bool:
    """Gives each macro the free slots nearest to its position, if there are any."""
    resets = np.maximum.reduceat(macros.controls[macros.members, 1], macros.start[:-1])
    enables = np.maximum.reduceat(macros.controls[macros.members, 2], macros.start[:-1])
    # Long macros go first, and then the flip-flops of each reset, from the rarest.
    users = Counter(resets)
    rarity = np.array([users[reset] if reset else len(resets) for reset in resets])
    order = np.lexsort((enables, resets, rarity, -macros.span))
    thrifty = (resets > 0).astype(np.int64)
    return put_nearest(grid, macros, order, position[0], position[1], thrifty)
