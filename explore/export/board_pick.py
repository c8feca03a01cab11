"""The best design that fits a board together with its test bed."""

import time
from collections.abc import Callable
from copy import copy
from typing import Any

from amaranth_src import ChoiceError, Variant
from boards.board import Board
from boards.zynq import ZYNQ_BOARDS
from flows.devices import target_named
from flows.open_flow import DoesNotFit

from ..search.pick.standings import Pick
from ..space import Space
from ..space.axes import AXES, PLACE_AXES
from ..workspace import Workspace
from .board_build import BoardBuild


def pick_for_board(
    board_name: str,
    space: Space,
    workspace: Workspace,
    *,
    where: list[str],
    budget: float,
    tell: Callable[[str], None],
    **question: Any,
) -> tuple[Pick, bool]:
    """Picks on the board's device, and again without each winner that the test bed crowds out.

    Also says whether the winner was routed in the test bed, which needs some budget to be left.
    """
    if zynq := ZYNQ_BOARDS.get(board_name.strip().lower()):
        raise ChoiceError(
            f"no open tool routes that board; pick --flow vivado --target {zynq.target}"
        )
    deadline, board = time.monotonic() + budget, Board.load(board_name)
    if space.values.keys() & PLACE_AXES or space.own_names:
        raise ChoiceError("--board has its own device and flow, and takes only generated cores")
    part = BoardBuild(Variant(), board, workspace.runner()).chip.part
    if not (target := target_named(part.lower())):
        raise ChoiceError(f"{board.name} has a {part}, which is no --target")
    space = copy(space)
    space.values = space.values | {"target": [target]}
    while True:
        left = max(0, deadline - time.monotonic())
        pick = workspace.pick(space, where=where, budget=left, **question)
        if not pick.ranking or time.monotonic() >= deadline:
            return pick, False
        variant = Variant.parse(pick.ranking[0].variant)
        tell(f"Routing {variant} with the test bed of {board.name}.")
        try:
            BoardBuild(variant, board, workspace.runner()).trial_route()
            return pick, True
        except DoesNotFit as error:
            tell(f"{error}.")
            larger = (variant.replace(cores=n) for n in AXES["cores"].values if n >= variant.cores)
            where = [*where, f"variant!={','.join(map(str, larger))}"]
