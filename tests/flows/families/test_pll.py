"""Every clock of every board, against data-sheet limits that are typed here a second time."""

from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boards import BOARDS
from boards.board import Board
from boards.zynq import ZYNQ_BOARDS
from flows.bitstream import chip_on
from flows.families import ecp5, gowin, ice40

#: In MHz: the input, the phase detector, the VCO and each output.
LIMITS = {
    "EHXPLLL": [(8, 400), (10, 400), (400, 800), (3.125, 400)],
    "SB_PLL40_CORE": [(10, 133), (10, 133), (533, 1066), (16, 275)],
    "SB_PLL40_2_PAD": [(10, 133), (10, 133), (533, 1066), (16, 275)],
    "rPLL": [(3, 400), (3, 400), (400, 1200), (3.125, 600)],
    "zedboard": [(10, 800), (10, 450), (600, 1200), (4.69, 464)],
    "zcu106": [(10, 933), (10, 500), (800, 1600), (6.25, 775)],
}
DIVIDERS = {
    **dict.fromkeys(("CLKI_DIV", "CLKOP_DIV", "CLKOS_DIV"), range(1, 129)),
    **dict.fromkeys(("CLKOP_CPHASE", "CLKOS_CPHASE"), range(128)),
    "CLKFB_DIV": range(1, 81),
    **{"DIVR": range(16), "DIVF": range(128), "DIVQ": range(1, 7), "FILTER_RANGE": range(1, 7)},
    **dict.fromkeys(("IDIV_SEL", "FBDIV_SEL"), range(64)),
    "ODIV_SEL": (2, 4, 8, 16, 32, 48, 64, 80, 96, 112, 128),
}


def frequencies(oscillator, d):
    """The phase detector, the VCO and the outputs, with the core's clock first."""
    if "CLKI_DIV" in d:
        detector = oscillator / d["CLKI_DIV"]
        vco = detector * d["CLKFB_DIV"] * d["CLKOP_DIV"]
        return detector, vco, vco / d["CLKOS_DIV"], vco / d["CLKOP_DIV"]
    if "DIVR" in d:
        detector = oscillator / (d["DIVR"] + 1)
        vco = detector * (d["DIVF"] + 1)
        return detector, vco, vco / 2 ** d["DIVQ"]
    detector = oscillator / (d["IDIV_SEL"] + 1)
    output = detector * (d["FBDIV_SEL"] + 1)
    return detector, output * d["ODIV_SEL"], output


def assert_within(name, *mhz):
    limits = LIMITS[name] + LIMITS[name][-1:]
    for value, (low, high) in zip(mhz, limits, strict=False):
        assert low <= value <= high, mhz


def check_every_setting(pll, oscillator):
    for mhz, dividers in pll.settings(oscillator):
        detector, vco, core, *others = frequencies(Fraction(oscillator), dividers)
        assert_within(pll.cell, oscillator, detector, vco, core, *others)
        assert abs(mhz - core) < 1e-9
        assert all(value in DIVIDERS[name] for name, value in dividers.items())


@pytest.mark.parametrize("name", BOARDS)
def test_every_clock_of_a_board_is_within_the_data_sheet(name):
    board = Board.load(name)
    chip = chip_on(board.platform, board.pins["oscillator"][0], board.oscillator_mhz)
    check_every_setting(chip.pll, board.oscillator_mhz)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.sampled_from([ecp5.PLL, ice40.PLL, gowin.PLL]), st.integers(1, 150))
def test_so_is_every_clock_from_a_users_oscillator(pll, oscillator):
    check_every_setting(pll, oscillator)


@pytest.mark.parametrize(
    ("pll", "too_slow", "too_fast"), [(ecp5.PLL, 9, 401), (ice40.PLL, 9, 134), (gowin.PLL, 2, 401)]
)
def test_an_oscillator_beyond_the_limits_gives_no_clock(pll, too_slow, too_fast):
    assert not pll.settings(too_slow) and not pll.settings(too_fast)


@pytest.mark.parametrize("oscillator", [25, 100])
def test_the_ecp5_keeps_fine_steps(oscillator):
    clocks = [setting.mhz for setting in ecp5.PLL.settings(oscillator)]
    assert (clocks[0], clocks[-1]) == pytest.approx((10, 400))
    assert max(faster / slower for slower, faster in pairwise(clocks)) < 1.025


@pytest.mark.parametrize("name", ZYNQ_BOARDS)
def test_the_mmcm_is_within_the_data_sheet_up_to_the_fastest_clock(name):
    mmcm = ZYNQ_BOARDS[name].mmcm
    for mhz in (*range(10, mmcm.fastest_mhz, 23), mmcm.fastest_mhz - 0.01, mmcm.fastest_mhz):
        divider, multiplier, output = mmcm.nearest(mhz)
        vco = Fraction(100 * multiplier, 8 * divider)
        assert_within(name, 100, 100 / divider, vco, 8 * vco / output)
        assert 16 <= multiplier <= {"zedboard": 512, "zcu106": 1024}[name]
        assert 16 <= output <= 1024
