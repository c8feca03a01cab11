"""The scenarios that a core with `--feed registers` must pass, in place of those of streams."""

from collections.abc import Callable, Iterable
from itertools import repeat
from random import Random

from amaranth_src.bus import register_map
from amaranth_src.bus.register_map import STATUS_BUSY, STATUS_DONE, STATUS_ERROR, STATUS_NEEDS_KEY

from . import key_checks, lite, processor
from .agents import CoreTester
from .bench import Agent, Bench, Mismatch

LENGTHS = (*range(34), 255, 256, 257)
#: Cycles for a change to reach `irq`, also on a bus with its own clock.
IRQ_CYCLES = 16


class ProcessorChecks:
    """Each check drives all cores at once, with different messages and keys."""

    def __init__(self, bench: Bench, seed: int = 1) -> None:
        self._bench = bench
        self._random = Random(seed)
        self._testers = [CoreTester(pins, self._random) for pins in bench.cores]

    def run(self) -> list[str]:
        """The names of the checks that ran. Raises `Mismatch` at the first that fails."""
        checks: dict[str, Callable[[CoreTester], Agent]] = {
            "one reset from random contents, and no message without a key": self._waits_for_key,
            "every length": self._lengths,
            "no digest but the latest message's": self._latest_digest,
            "more writes than the queue holds": self._overflow,
            "keys that change during a message": self._changing_keys,
            "keys that are written in part": self._partial_keys,
            "the interrupt": self._interrupt,
            "a partial write, and a soft reset during a message": self._breaches,
        }
        self._bench.reset()
        for name, check in checks.items():
            self._run(name, check)
        self._bench.run(map(self._leave_unfinished, self._testers))
        self._bench.reset()
        self._run(last := "a reset during a message and a key", self._waits_for_key)
        return [*checks, last]

    def _run(self, name: str, check: Callable[[CoreTester], Agent]) -> None:
        try:
            self._bench.run(map(check, self._testers))
        except Mismatch as error:
            raise Mismatch(f"{error} (at cycle {self._bench.cycle}, in: {name})") from None

    def _waits_for_key(self, tester: CoreTester) -> Agent:
        yield from _expect_registers(tester, STATUS_NEEDS_KEY)
        yield from key_checks.refuses_key(tester, key_checks.partial_keys(tester.variant.traits)[0])
        yield from processor.write_message(tester.pins, bytes(9))
        yield from _expect_registers(tester, STATUS_NEEDS_KEY | STATUS_ERROR)
        yield from lite.soft_reset(tester.pins)
        yield from tester.write_keys()
        yield from _expect_registers(tester, 0)
        yield from self._hash(tester, [9])

    def _lengths(self, tester: CoreTester) -> Agent:
        yield from self._hash(tester, LENGTHS)

    def _latest_digest(self, tester: CoreTester) -> Agent:
        pins = tester.pins
        for length in (0, 3, 8, 21):
            earlier = [self._random.randbytes(n) for n in self._random.choices(range(9), k=3)]
            latest = self._random.randbytes(length)
            for content in (*earlier, latest):
                yield from processor.write_message(pins, content)
            # With no look at the status, each word must be zero or the latest message's.
            expected = tester.variant.compute(tester.key, latest)
            for _ in range(8):
                words = yield from processor.read_digest(pins)
                if any(words[i : i + 4] not in (bytes(4), expected[i : i + 4]) for i in (0, 4)):
                    raise Mismatch("a digest register shows state, or an earlier message's digest")
            yield from _expect_digest(tester, tester.key, latest)
        yield from _expect_registers(tester, STATUS_DONE, expected)
        yield from lite.write(pins, register_map.MESSAGE, 0)
        yield from _expect_registers(tester, STATUS_BUSY)
        yield from processor.write_message(pins, b"")
        yield from _expect_digest(tester, tester.key, bytes(4))

    def _overflow(self, tester: CoreTester) -> Agent:
        """Empty messages cost the engine the most for each write."""
        words = tester.variant.traits.queue_words
        for _ in range(min(3 * words, words + 100)):
            yield from processor.write_message(tester.pins, b"")
        yield from self._hash(tester, [4 * words + 45])

    def _changing_keys(self, tester: CoreTester) -> Agent:
        for before, after in ((4, 0), (4, 9), (8, 3), (44, 20), (0, None), (30, None)):
            key, content = tester.key, self._random.randbytes(before + (after or 0))
            for _ in range(6):  # so that the message's first word is still queued
                yield from processor.write_message(tester.pins, b"")
            if after is None:
                yield from processor.write_message(tester.pins, content)
                yield from tester.write_keys()
            else:
                for start in range(0, before, 4):
                    word = int.from_bytes(content[start : start + 4], "little")
                    yield from lite.write(tester.pins, register_map.MESSAGE, word)
                yield from tester.write_keys()
                yield from processor.write_message(tester.pins, content[before:])
            yield from _expect_digest(tester, key, content)
        yield from self._hash(tester, [5])

    def _partial_keys(self, tester: CoreTester) -> Agent:
        for writes in key_checks.partial_keys(tester.variant.traits):
            yield from tester.write_keys()
            yield from key_checks.refuses_key(tester, writes)
            yield from self._hash(tester, [1])
        yield from key_checks.write_key_bytewise(tester)
        yield from self._hash(tester, [1])

    def _interrupt(self, tester: CoreTester) -> Agent:
        pins = tester.pins
        for lower in (processor.read_digest(pins), lite.write(pins, register_map.MESSAGE, 0)):
            yield from processor.write_message(pins, b"abc")
            yield from processor.settled_status(pins)
            yield from _expect_irq(tester, 1)
            yield from lower
            yield from _expect_irq(tester, 0)
        yield from lite.soft_reset(pins)

    def _breaches(self, tester: CoreTester) -> Agent:
        pins = tester.pins
        for offset in (register_map.MESSAGE, register_map.LAST + 4):
            yield from lite.write(pins, offset, 0, 0b0001)
            yield from processor.write_message(pins, b"abcde")
            yield from _expect_irq(tester, 1)
            yield from _expect_registers(tester, STATUS_ERROR)
            yield from lite.write(pins, register_map.MESSAGE, 0)
            yield from lite.soft_reset(pins)
            yield from _expect_irq(tester, 0)
            yield from _expect_registers(tester, 0)
            yield from self._hash(tester, [13])

    def _leave_unfinished(self, tester: CoreTester) -> Agent:
        yield from key_checks.stage_key(tester)
        yield from processor.write_message(tester.pins, bytes(20))
        yield from lite.write(tester.pins, register_map.MESSAGE, 0)

    def _hash(self, tester: CoreTester, lengths: Iterable[int]) -> Agent:
        for length in lengths:
            content = self._random.randbytes(length)
            yield from processor.write_message(tester.pins, content)
            yield from _expect_digest(tester, tester.key, content)


def _expect_digest(tester: CoreTester, key: bytes, content: bytes) -> Agent:
    if (yield from processor.await_digest(tester.pins)) != tester.variant.compute(key, content):
        raise Mismatch(f"wrong digest for a message of {len(content)} bytes")


def _expect_registers(tester: CoreTester, status: int, digest: bytes = b"") -> Agent:
    """Every other offset, the key's among them, must read as zero."""
    traits = tester.variant.traits
    expected = dict.fromkeys(range(0, 2 ** register_map.address_bits(traits), 4), 0)
    expected[register_map.STATUS] = status
    for index, offset in enumerate(register_map.digest_offsets(traits.digest_bits)):
        expected[offset] = int.from_bytes(digest[4 * index : 4 * index + 4], "little")
    for offset, value in expected.items():
        if (yield from lite.read(tester.pins, offset)) != value:
            raise Mismatch(f"register {offset:#04x} has the wrong value")
    if tester.pins["error"] != status & STATUS_ERROR:
        raise Mismatch("the error port differs from the status")


def _expect_irq(tester: CoreTester, level: int) -> Agent:
    yield from repeat(None, IRQ_CYCLES)
    if tester.pins["irq"] != level:
        raise Mismatch(f"irq did not {'rise' if level else 'fall'}")
