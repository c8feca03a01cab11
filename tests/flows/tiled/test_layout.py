"""The tiled flow's steps with the real tools, on a small design with every kind of cell."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from flows import open_flow
from flows.bitstream import pack_plan
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.families.family import BITSTREAM, LAYOUT
from flows.plan import FlowError
from flows.runner import Runner
from flows.tiled.packed import Packed
from flows.tiled.plans import TiledPlans
from flows.tiled.records import PACKED, PLACEMENT, STAMPED, TIMINGS, Placement, TileTiming
from tests.support.small_netlist import small_netlist

DEVICE = DEVICES["ecp5-25f"]
PLANS = TiledPlans(DEVICE.part, DEVICE.nextpnr_options, code="")


@pytest.fixture
def placed(runner):
    return runner.run(PLANS.placement(small_netlist(runner), 4, seed=1))


def clocks(runner, placed, copies):
    routed = runner.run(PLANS.route(placed, copies, seed=1))
    return [tile.clocks[0].fmax_mhz for tile in TileTiming.read_all(routed.read(TIMINGS))]


def test_the_design_has_every_kind_of_cell(placed):
    cells = Packed(placed.read(PACKED)).cells
    assert {cell.type for cell in cells} > {"DP16KD", "MULT18X18D", "TRELLIS_RAMW"}
    assert {pin for cell in cells for pin in cell.inputs} > {"FCI", "F1", "FXA", "CE", "LSR"}


def test_the_same_seed_gives_the_same_placement(runner, placed, tmp_path):
    netlist, elsewhere = small_netlist(runner), Runner(tmp_path)
    again, other = (elsewhere.run(PLANS.placement(netlist, 4, seed)) for seed in (1, 2))
    assert again.read(PLACEMENT) == placed.read(PLACEMENT) != other.read(PLACEMENT)
    assert len(Placement.read(placed.read(PLACEMENT)).sites) == 4


def test_the_first_tiles_of_a_layout_are_as_fast_as_those_tiles_alone(runner, placed):
    assert clocks(runner, placed, 4)[:2] == pytest.approx(clocks(runner, placed, 2), rel=0.08)


def test_a_layout_packs_into_a_bitstream(runner, placed):
    layout = runner.run(PLANS.route(placed, 2, seed=1)).read(LAYOUT)
    assert runner.run(pack_plan("ecp5", layout)).read(BITSTREAM)


def test_what_is_not_placed_or_routed_is_set_as_in_an_ordinary_build(runner, placed):
    """A block RAM's modes, and the constants on the blocks' pins."""
    command = (
        *open_flow.route_command(FAMILIES["ecp5"], DEVICE.nextpnr_options),
        "--textcfg",
        LAYOUT,
    )
    ordinary = replace(open_flow.route_plan(command, small_netlist(runner), 1), products=(LAYOUT,))

    def settings(plan):
        text = runner.run(plan).read(LAYOUT).decode()
        # Which kind of fabric pin serves a block's depends on its site, so ties are only counted.
        modes = re.findall(r"(?m)^enum: EBR\d(.*)", text)
        return Counter(modes) + Counter(re.findall(r"(?m)^enum: CIB\.J", text))

    assert settings(PLANS.route(placed, 1, seed=1)) == settings(ordinary)
    assert settings(ordinary).total() > 100


def test_the_proof_catches_sites_that_let_the_router_permute_adders_and_rams(runner, placed):
    plan = PLANS.route(placed, 1, seed=1)
    stamp, route, check = plan.commands
    # A netlist that nextpnr has placed has its sites as NEXTPNR_BEL.
    place = (*route[: route.index("--sdf")], "--no-route", "--write", STAMPED)
    with pytest.raises(FlowError, match=r"routing changed what \d+ LUTs compute"):
        runner.run(replace(plan, commands=(stamp, place, (*route, "--no-place"), check)))


def test_the_proof_catches_a_wrong_table(runner, placed):
    plan = PLANS.route(placed, 1, seed=1)
    stamp, route, check = plan.commands
    edit = f"import pathlib; p = pathlib.Path({LAYOUT!r})"
    edit += "; p.write_text(p.read_text().replace('K0.INIT 0', 'K0.INIT 1'))"
    with pytest.raises(FlowError, match=r"routing changed what \d+ LUTs compute"):
        runner.run(replace(plan, commands=(stamp, route, ("python", "-c", edit), check)))
