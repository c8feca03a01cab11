"""The critical path, the blocks and the floorplan that a point's runs have stored."""

from collections.abc import Sequence

from db import Run
from reports.breakdown import Blocks, CriticalPath, blocks_of, median_path
from reports.floorplan import Floorplan

from .measured import DAMAGE


def breakdown(runs: Sequence[Run]) -> tuple[CriticalPath | None, Blocks | None]:
    """Runs of other flows and of earlier versions have neither, and damaged ones count as such."""
    try:
        return median_path(runs), blocks_of(runs)
    except DAMAGE:
        return None, None


def floorplan(runs: Sequence[Run]) -> Floorplan | None:
    """Only the tiled flow stores one."""
    try:
        return Floorplan.of(runs)
    except DAMAGE:
        return None
