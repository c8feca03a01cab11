"""The choice of a rectangle for one core, and of the places for its copies."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..families.ecp5_die import PFU_SLOTS, Die, Site
from .macros import Macros
from .packed import BLOCKS, FLIP_FLOP, LUT, Packed

#: The most that one PFU of a rectangle holds on average. Beyond the third, routing gets slow.
MAX_LUTS, MAX_FLIP_FLOPS, MAX_WIRES = 6.0, 6.9, 15.0
#: Room beyond this multiple of the least area makes a core no faster.
AMPLE = 1.7
#: Adders lie along rows, so whole words flow up and down, and need width more than height.
HEIGHT_COST = 1.5
#: Wires get long in a rectangle whose sides differ by more than this factor.
MAX_ASPECT = 4
#: The rows of blocks recur at this pitch, so only the first few places to begin differ.
ROW_PITCH, FIRST_ROWS = 12, 3


class Needs(NamedTuple):
    """What a core asks of its rectangle."""

    pfus: int
    columns: int
    blocks: Mapping[str, int]

    @classmethod
    def of(cls, packed: Packed, macros: Macros) -> "Needs":
        count = Counter(cell.type for cell in packed.cells)
        pfus = max(
            count[LUT] / MAX_LUTS,
            count[FLIP_FLOP] / MAX_FLIP_FLOPS,
            len(packed.routed_wires) / MAX_WIRES,
        )
        longest = math.ceil(macros.span.max() / PFU_SLOTS)
        return cls(math.ceil(pfus), longest, {kind: count[kind] for kind in BLOCKS if count[kind]})

    def __str__(self) -> str:
        blocks = [f"{count} {BLOCKS[kind]}" for kind, count in self.blocks.items()]
        return " and ".join([f"{self.pfus:,} PFUs", *blocks])


class Copy(NamedTuple):
    #: How far it is from the first copy.
    dx: int
    dy: int
    #: Its sites for each type of block, from left to right.
    blocks: Mapping[str, list[Site]]


class Tiling(NamedTuple):
    #: The first copy's columns and rows of logic.
    columns: range
    rows: list[int]
    copies: list[Copy]


def choose_tiling(die: Die, needs: Needs, wanted: int) -> Tiling | None:
    """The rectangle of which the most copies fit, up to `wanted`, and then the most compact."""

    wanted = min([wanted, *(len(die.blocks[kind]) // n for kind, n in needs.blocks.items() if n)])

    def merit(columns: range, rows: list[int], copies: int) -> tuple[int, float]:
        useful_area = min(len(columns) * len(rows), AMPLE * needs.pfus)
        return min(copies, wanted), useful_area / (
            len(columns) + HEIGHT_COST * (rows[-1] - rows[0] + 1)
        )

    shapes = [(xs, ys, _offsets(die, xs, ys)[:wanted]) for xs, ys in _rectangles(die, needs)]
    shapes.sort(key=lambda shape: merit(shape[0], shape[1], len(shape[2])), reverse=True)
    best, best_merit = None, (0, math.inf)
    for columns, rows, offsets in shapes:
        if merit(columns, rows, len(offsets)) <= best_merit:
            break  # Blocks can only lower a count, so none of the rest is better.
        copies = list(_with_blocks(die, needs, columns, rows, offsets))
        if merit(columns, rows, len(copies)) > best_merit:
            best, best_merit = Tiling(columns, rows, copies), merit(columns, rows, len(copies))
    return best


def _rectangles(die: Die, needs: Needs) -> Iterator[tuple[range, list[int]]]:
    """Those that are large enough. They begin at the top, or just below a row of blocks."""
    all_rows, columns = die.rows, len(die.columns)
    firsts = [index for index, row in enumerate(all_rows) if row - 1 not in all_rows]
    for first in firsts[:FIRST_ROWS]:
        for height in range(1, len(all_rows) - first + 1):
            least = max(needs.columns, math.ceil(needs.pfus / height))
            ample = max(least, math.ceil(AMPLE * needs.pfus / height))
            for width in sorted({ample, *(columns // n for n in range(1, columns))}):
                if least <= width <= columns and max(width / height, height / width) <= MAX_ASPECT:
                    yield die.columns[:width], all_rows[first:][:height]


def _offsets(die: Die, columns: range, rows: list[int]) -> list[tuple[int, int]]:
    """Where copies find logic under each of their rows. They are spread over the die's width."""
    logic, across = set(die.rows), len(die.columns) // len(columns)
    downs = [0]
    for dy in range(die.last_row - rows[-1] + 1):
        if dy > downs[-1] + rows[-1] - rows[0] and all(row + dy in logic for row in rows):
            downs.append(dy)
    return [(n * (len(die.columns) // across), dy) for dy in downs for n in range(across)]


def _with_blocks(
    die: Die, needs: Needs, columns: range, rows: list[int], offsets: list[tuple[int, int]]
) -> Iterator[Copy]:
    """The copies that find their blocks within their own columns, and near their rows."""
    free = {kind: set(die.blocks[kind]) for kind in needs.blocks}
    for dx, dy in offsets:
        left, right = columns[0] + dx, columns[-1] + dx
        top, bottom = rows[0] + dy, rows[-1] + dy
        blocks = {}
        for kind, count in needs.blocks.items():
            near = [
                (abs(2 * site.y - top - bottom), abs(2 * site.x - left - right), site)
                for site in free[kind]
                if left <= site.x <= right and top - ROW_PITCH <= site.y <= bottom + ROW_PITCH
            ]
            blocks[kind] = sorted(site for *_, site in sorted(near)[:count])
        if all(len(blocks[kind]) == count for kind, count in needs.blocks.items()):
            for kind, sites in blocks.items():
                free[kind] -= set(sites)
            yield Copy(dx, dy, blocks)
