"""The test bed in Verilator, through its UART pins and the host driver."""

import zlib
from random import Random

import pytest

from amaranth_src import ChoiceError, Variant
from boards import protocol
from boards.driver import Driver
from explore.bench.benchmark import checked_run
from explore.bench.transports import connect, simulated_board
from explore.verification.beats import Message, schedule
from explore.verification.pump import pump, start
from explore.verification.simulate import on_bench

pytestmark = pytest.mark.needs("verilator")

SMALL = Variant.parse("halfsiphash-2-4-iterative")
LANES = Variant.parse("siphash-1-3-interleaved-w32-x2-lanes-depth2-bare")
KEY = bytes(range(8))


@pytest.mark.parametrize(
    "name",
    [
        SMALL.name,
        LANES.name,
        "siphash-1-3-interleaved-w32-digest128-host",
        "halfsiphash-1-3-pipeline-len5-depth1-messagekey",
        "sha256-host",
        "sha3-256",
    ],
)
def test_any_variant_hashes_what_is_sent_and_what_the_chip_makes(runner, name):
    variant, random = Variant.parse(name), Random(name)
    lengths = [variant.length] * 3 if variant.length else [*range(18), 55, 56, 64, 135, 136, 257]
    with connect(variant, "sim-uart", runner) as driver:
        for length in lengths:
            key, message = random.randbytes(variant.traits.key_bits // 8), random.randbytes(length)
            assert driver.hash(key, message) == variant.compute(key, message)
            once, often = (checked_run(driver, length, count).cycles for count in (1, 40))
            assert 0 < once <= often - 39


@pytest.mark.parametrize("variant", [SMALL, LANES], ids=str)
def test_the_timer_and_the_source_give_the_cycles_of_the_bare_streams(runner, variant):
    traits, core = variant.traits, variant.replace(cores=1)
    key, lanes = bytes(traits.key_bits // 8), traits.lanes
    messages = [Message(bytes(20), id=index % lanes) for index in range(3 * lanes)]
    with on_bench(core, "amaranth", runner) as bench:
        start(bench, key)
        results = list(pump(bench, schedule(core, messages)))
    with connect(variant, "sim-uart", runner) as driver:
        run = driver.repeat(key, bytes(traits.word_bytes), 20, count=3)
    # The first word waits for its lane's turn, which depends on when it comes.
    assert abs(run.cycles - (results[-1].finished - results[0].started)) < lanes


@pytest.mark.parametrize("mhz", [16, 23.7, 211])
def test_the_board_counts_its_own_clock(runner, mhz):
    with connect(SMALL, "sim-uart", runner, mhz) as driver:
        assert driver.clock_mhz() == pytest.approx(mhz, abs=0.002)
        assert driver.hash(KEY, b"any clock") == SMALL.compute(KEY, b"any clock")


@pytest.mark.parametrize(
    "request_bytes",
    [b"X\0\0\0\0", b"H\x09\0\0\0" + KEY + b"short", b"R\0\0\x80\0"],
    ids=["unknown", "cut short", "too long"],
)
def test_a_bad_request_is_refused_and_the_next_is_served(runner, request_bytes):
    with simulated_board(SMALL, runner) as line:
        line.write(request_bytes)
        crc = zlib.crc32(request_bytes + b"-\0\0").to_bytes(4, "little")
        assert line.read(7, 2 * protocol.SILENCE_SECONDS) == b"-\0\0" + crc
        assert Driver(line, SMALL).hash(KEY, b"next") == SMALL.compute(KEY, b"next")


def test_a_byte_ends_a_run_that_its_host_has_left(runner):
    with simulated_board(SMALL, runner) as line:
        line.write(b"R\0\0\x7f\0" + KEY + b"\xff\xff" + b"word")
        assert line.read(4, 0.001) == b"+\x09\0"
        line.write(b"\0")
        assert line.read(7, 2 * protocol.SILENCE_SECONDS).startswith(b"-\0\0")
        assert Driver(line, SMALL).hash(KEY, b"next") == SMALL.compute(KEY, b"next")


def test_the_driver_refuses_what_the_protocol_cannot_say(runner):
    with connect(SMALL, "sim-uart", runner) as driver:
        with pytest.raises(ChoiceError, match="key of 8 bytes"):
            driver.hash(b"short", b"")
        with pytest.raises(ChoiceError, match="1 to 65,535 messages"):
            driver.repeat(KEY, b"word", 8, count=0)


def test_the_protocol_page_shows_a_real_exchange(runner, pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "protocol.md").read_text()
    request, reply = (
        bytes.fromhex(line.split(":")[1])
        for line in page.splitlines()
        if line.startswith(("request:", "reply:"))
    )
    with simulated_board(SMALL, runner) as line:
        line.write(request)
        received = line.read(len(reply), 0.01)
    cycles = slice(3, 3 + protocol.CYCLES_BYTES)  # they change with the core, and the CRC with them
    assert received[: cycles.start] == reply[: cycles.start]
    assert received[cycles.stop : -4] == reply[cycles.stop : -4]
    assert reply[-4:] == zlib.crc32(request + reply[:-4]).to_bytes(4, "little")
