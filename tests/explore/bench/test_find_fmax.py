"""`explore bench --find-fmax`, on cores that fail above a hidden clock."""

import json
import sqlite3
from contextlib import closing
from random import Random

import pytest

from amaranth_src import ChoiceError, Variant
from boards.driver import Driver
from boards.zynq import ZYNQ_BOARDS, System
from explore.bench import board_fmax
from explore.verification.bench import Mismatch
from tests.support.terminal import pseudo_terminal
from tests.support.zynq.board import Board, build

pytestmark = pytest.mark.needs("cc")
SMALL = Variant.parse("halfsiphash-1-1-iterative-plain")
TESTBED = System(SMALL, ZYNQ_BOARDS["zedboard"], 150, testbed=True)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build(TESTBED, tmp_path_factory.mktemp("program"))


@pytest.fixture(autouse=True)
def short_messages(monkeypatch):
    monkeypatch.setattr(board_fmax, "REPEATED_BYTES", (2001,))


def found_on(board):
    return board_fmax.find_fmax(Driver(board, board.system.variant), lambda *trial: None)


@pytest.mark.parametrize(
    ("limit", "failure"),
    [(163.04, "digest"), (187.36, "stall"), (203.45, "rare"), (171.95, "error")],
)
def test_the_hidden_clock_is_found_to_a_tenth(library, limit, failure):
    board = Board(TESTBED, library, limit, failure)
    found = found_on(board)
    assert limit - 0.1 < found.passed_mhz < limit < found.failed_mhz < limit + 0.1
    assert board.fastest_mhz < 1.101 * limit
    assert Driver(board, SMALL).clock_mhz() == pytest.approx(150, abs=0.01)


def test_a_core_that_does_not_pad_is_searched_too(tmp_path):
    system = System(SMALL.replace(padding="host"), ZYNQ_BOARDS["zcu106"], 300, testbed=True)
    found = found_on(Board(system, build(system, tmp_path), 321.25, "rare"))
    assert found.passed_mhz == pytest.approx(321.2, abs=0.03)


def test_a_core_that_never_fails_gets_a_lower_bound(library):
    found = found_on(Board(TESTBED, library))
    assert (round(found.passed_mhz), found.failed_mhz) == (464, None)
    assert "goes no faster" in board_fmax.describe(found)


def test_a_core_that_fails_as_built_gets_no_figure(library):
    with pytest.raises(Mismatch, match="the clock of the build"):
        found_on(Board(TESTBED, library, 149))


def test_a_clock_that_is_not_the_one_asked_for_gets_no_figure(library):
    board = Board(TESTBED, library, 200)
    board.wizard.error = 0.01
    with pytest.raises(Mismatch, match=r"counts 151\.\d+ MHz when set to 150"):
        found_on(board)


def test_a_lucky_pass_is_not_believed():
    tried = set()

    def passes(step):
        first_time = step not in tried
        tried.add(step)
        return step <= 1200 or (step <= 1204 and first_time)

    assert board_fmax.search(passes, 1000, 4000) == (1200, 1201)


@pytest.mark.parametrize("board", ZYNQ_BOARDS.values(), ids=ZYNQ_BOARDS)
def test_the_wizard_comes_within_half_its_widest_gap_of_any_clock(board):
    random = Random(1)
    for mhz in (random.uniform(25, board.mmcm.fastest_mhz) for _ in range(100)):
        assert board.mmcm.nearest(mhz).mhz == pytest.approx(mhz, abs=0.4)


def test_a_fixed_clock_is_refused(tmp_path, explore):
    system = System(SMALL, ZYNQ_BOARDS["zedboard"])
    with pytest.raises(ChoiceError, match="--testbed"):
        found_on(Board(system, build(system, tmp_path)))
    assert "--testbed" in explore("bench", SMALL, "--find-fmax", status=2).stderr


def on_a_port(board):
    """The model takes each request whole, once the line has paused."""
    pending = bytearray()

    def answer(data):
        pending.extend(data)
        if not data:
            board.write(bytes(pending))
            pending.clear()
        return board.read(4096, 0)

    return pseudo_terminal(answer)


def test_a_simulated_figure_is_marked_and_never_stored(library, explore, tmp_path):
    with on_a_port(Board(TESTBED, library, 155.55)) as port:
        search = explore("bench", SMALL, "--on", port, "--find-fmax", "--format", "json")
        rates = explore("bench", SMALL, "--on", port, "--message-bytes", 2048, "--format", "json")
    (found,), (row,) = json.loads(search.stdout), json.loads(rates.stdout)
    assert (found["basis"], round(found["passed_mhz"], 1)) == ("simulated", 155.5)
    assert (row["basis"], row["source"]) == ("simulated", "dma")
    assert not (tmp_path / "explore-work" / "results.sqlite").exists()


def test_a_boards_figure_is_stored_apart_and_shown(explore, tmp_path):
    posing = build(TESTBED, tmp_path, edit=lambda c: c.replace(r"ted\": true", r"ted\": false"))
    with on_a_port(Board(TESTBED, posing, 155.55)) as port:
        assert "on this zedboard" in explore("bench", SMALL, "--on", port, "--find-fmax").stdout
    shown = explore("show", SMALL).stdout
    assert "zedboard, build 0123456789ab: right digests at 155.50 MHz; wrong at 155.60" in shown
    with closing(sqlite3.connect(tmp_path / "explore-work" / "results.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM runs").fetchone() == (0,)
