"""Partial keys, and attacks on a key through the registers."""

from random import Random

import pytest

from amaranth_src import Variant
from amaranth_src.bus import register_map
from amaranth_src.bus.key_register import KeyRegister
from explore.verification import lite
from explore.verification.beats import Message, beats_of
from explore.verification.pump import pump, start
from explore.verification.simulate import on_bench
from tests.support import break_line

CORE = Variant.parse("siphash-1-1-iterative-plain")
KEY, NEW_KEY = (Random(seed).randbytes(16) for seed in (1, 2))
LAST_WORD = register_map.KEY + 12


def write(bench, offset, value, strobes=lite.WHOLE_WORD):
    bench.run([lite.write(bench.cores[0], offset, value, strobes)])


def words(key):
    return [(at, int.from_bytes(key[at : at + 4], "little")) for at in range(0, len(key), 4)]


def digest(bench):
    """Of a known message. Clears the error first, as an attacker can."""
    bench.run([lite.soft_reset(bench.cores[0])])
    (result,) = pump(bench, beats_of(CORE, Message(b"known")))
    return result.digest


def attack(bench):
    """Zeroes the key byte by byte, and guesses each byte back from the digests, last to first."""
    order = (12, *range(12), 13, 14, 15)  # the write that commits zeroes byte 12
    start(bench, KEY)
    digests = []
    for at in order:
        digests.append(digest(bench))
        write(bench, at & ~3, 0, 1 << at % 4)
        write(bench, LAST_WORD, 0, 0b0001)
    key = bytes(16)
    for at, wanted in zip(order[::-1], digests[::-1], strict=True):
        guesses = (key[:at] + bytes([byte]) + key[at + 1 :] for byte in range(256))
        key = next((guess for guess in guesses if CORE.compute(guess, b"known") == wanted), key)
    return key, set(digests)


@pytest.fixture
def bench(runner):
    with on_bench(CORE, "amaranth", runner) as bench:
        yield bench


def test_zeroing_bytes_tells_nothing_of_the_key(bench):
    assert attack(bench) == (bytes(16), {CORE.compute(KEY, b"known")})


def test_the_attack_recovers_the_key_where_any_write_commits(monkeypatch, runner):
    break_line(monkeypatch, KeyRegister, "elaborate", "is_last & in_turn & completes", "is_last")
    with on_bench(CORE, "amaranth", runner) as bench:
        assert attack(bench)[0] == KEY


@pytest.mark.parametrize("spared", [0, 7, 11])
def test_a_staged_byte_cannot_be_singled_out(bench, spared):
    start(bench, KEY)
    for offset, value in words(NEW_KEY)[:3]:
        write(bench, offset, value)
    for offset in range(0, 16, 4):
        write(bench, offset, 0, 0b1111 ^ (offset == spared & ~3) << spared % 4)
    assert digest(bench) == CORE.compute(KEY, b"known")


@pytest.mark.parametrize("abandoned", [1, 2, 3])
def test_a_key_can_follow_one_that_was_left_unfinished(bench, abandoned):
    start(bench, KEY)
    for offset, value in words(KEY)[:abandoned] + words(NEW_KEY):
        write(bench, offset, value)
    assert not bench.cores[0]["error"]
    assert digest(bench) == CORE.compute(NEW_KEY, b"known")


def test_keys_are_taken_and_refused_during_a_soft_reset(bench):
    start(bench, KEY)
    write(bench, register_map.SOFT_RESET, 1)
    for offset, value in [*words(NEW_KEY), (LAST_WORD, 0), (register_map.SOFT_RESET, 0)]:
        write(bench, offset, value)
    assert bench.cores[0]["error"]
    assert digest(bench) == CORE.compute(NEW_KEY, b"known")
