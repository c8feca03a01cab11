"""Strategies of the open flow, as `--flow open+NAME`."""

import json
import shlex

import pytest

from explore import ChoiceError, Design, Space, Variant, Workspace
from flows import open_flow
from flows.families import FAMILIES
from tests.support import NAME, SWEEP, listed, query, quick_router


def test_each_set_of_strategies_has_one_name(tmp_path):
    space = Space(flow="open+static+nowidelut, OPEN+nowidelut+static+static, open")
    assert space.values["flow"] == ["open+nowidelut+static", "open"]
    assert Space(flow="all").values["flow"] == ["open", "tiled", "vivado"]
    with pytest.raises(ChoiceError, match=r"open with any of \+heap, .*, not 'open\+fast'"):
        Space(flow="open+fast")
    design = Design(Variant.parse(NAME), flow="open+static+nowidelut")
    with pytest.raises(ChoiceError, match=r"is called open\+nowidelut\+static"):
        Workspace(tmp_path).sweep([design])


@pytest.mark.parametrize(
    ("target", "flow", "reason"),
    [
        ("ice40-hx8k", "open+nowidelut", "iCE40 has no strategy nowidelut; it has heap"),
        ("ecp5-85f", "open+heap+static", "two of its strategies set --placer"),
        ("osu018", "open+static", "only the open flow of an FPGA"),
        ("xc7z020", "vivado+nowidelut", "only the open flow of an FPGA"),
    ],
)
def test_a_strategy_that_does_not_apply_is_skipped_with_the_reason(target, flow, reason):
    designs, skipped = Space(arch="iterative", target=target, flow=f"open,{flow}").designs()
    assert [design.flow for design in designs] == ["open"]
    (message,) = skipped
    assert reason in message


def test_a_strategy_overrides_the_placer_of_a_congested_design():
    command = open_flow.route_command(FAMILIES["ecp5"].using(["heap"]), (), congested=True)
    assert command[-2:] == ("--placer", "heap")
    assert command.count("--placer") == 1


def test_each_strategy_has_its_own_row_and_its_own_export(explore, tmp_path):
    # The stand-in reports 50 MHz more if it is given the static placer.
    env = quick_router(tmp_path, 'case "$*" in *"--placer static"*) seed=$((seed + 50));; esac')
    explore(*SWEEP, "--flow", "open,open+static,open+static+nowidelut", env=env)
    rows = {row["flow"]: row for row in listed(explore)}
    clocks = {flow: row["fmax_mhz"] for flow, row in rows.items()}
    assert clocks == {"open": 101, "open+static": 151, "open+nowidelut+static": 151}
    assert [row["flow"] for row in listed(explore, "--flow", "open")] == ["open"]

    explore(*SWEEP, "--flow", "open+unfenced", env=env)
    assert query(tmp_path / "explore-work", "SELECT count(DISTINCT series) FROM points") == [(4,)]

    cells = "SELECT flow, details FROM points JOIN runs ON synthesis = key"
    found = query(tmp_path / "explore-work", cells)
    has_wide_luts = {flow: "PFUMX" in json.loads(details)["cells"] for flow, details in found}
    assert has_wide_luts == {flow: "nowidelut" not in flow for flow in (*rows, "open+unfenced")}

    question = ("--flow", "open+static", "--cores", 1, "--maximize", "gbps", "--format", "json")
    picked = json.loads(explore("pick", *SWEEP[1:-1], *question, env=env).stdout)[0]
    assert (picked["flow"], picked["fmax_mhz"]) == ("open+static", 151)
    explore(*shlex.split(picked["export_command"])[1:], env=env)
    (datasheet,) = (tmp_path / picked["variant"]).glob("*.md")
    assert "Flow: `open+static`" in datasheet.read_text()
    assert "| 151.0 |" in datasheet.read_text()
