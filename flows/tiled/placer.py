"""The placement of one core in its rectangle, by simulated annealing."""

from collections import Counter

import numpy as np

from ..families.ecp5_die import PFU_SLOTS, Die, Site
from .annealing import Costs, try_moves
from .congestion import MAX_TRACKS, summed, tracks
from .delay_model import Paths, find_paths, longest_path, timing_weights, wire_delay
from .grid import EMPTY, Grid, put_nearest
from .macros import LAYERS, NO_MACRO, Integers, Macros, Reals, find_macros
from .packed import BLOCKS, Packed
from .spreading import spread
from .tiling import ROW_PITCH, Needs, Tiling, choose_tiling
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
        if first := _place_first(packed, macros, tiling, seed):
            blocks = _block_order(packed)
            sites = [
                [
                    copy.blocks[cell.type][blocks[number]]
                    if number in blocks
                    else Site(site.x + copy.dx, site.y + copy.dy, site.name)
                    for number, (cell, site) in enumerate(zip(packed.cells, first, strict=True))
                ]
                for copy in tiling.copies
            ]
            return needs, tiling, sites
        # Flip-flops with many different resets and enables cannot be packed so tightly.
        needs = needs._replace(pfus=round(GROWTH * len(tiling.columns) * len(tiling.rows)))
    return needs, None, []


def _place_first(packed: Packed, macros: Macros, tiling: Tiling, seed: int) -> list[Site] | None:
    """The site of each cell in the first copy, or `None` if the cells find no legal places."""
    random = np.random.default_rng(seed)
    wires, paths, blocks = Wires.of(packed), find_paths(packed), _block_order(packed)
    grid = _empty_grid(packed, macros, tiling, blocks)
    size, fixed = (
        np.array([len(tiling.columns), len(tiling.rows)]),
        np.array([grid.x, grid.y], float),
    )
    if not _legalise(grid, macros, spread(macros, wires, paths, size, fixed, random)):
        return None
    _anneal(macros, wires, paths, grid, random)
    first_slot = PFU_SLOTS * tiling.columns[0]
    return [
        tiling.copies[0].blocks[cell.type][blocks[number]]
        if number in blocks
        else cell.at_slot(
            int(first_slot + grid.slot[macro] + macros.offset[number]), tiling.rows[grid.row[macro]]
        )
        for number, (cell, macro) in enumerate(zip(packed.cells, macros.macro, strict=True))
    ]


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


def _block_order(packed: Packed) -> dict[int, int]:
    """Which of a copy's sites each block takes. Going by name keeps a memory's together."""
    order: dict[int, int] = {}
    for kind in BLOCKS:
        cells = sorted((cell.name, n) for n, cell in enumerate(packed.cells) if cell.type == kind)
        order |= {number: index for index, (_, number) in enumerate(cells)}
    return order


def _empty_grid(packed: Packed, macros: Macros, tiling: Tiling, blocks: dict[int, int]) -> Grid:
    rows, columns = tiling.rows, tiling.columns
    grid = Grid(
        np.full((len(rows), len(columns) * PFU_SLOTS, len(LAYERS)), EMPTY),
        np.array(rows) - rows[0],
        *np.zeros((2, len(macros.span)), np.int64),
        *np.zeros((2, len(packed.cells)), np.int64),
    )
    # The copies' blocks are not all in the same place, so the logic is laid out for the middle.
    for number, index in blocks.items():
        sites = [(copy, copy.blocks[packed.cells[number].type][index]) for copy in tiling.copies]
        places = [
            (site.x - copy.dx - columns[0], site.y - copy.dy - rows[0]) for copy, site in sites
        ]
        grid.x[number], grid.y[number] = (np.min(places, 0) + np.max(places, 0)) // 2
    return grid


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
