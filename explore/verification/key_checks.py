"""Checks that a core uses only whole keys, and none before the first is committed."""

from collections.abc import Iterable

from amaranth_src.algorithm import Traits
from amaranth_src.bus import register_map

from . import lite
from .agents import CoreTester
from .beats import Beat
from .bench import Agent, Mismatch

#: The offset and the strobes of a write.
Write = tuple[int, int]
#: Longer than any core takes to get ready after a reset.
WAITING_CYCLES = 150


def partial_keys(traits: Traits) -> list[list[Write]]:
    """Sequences of writes that end in a commit, which the core must refuse."""
    start = register_map.key_offset(traits)
    offsets = range(start, start + traits.key_bits // 8, 4)
    *body, last = ((offset, lite.WHOLE_WORD) for offset in offsets)
    soft_reset = (register_map.SOFT_RESET, lite.WHOLE_WORD)
    return [
        [last],
        [(start, 0b0001), (offsets[-1], 0b0001)],
        [*body[1:], last],
        [*body[:-1], last],
        [(start, 0b1011), *body[1:], last],
        [*body, (offsets[-2], 0b0100), last],  # overwrites a part of what is staged
        [*body, soft_reset, last],
    ]


def stage_key(tester: CoreTester) -> Agent:
    """Writes all of a key but its last word."""
    start = register_map.key_offset(tester.variant.traits)
    for offset in range(start, start + len(tester.key) - 4, 4):
        yield from lite.write(tester.pins, offset, tester.random.getrandbits(32))


def refuses_key(tester: CoreTester, writes: Iterable[Write]) -> Agent:
    """Ends with the error cleared. The tester goes on expecting the old key."""
    pins = tester.pins
    for offset, strobes in writes:
        yield from lite.write(pins, offset, tester.random.getrandbits(32) | 1, strobes)
    if not (yield from lite.read(pins, register_map.STATUS)) & register_map.STATUS_ERROR:
        raise Mismatch("the commit of a partial key did not raise the error bit")
    yield from lite.soft_reset(pins)


def waits_for_key(tester: CoreTester, beat: Beat) -> Agent:
    """For a core that has just been reset. Ends with a key committed."""
    pins = tester.pins
    yield from refuses_key(tester, partial_keys(tester.variant.traits)[0])
    beat.drive(pins)
    for _ in range(WAITING_CYCLES):
        yield
        if pins["s_axis_tready"]:
            raise Mismatch("a beat was accepted before a key was committed")
    pins["s_axis_tvalid"] = 0
    before = yield from lite.read(pins, register_map.STATUS)
    yield from tester.write_keys()
    after = yield from lite.read(pins, register_map.STATUS)
    if (before, after) != (register_map.STATUS_NEEDS_KEY, 0):
        raise Mismatch("the status register does not show whether the core waits for a key")


def write_key_bytewise(tester: CoreTester) -> Agent:
    """A new key, in random order but with its last word last, and junk in the other lanes."""
    random, size = tester.random, len(tester.key)
    tester.key = random.randbytes(size)
    for part in (range(size - 4), range(size - 4, size)):
        for index in random.sample(part, len(part)):
            lane = index % 4
            word = random.getrandbits(32) & ~(0xFF << 8 * lane) | tester.key[index] << 8 * lane
            yield from lite.write(tester.pins, register_map.KEY + index - lane, word, 1 << lane)
