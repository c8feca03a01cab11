"""Boards from their platforms, and our PLL settings against the tools' own calculators."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from amaranth_src import ChoiceError, Variant
from boards import BOARDS
from boards.board import Board
from explore.export.board_build import BoardBuild
from flows.bitstream import constraints
from flows.families import gowin, ice40


def chip_of(name):
    return BoardBuild(Variant(), Board.load(name), runner=None).chip


def test_importing_boards_and_its_driver_does_not_import_amaranth():
    code = "import sys, boards, boards.driver; print('amaranth' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("name", BOARDS)
def test_each_board_has_its_pins_and_a_pll(name):
    board = Board.load(name.upper())
    assert board.name == name
    assert len({pin for pin, _ in board.pins.values()}) == 3 + name.startswith("ulx3s")
    assert chip_of(name).pll.settings(board.oscillator_mhz)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ulx3s-12f", "-b ulx3s --write-sram"),
        ("ecpix5-45f", "-b ecpix5 --write-sram"),
        ("ecpix5-85f-r03", "-b ecpix5_r03 --write-sram"),
        ("ice40-hx8k-evn", "-b ice40_generic --write-sram"),
        ("icebreaker", "-b ice40_generic --write-flash"),
        ("amaranth_boards.icestick:ICEStickPlatform", "-b YOUR_BOARD --write-sram"),
    ],
)
def test_no_load_command_writes_the_flash_unannounced(name, options):
    board = Board.load(name)
    assert board.load_command(Path("a b.bin")) == f"openFPGALoader {options} 'a b.bin'"
    assert ("flash" in options) == ("overwrites the flash" in board.entry.caution)


def test_a_ulx3s_named_by_its_class_holds_the_esp32s_pin_too():
    board = Board.load("amaranth_boards.ulx3s:ULX3S_45F_Platform")
    assert board.pins["esp32_gpio0"][0] == "L2"


def test_only_an_oscillator_on_the_plls_pad_takes_the_pad_pll():
    cells = [chip_of(name).pll.cell for name in ("icebreaker", "ice40-hx8k-evn")]
    assert cells == ["SB_PLL40_2_PAD", "SB_PLL40_CORE"]


def test_a_users_platform_gives_its_own_part_and_pins(tmp_path, monkeypatch):
    (tmp_path / "my_boards.py").write_text(
        "from amaranth.build import Attrs, Clock, DiffPairs, Resource\n"
        "from amaranth.vendor import LatticePlatform\n"
        "from amaranth_boards.resources import UARTResource\n"
        "class Mine(LatticePlatform):\n"
        "    device, package, speed, default_clk = 'LFE5U-45F', 'BG256', '7', 'clk'\n"
        "    connectors = []\n"
        "    pair = DiffPairs('A7', 'A8', dir='i')\n"
        "    resources = [Resource('clk', 0, pair, Clock(48e6), Attrs(IO_TYPE='LVDS')),\n"
        "                 UARTResource(0, rx='B1', tx='B2')]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    board, chip = Board.load("my_boards:Mine"), chip_of("my_boards:Mine")
    assert (board.name, chip.part) == ("mine", "LFE5U-45F-7BG256")
    assert chip.nextpnr_options == ("--45k", "--package", "CABGA256", "--speed", "7")
    assert constraints("ecp5", board.pins, "oscillator", 48).decode().splitlines() == [
        'LOCATE COMP "oscillator" SITE "A7";',
        'IOBUF PORT "oscillator" IO_TYPE=LVDS;',
        'LOCATE COMP "rx" SITE "B1";',
        'LOCATE COMP "tx" SITE "B2";',
        'FREQUENCY PORT "oscillator" 48 MHZ;',
    ]


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("ulx3", "--board takes ulx3s-85f"),
        ("no_such_module:Board", "cannot make a platform"),
        ("amaranth_boards.ulx3s", "cannot make a platform"),
        ("amaranth_boards.arty_a7:ArtyA7_35Platform", "not an Amaranth platform for ECP5, iCE40"),
        ("amaranth_boards.tinyfpga_bx:TinyFPGABXPlatform", "a uart with rx and tx"),
    ],
)
def test_an_unusable_board_is_refused_with_the_reason(name, complaint):
    with pytest.raises(ChoiceError, match=complaint):
        chip_of(name)


def test_another_gowin_part_is_refused(monkeypatch):
    monkeypatch.setattr(type(Board.load("tang-nano-9k").platform), "part", "GW1NR-LV9QN88PC7/I6")
    with pytest.raises(ChoiceError, match="another Gowin part"):
        chip_of("tang-nano-9k")


@pytest.mark.parametrize(
    ("pll", "tool", "oscillator_mhz"),
    [
        (ice40.PLL, "yowasp-icepll", 12),
        (ice40.PLL, "yowasp-icepll", 100),
        (gowin.PLL, "gowin_pll", 27),
    ],
)
def test_pll_settings_are_those_of_the_tools_calculator(tmp_path, pll, tool, oscillator_mhz):
    if pll is gowin.PLL:
        pytest.importorskip("apycula")
    settings = pll.settings(oscillator_mhz)
    for setting in (settings[1], settings[len(settings) // 2], settings[-2]):
        program = Path(sys.executable).with_name(tool)
        options = ["-i", str(oscillator_mhz), "-o", str(setting.mhz), "-f", "pll.v"]
        subprocess.run([program, *options], cwd=tmp_path, check=True, capture_output=True)
        text = (tmp_path / "pll.v").read_text()
        theirs = {
            name: int(digits, 2 if binary else 10)
            for name, binary, digits in re.findall(r"\.(\w+)\((\d'b)?(\d+)\)", text)
        }
        assert setting.dividers.items() <= theirs.items()
