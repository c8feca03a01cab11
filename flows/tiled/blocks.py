"""The choice of a site for each block RAM and multiplier."""

import numpy as np

from .macros import Integers, Reals
from .packed import Packed
from .tiling import Tiling


class Blocks:
    def __init__(self, packed: Packed, tiling: Tiling) -> None:
        self._packed, self._tiling = packed, tiling
        #: By cell: which of each copy's sites of its type it takes.
        self.site: dict[int, int] = {}

    def assign(self, wanted: Reals) -> Integers:
        """Gives blocks the sites that lie as the `wanted` positions of all cells do.

        Returns, by cell, a block's position in the rectangle.
        """
        positions = np.zeros(wanted.shape, np.int64)
        for kind in self._tiling.copies[0].blocks:
            cells = np.flatnonzero([cell.type == kind for cell in self._packed.cells])
            sites = self._positions(kind)
            for block, site in _matched(wanted[:, cells], sites, *[np.arange(len(cells))] * 2):
                self.site[int(cells[block])], positions[:, cells[block]] = site, sites[:, site]
        return positions

    def _positions(self, kind: str) -> Integers:
        """The copies' sites may differ, so the logic is laid out for the middle of them."""
        left, top = self._tiling.columns[0], self._tiling.rows[0]
        places = [
            [(site.x - copy.dx - left, site.y - copy.dy - top) for site in copy.blocks[kind]]
            for copy in self._tiling.copies
        ]
        middle: Integers = (np.min(places, 0) + np.max(places, 0)).T // 2
        return middle


def _matched(
    wanted: Reals, offered: Integers, blocks: Integers, sites: Integers
) -> list[tuple[int, int]]:
    """Pairs blocks with sites by halving both along the sites' longer side, again and again."""
    if len(blocks) == 1:
        return [(int(blocks[0]), int(sites[0]))]
    axis, half = np.argmax(np.ptp(offered[:, sites], axis=1)), len(blocks) // 2
    blocks = blocks[np.argsort(wanted[axis, blocks], kind="stable")]
    sites = sites[np.argsort(offered[axis, sites], kind="stable")]
    first = _matched(wanted, offered, blocks[:half], sites[:half])
    return first + _matched(wanted, offered, blocks[half:], sites[half:])
