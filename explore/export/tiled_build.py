"""A board's bitstream through the tiled flow's placer."""

from amaranth_src import ChoiceError, Variant
from boards.board import Board
from flows.families.family import Clock
from flows.open_flow import DoesNotFit
from flows.runner import Products, Runner
from flows.tiled.records import PLACEMENT, TIMINGS, Placement, TileTiming

from ..measure.tiled_flow import tiled_plans
from .board_build import SEED, BoardBuild


class TiledBuild(BoardBuild):
    """The cores and their test bed are one tile, since both have paths on the fast clock."""

    def __init__(self, variant: Variant, board: Board, runner: Runner) -> None:
        super().__init__(variant, board, runner)
        if self.chip.family != "ecp5":
            raise ChoiceError(f"--flow tiled needs a board with an ECP5, which {board.name} is not")

    def _lay_out(self, design: bytes, pins: bytes) -> tuple[Products, list[Clock]]:
        plans = tiled_plans(self.chip.part, self.chip.nextpnr_options)
        placed = self._run(plans.placement(design, 1, SEED, pins), "route")
        if not (placement := Placement.read(placed.read(PLACEMENT))).sites:
            raise DoesNotFit(f"needs a rectangle with {placement.needs}; try --flow open")
        routed = self._run(plans.route(placed, 1, SEED), "route")
        (tile,) = TileTiming.read_all(routed.read(TIMINGS))
        return routed, tile.clocks
