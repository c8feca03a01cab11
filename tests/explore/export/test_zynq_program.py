"""The processor's program against simulated registers, under the real host driver."""

import zlib
from random import Random

import pytest

from amaranth_src import ChoiceError, Variant
from boards.driver import CoreFault, Driver
from boards.zynq import ZYNQ_BOARDS, System, system
from explore.bench import benchmark
from tests.support.zynq.board import COUNTS_PER_SECOND, Board, build
from tests.support.zynq.peripherals import CYCLES_PER_BYTE

pytestmark = pytest.mark.needs("cc")
SMALL = Variant.parse("halfsiphash-1-1-iterative-plain")
KEY = bytes(range(0x10, 0x18))
TESTBED = System(SMALL.replace(cores=2), ZYNQ_BOARDS["zedboard"], 150, testbed=True)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build(TESTBED, tmp_path_factory.mktemp("program"))


def request(command, length=0, payload=b""):
    return command + length.to_bytes(4, "little") + payload


def is_refused(board, sent):
    board.write(sent)
    return board.read(99, 0) == b"-\0\0" + zlib.crc32(sent + b"-\0\0").to_bytes(4, "little")


@pytest.mark.parametrize(
    ("name", "board"),
    [
        ("halfsiphash-1-1-iterative-plain", "zedboard"),
        ("siphash-1-1-serial-x5", "zcu106"),
        ("siphash-1-1-iterative-plain-host", "zedboard"),
        ("sha256", "zcu106"),
    ],
)
def test_every_length_is_hashed_right(tmp_path, name, board):
    variant, random = Variant.parse(name), Random(1)
    chosen = System(variant, ZYNQ_BOARDS[board])
    driver = Driver(Board(chosen, build(chosen, tmp_path)), variant)
    for length in (*range(65), 255, 256, 257, 0):
        key, message = random.randbytes(variant.traits.key_bits // 8), random.randbytes(length)
        assert driver.hash(key, message) == variant.compute(key, message)
    assert driver.processor.simulated
    assert is_refused(driver.transport, request(b"F", 0, bytes([1, 0, 80, 0, 80, 0])))
    assert variant.traits.pads or is_refused(driver.transport, request(b"H", 3, bytes(19)))


def test_the_model_notices_a_cache_that_is_not_flushed(tmp_path):
    library = build(TESTBED, tmp_path, edit=lambda c: c.replace("Xil_DCacheFlushRange", "//"))
    driver = Driver(Board(TESTBED, library), TESTBED.variant)
    assert driver.hash(KEY, b"cached") != SMALL.compute(KEY, b"cached")


def test_a_message_longer_than_one_transfer_is_refused_at_both_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "LENGTH_BITS", 10)
    board = Board(TESTBED, build(TESTBED, tmp_path))
    driver = Driver(board, TESTBED.variant)
    with pytest.raises(ChoiceError, match="up to 1,023 bytes"):
        driver.hash(KEY, bytes(1024))
    assert is_refused(board, request(b"H", 1024, KEY + bytes(1024)))
    assert driver.hash(KEY, bytes(1023)) == SMALL.compute(KEY, bytes(1023))


def test_bench_counts_the_cores_cycles_and_not_the_timers(library):
    driver = Driver(Board(TESTBED, library), TESTBED.variant)
    assert driver.clock_mhz() == pytest.approx(150, abs=0.01)
    row = benchmark.measure(driver, 2**14, 150)
    assert CYCLES_PER_BYTE < row["cycles_per_byte"] < 1.05 * CYCLES_PER_BYTE
    assert driver.repeat(KEY, bytes(4), 0, 3).digest == SMALL.compute(KEY, b"")


@pytest.mark.parametrize(
    "sent",
    [
        b"\0",
        request(b"I", 1),
        request(b"H", 9, KEY + b"cut"),
        request(b"H", 2**32 - 1, KEY),
        request(b"R", 8, KEY + bytes(6)),
        request(b"R", 2**23, KEY + b"\1\0word"),
        request(b"R", 8, KEY + b"\xff\xffword" + b"\0"),
        request(b"F", 0, bytes([0, 0, 80, 0, 80, 0])),
        request(b"F", 0, bytes([1, 0, 200, 0, 80, 0])),
        request(b"F", 0, bytes([1, 0, 80, 0, 16, 0])),
    ],
    ids=lambda sent: sent.hex(),
)
def test_a_bad_or_interrupted_request_is_refused_and_the_next_is_served(library, sent):
    board = Board(TESTBED, library)
    assert is_refused(board, sent)
    assert Driver(board, TESTBED.variant).hash(KEY, b"next") == SMALL.compute(KEY, b"next")
    assert (board.core_mhz, board.cores[0].needs_key) == (150, True)


@pytest.mark.parametrize(
    ("failure", "complaint"),
    [("rare", "different digests"), ("error", "error bit"), ("stall", "no digest")],
)
def test_a_core_that_goes_wrong_is_reported_and_recovers(library, failure, complaint):
    board = Board(TESTBED, library, limit_mhz=100, failure=failure)
    driver = Driver(board, TESTBED.variant)
    with pytest.raises(CoreFault, match=complaint):
        driver.repeat(KEY, b"word", 2000, 4)
    board.limit_mhz = 200
    assert driver.hash(KEY, b"next") == SMALL.compute(KEY, b"next")


def test_cores_with_no_clock_are_not_touched(library):
    board = Board(TESTBED, library)
    board.wizard.locks = False
    assert is_refused(board, request(b"F", 0, bytes([1, 0, 80, 0, 80, 0])))
    with pytest.raises(CoreFault, match="no digest"):
        Driver(board, TESTBED.variant).hash(KEY, b"")
    board.wizard.locks = True
    assert Driver(board, TESTBED.variant).hash(KEY, b"") == SMALL.compute(KEY, b"")


def test_the_clock_is_counted_right_while_a_32_bit_time_wraps(library):
    board = Board(TESTBED, library)
    driver = Driver(board, TESTBED.variant)
    board.time_bits, board.seconds = 32, 2**32 / COUNTS_PER_SECOND - 0.01
    assert driver.clock_mhz() == pytest.approx(150, abs=0.01)
    assert board.seconds < 2**32 / COUNTS_PER_SECOND + 0.1
