"""A tiled layout's floorplan, read from its run and drawn in text."""

from collections.abc import Sequence
from string import ascii_uppercase, digits
from typing import NamedTuple, Self

from db import Run

from .breakdown import median_route
from .terminal import prose

#: The columns and rows of the die that one character of its map stands for.
DIE_SCALE = 4, 8
#: A PFU, by its LUTs in use.
SHADES = " ..::++##"
MAX_WIDTH = 76


class Floorplan(NamedTuple):
    #: The die's last column and row.
    die: list[int]
    #: By tile: its first column and row and its last, and the clock that its paths allow.
    tiles: list[list[int]]
    tile_mhz: list[float]
    #: For each row of a tile, a digit for each column: the LUTs in use there.
    luts: list[str]
    #: The column and row of each step of the critical path.
    path: list[list[int]]

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Self | None:
        """Of the median seed. Raises `LookupError`, `TypeError` or `ValueError` if damaged."""
        run = median_route(runs)
        if not run or not (stored := run.details.get("floorplan")):
            return None
        (columns, rows), tiles = (
            stored["die"],
            zip(stored["tiles"], stored["tile_mhz"], strict=True),
        )
        rectangles, clocks = zip(*tiles, strict=True)
        return cls(
            [int(columns), int(rows)],
            [
                [int(left), int(top), int(right), int(bottom)]
                for left, top, right, bottom in rectangles
            ],
            [float(mhz) for mhz in clocks],
            ["".join(str(min(int(digit), 8)) for digit in row) for row in stored["luts"]],
            [[int(x), int(y)] for x, y in stored["path"]],
        )

    @property
    def slowest(self) -> int:
        return self.tile_mhz.index(min(self.tile_mhz))


def floorplan_text(plan: Floorplan) -> str:
    names = (digits + ascii_uppercase)[1 : len(plan.tiles) + 1]
    left, top, right, bottom = plan.tiles[plan.slowest]
    clocks = ", ".join(f"{name}:{mhz}" for name, mhz in zip(names, plan.tile_mhz, strict=True))
    lines = [
        f"Floorplan: tiles of {right - left + 1} columns and {bottom - top + 1} rows on the die",
        *_framed(_die_map(plan, names)),
        prose(f"The MHz that each tile's paths allow: {clocks}"),
        prose(
            f"Tile {names[plan.slowest]}, darker where more LUTs are in use."
            " Its critical path runs from a to b and on."
        ),
        *_framed(_tile_map(plan)),
    ]
    return "\n".join(lines) + "\n"


def _die_map(plan: Floorplan, names: str) -> list[str]:
    def mark(x: int, y: int) -> str:
        tiles = zip(names, plan.tiles, strict=True)
        return next((n for n, (x0, y0, x1, y1) in tiles if x0 <= x <= x1 and y0 <= y <= y1), " ")

    xs, ys = (
        range(step // 2 + 1, end, step) for step, end in zip(DIE_SCALE, plan.die, strict=True)
    )
    return ["".join(mark(x, y) for x in xs) for y in ys]


def _tile_map(plan: Floorplan) -> list[str]:
    """A tile too wide for a terminal is shown at every second column."""
    left, top, *_ = plan.tiles[plan.slowest]
    step = 1 + len(plan.luts[0]) // (MAX_WIDTH + 1)
    rows = [[SHADES[int(digit)] for digit in row[::step]] for row in plan.luts]
    for letter, (x, y) in reversed(list(zip(ascii_uppercase.lower(), plan.path, strict=False))):
        # A block RAM may lie just outside, and is then marked at the nearest edge.
        row = rows[min(max(y - top, 0), len(rows) - 1)]
        row[min(max(x - left, 0) // step, len(row) - 1)] = letter
    return ["".join(row) for row in rows]


def _framed(rows: list[str]) -> list[str]:
    edge = "  +" + "-" * len(rows[0]) + "+"
    return [edge, *(f"  |{row}|" for row in rows), edge]
