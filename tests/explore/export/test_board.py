"""Bitstreams from the real tools."""

import hashlib
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

from amaranth_src import ChoiceError, Variant
from boards.board import Board
from explore.export.board import check_netlist, export_board
from explore.export.board_build import BoardBuild
from explore.export.tiled_build import TiledBuild
from explore.workspace import Workspace
from flows import bitstream, open_flow
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.open_flow import DoesNotFit
from flows.plan import FlowError
from flows.runner import Runner

pytestmark = pytest.mark.needs("verilator")

SMALL = Variant.parse("halfsiphash-2-4-iterative")


@pytest.fixture
def workspace(shared_folder):
    """Its job folders are those of the `runner` fixture."""
    return Workspace(shared_folder)


def unpacked(tool, path):
    program = Path(sys.executable).with_name(f"yowasp-{tool}")
    subprocess.run([program, path.name, "unpacked.txt"], cwd=path.parent, check=True)
    return (path.parent / "unpacked.txt").read_text()


def test_an_icebreaker_export_from_first_build_to_refusal(workspace, tmp_path):
    folder = tmp_path / "my bitstreams"
    text = export_board(SMALL, "icebreaker", None, folder, workspace)
    binary = folder / f"{SMALL}-icebreaker.bin"
    manifest = json.loads(binary.with_suffix(".json").read_text())
    assert f"openFPGALoader -b ice40_generic --write-flash '{binary}'\nCaution: " in text
    assert manifest["sha256"] == {binary.name: hashlib.sha256(binary.read_bytes()).hexdigest()}
    assert manifest["tools"].keys() == {"yosys", "nextpnr-ice40", "icepack"}
    assert manifest["verification"]["netlist"].startswith("right digests")
    assert all(timing["slack_ns"] >= 0 for timing in manifest["timing"].values())
    assert ".device 5k" in unpacked("iceunpack", binary)

    # The PLL's next clock is the first that the design misses.
    fresh = BoardBuild(SMALL, Board.load("icebreaker"), Runner(tmp_path / "other jobs"))
    faster = next(s.mhz for s in fresh.chip.pll.settings(12) if s.mhz > manifest["clock_mhz"])
    assert faster > manifest["timing"]["core"]["fmax_mhz"]
    assert fresh.pack(fresh.route(fresh.clock_for(manifest["clock_mhz"]))) == binary.read_bytes()

    good = binary.read_bytes()
    with pytest.raises(FlowError, match=r"misses timing.*not 60; lower --clock.*\.old-1"):
        export_board(SMALL, "icebreaker", 60, folder, workspace)
    assert {path.suffix for path in folder.iterdir()} == {".txt", ".old-1"}
    assert Path(f"{binary}.old-1").read_bytes() == good


def test_an_interleaved_core_for_the_ulx3s(workspace, tmp_path):
    variant = Variant.parse("halfsiphash-1-1-interleaved-bare")
    build = BoardBuild(variant, Board.load("ulx3s-85f"), workspace.runner())
    assert build.area().counts["brams"]
    ports = json.loads(build.synthesized.read("netlist.json"))["modules"]["harness"]["ports"]
    assert ports["esp32_gpio0"] == {"direction": "output", "bits": ["1"]}
    assert check_netlist(build).startswith("right digests")
    layout = build.route(build.clock_for(133.33))
    assert layout.timings["core"].mhz == pytest.approx(400 / 3)
    (tmp_path / "core.bit").write_bytes(build.pack(layout))
    configuration = unpacked("ecpunpack", tmp_path / "core.bit")
    assert ".device LFE5U-85F" in configuration
    assert "EHXPLLL" in configuration
    with pytest.raises(FlowError, match="no Fmax for the 125 MHz core clock"):
        found = open_flow.read_clocks(FAMILIES["ecp5"], layout.products)
        bitstream.name_clocks(build.chip, found, {"core": 125, "link": 25}, "")
    with pytest.raises(ChoiceError, match=r"block RAM of .* is specified for 212\.0 MHz"):
        build.route(build.clock_for(225))


def test_a_bitstream_through_the_tiled_flow(workspace, tmp_path):
    variant = Variant.parse("halfsiphash-1-1-serial-host-bare")
    with pytest.raises(ChoiceError, match="needs a board with an ECP5"):
        export_board(variant, "icebreaker", None, tmp_path, workspace, "tiled")
    build = TiledBuild(variant, Board.load("ulx3s-85f"), workspace.runner())
    layout = build.route(build.clock_for(100))
    assert layout.timings["core"].fmax_mhz > 120
    assert layout.timings["link"].slack_ns > 0
    (tmp_path / "core.bit").write_bytes(build.pack(layout))
    assert "EHXPLLL" in unpacked("ecpunpack", tmp_path / "core.bit")


def test_a_netlist_that_gives_other_digests_is_refused(workspace, monkeypatch):
    build = BoardBuild(SMALL, Board.load("icebreaker"), workspace.runner())
    monkeypatch.setattr(Variant, "compute", lambda *arguments: bytes(4))
    with pytest.raises(FlowError, match=r"netlist .* failed: wrong digest"):
        check_netlist(build)


def test_a_design_that_does_not_fit_is_refused(workspace, tmp_path):
    with pytest.raises(DoesNotFit, match=r"does not fit icestickplatform: .* ICESTORM_LC"):
        export_board(SMALL, "amaranth_boards.icestick:ICEStickPlatform", None, tmp_path, workspace)
    assert not list(tmp_path.iterdir())


def test_an_ecp5_12f_is_not_filled_beyond_its_data_sheet(workspace):
    variant = Variant.parse("halfsiphash-1-1-interleaved-bare")
    build = BoardBuild(variant, Board.load("ulx3s-12f"), workspace.runner())
    device = DEVICES["ecp5-12f"]
    assert (device.luts, device.brams) == (12_000, 32)
    # A design of that size takes minutes to map, so the limit comes down to this one's cores.
    with patch.dict(DEVICES, {"ecp5-12f": replace(device, luts=build.area().counts["luts"])}):
        with pytest.raises(DoesNotFit, match=r"does not fit ulx3s-12f: it needs [\d,]+ LUTs"):
            build.route(build.clock_for(50))


@pytest.mark.parametrize("mhz", [0, 15, 300, float("nan")])
def test_a_clock_beyond_the_pll_is_refused_before_any_tool_runs(tmp_path, mhz):
    with pytest.raises(ChoiceError, match=r"--clock takes 16\.125 to 270 MHz on icebreaker"):
        export_board(SMALL, "icebreaker", mhz, tmp_path / "out", Workspace(tmp_path / "work"))
    assert not list(tmp_path.iterdir())


def test_a_users_file_is_never_overwritten(tmp_path):
    theirs = tmp_path / f"{SMALL}-icebreaker.bin"
    theirs.write_text("mine")
    with pytest.raises(ChoiceError, match="nothing was written"):
        export_board(SMALL, "icebreaker", None, tmp_path, Workspace(tmp_path / "work"))
    assert theirs.read_text() == "mine"
