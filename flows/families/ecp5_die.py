"""Where an ECP5 has its logic, block RAMs and multipliers."""

import re
from typing import NamedTuple

#: The LUTs, and the flip-flops, of a PFU: the block of logic at one column of one row.
PFU_SLOTS = 8


class Site(NamedTuple):
    """A place for one cell, which nextpnr calls a BEL."""

    x: int
    y: int
    name: str

    @classmethod
    def parse(cls, text: str) -> "Site":
        ((x, y, name),) = re.findall(r"X(\d+)/Y(\d+)/(.*)", text)
        return cls(int(x), int(y), name)

    def __str__(self) -> str:
        return f"X{self.x}/Y{self.y}/{self.name}"


class Die(NamedTuple):
    last_column: int
    last_row: int
    ram_rows: tuple[int, ...]
    multiplier_rows: tuple[int, ...]
    #: In those rows, the first column of each group of four blocks.
    group_columns: tuple[int, ...]

    @classmethod
    def of(cls, part: str) -> "Die":
        """The die of a part such as LFE5U-85F-6BG381C."""
        return DIES[part.split("-")[1]]

    @property
    def columns(self) -> range:
        return range(2, self.last_column + 1)

    @property
    def rows(self) -> list[int]:
        """The rows of logic."""
        blocks = (*self.ram_rows, *self.multiplier_rows)
        return [row for row in range(2, self.last_row + 1) if row not in blocks]

    @property
    def blocks(self) -> dict[str, list[Site]]:
        """The sites of the block RAMs and of the multipliers, by nextpnr's type of cell."""
        groups = self.group_columns
        return {
            "DP16KD": [
                Site(x + 2 * n, y, f"EBR{n}")
                for y in self.ram_rows
                for x in groups
                for n in range(4)
            ],
            "MULT18X18D": [
                Site(x + n, y, f"MULT18_{n}")
                for y in self.multiplier_rows
                for x in groups
                for n in (0, 1, 4, 5)
            ],
        }


DIES = {
    "85F": Die(124, 93, (22, 46, 70, 82), (10, 34, 58), (*range(4, 59, 9), *range(69, 115, 9))),
    "45F": Die(88, 69, (10, 34, 58), (22, 46), (*range(4, 32, 9), *range(42, 79, 9))),
    # The 12F is a 25F's die.
    **dict.fromkeys(("25F", "12F"), Die(70, 48, (25, 37), (13,), (4, 13, 22, 33, 42, 51, 60))),
}
