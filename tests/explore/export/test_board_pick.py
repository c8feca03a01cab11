"""`pick --board`, on made-up rows and with a made-up verdict on the test bed."""

import pytest

from benchmarks.dashboard_support import invent_sweep
from explore import ChoiceError, Space, Workspace
from explore.export.board_build import BoardBuild
from explore.export.board_pick import pick_for_board
from flows.open_flow import DoesNotFit

SERIAL = {"arch": "serial", "depth": 16, "cores": "1..3"}


def test_a_winner_that_the_test_bed_crowds_out_gives_way(tmp_path, monkeypatch):
    workspace, tried = Workspace(tmp_path), []
    with workspace.store(create=True) as store:
        invent_sweep(store, Space(**SERIAL, target="ice40-up5k").designs()[0], route_all=True)

    def trial_route(build):
        tried.append(build.variant.cores)
        if build.variant.cores > 1:
            raise DoesNotFit("it needs more cells")

    monkeypatch.setattr(BoardBuild, "trial_route", trial_route)
    question = {"where": [], "tell": print, "maximize": "gbps"}
    pick, is_confirmed = pick_for_board(
        "icebreaker", Space(**SERIAL), workspace, budget=60, **question
    )
    assert (pick.winner["cores"], pick.winner["target"], is_confirmed) == (1, "ice40-up5k", True)
    assert tried == [3, 2, 1]
    assert not pick_for_board("icebreaker", Space(**SERIAL), workspace, budget=0, **question)[1]
    with pytest.raises(ChoiceError, match="its own device"):
        pick_for_board("icebreaker", Space(target="ecp5-85f"), workspace, budget=0, **question)
