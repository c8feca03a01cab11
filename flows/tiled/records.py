"""The files that the tiled flow's steps hand on. Reading them needs neither numpy nor numba."""

from typing import NamedTuple, Self

import orjson

from ..breakdown.critical_path import Hop
from ..families.family import Clock

PACKED, PLACEMENT, STAMPED, ROUTED = "packed.json", "placement.json", "stamped.json", "routed.json"
TIMINGS = "timings.json"


class Placement(NamedTuple):
    """Where each copy of a core goes. With no copies, the core fits no rectangle."""

    #: By copy: the site of each of `Packed.cells`.
    sites: list[list[str]]
    #: By copy: the first column and row of its rectangle, and the last.
    rectangles: list[list[int]]
    #: For each row of a rectangle, a digit for each column: the LUTs in use there.
    luts: list[str]
    #: What the core needs, in words.
    needs: str

    @classmethod
    def read(cls, text: bytes) -> Self:
        return cls(**orjson.loads(text))


class TileTiming(NamedTuple):
    """The timing of one routed copy."""

    clocks: list[Clock]
    #: Its critical path, and the column and row of each cell on it.
    hops: list[Hop]
    places: list[list[int]]

    @classmethod
    def read_all(cls, text: bytes) -> list[Self]:
        return [
            cls([Clock(*clock[:2]) for clock in clocks], [Hop(*hop) for hop in hops], places)
            for clocks, hops, places in orjson.loads(text)
        ]
