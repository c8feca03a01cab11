"""The scenarios that a core with `--tag` must pass, beside those of every core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from amaranth_src.ports import has_registers
from amaranth_src.tags.sizes import BEATS_PER_FRAME

from .beats import Beat, Message, schedule
from .bench import Agent, Mismatch
from .checks import QUIET, Checks, Scenarios
from .frames import FrameTester, flip_bit

#: The share of frames that are forged in ordinary traffic.
FORGERIES = 0.25
#: Cycles for which an input must have been refused before the core counts as full.
FULL = 300
#: More frames of one beat than the short queues and registers hold.
READ_AHEAD = 70


class TagChecks(Checks[FrameTester]):
    """Every bit of every output beat and register is compared, so none can show a right tag."""

    TESTER = FrameTester

    def _scenarios(self) -> Scenarios:
        checks = self._variant.tag == "check"
        first, *rest = super()._scenarios().items()
        own: Scenarios = {
            "each bit of a tag wrong, at every alignment": (self._wrong_tags, checks),
            "frames that are too short or too long": (self._wrong_lengths, True),
            "the same cycles whatever is wrong with a tag": (self._constant_time, checks),
            "a full frame buffer": (self._full_buffer, True),
        }
        return dict([first]) | own | dict(rest)

    def _traffic(self, lengths: Sequence[int], **conditions: Any) -> None:
        for tester in self._testers:
            tester.forgeries = FORGERIES
        super()._traffic(lengths, **conditions)
        for tester in self._testers:
            tester.forgeries = 0

    def _wrong_tags(self) -> None:
        bits, lanes = self._variant.traits.digest_bits, self._variant.beat_bytes

        def frames(tester: FrameTester) -> Iterator[Message]:
            # The core compares by lane, so each bit is wrong once where the tag fills whole beats.
            cases = [(lanes, bit) for bit in range(bits)]
            cases += [(n, bit) for n in range(1, 2 * lanes) for bit in (0, bits - 1)]
            for length, bit in cases:
                frame = tester.frame(length)
                yield replace(frame, content=flip_bit(frame.content, 8 * length + bit))
                if bit % 8 == 0:
                    yield tester.frame(length)

        self._exchange(frames)

    def _wrong_lengths(self) -> None:
        """Each has the right tag where it has room for one, so only its length is at fault."""
        longest, lanes = self._variant.frame, self._variant.beat_bytes

        def frames(tester: FrameTester) -> Iterator[Message]:
            for empty_last_beat in (False, True):
                nothing = tester.frame(0)
                wrong = [
                    replace(nothing, content=nothing.content[:length])
                    for length in range(len(nothing.content) + 1)
                ]
                wrong += map(tester.frame, (longest, longest + 1, longest + lanes))
                for frame in wrong:
                    yield replace(frame, empty_last_beat=empty_last_beat)
                    yield tester.frame(1)
            # The core must not take the rest of a frame that it has cut for a frame of its own.
            frame = tester.frame(longest)
            for filler in (b"", bytes(lanes), bytes(lanes * self._variant.traits.stored_beats)):
                yield replace(frame, content=frame.content + filler + tester.frame(9).content)

        self._exchange(frames)

    def _constant_time(self) -> None:
        """A good frame follows the one under test, and must always leave in the same cycle."""
        size = self._variant.traits.digest_bits // 8
        durations = set()
        for wrong_bytes in ((), (0,), (size - 1,), range(size)):

            def frames(tester: FrameTester, wrong: Iterable[int] = wrong_bytes) -> list[Message]:
                frame = tester.frame(11)
                for byte in wrong:
                    frame = replace(frame, content=flip_bit(frame.content, 8 * (11 + byte)))
                return [frame, tester.frame(1)]

            self._reset()
            durations.add(self._exchange(frames))
        if len(durations) > 1:
            raise Mismatch("the time that a frame takes depends on its tag")

    def _full_buffer(self) -> None:
        """Long frames fill the buffer, and the shortest the queues of verdicts and summaries."""
        variant = self._variant
        beats = variant.traits.stored_beats
        long_frames = beats * variant.beat_bytes // variant.frame + 3
        short_frames = 2 * beats // BEATS_PER_FRAME + READ_AHEAD

        def frames(length: int, count: int, tester: FrameTester) -> Iterator[Message]:
            return (tester.frame(length) for _ in range(count))

        self._exchange(partial(frames, variant.frame, long_frames), when_full=True)
        self._exchange(partial(frames, 1, short_frames), when_full=True)

    def _exchange(
        self, frames: Callable[[FrameTester], Iterable[Message]], *, when_full: bool = False
    ) -> int:
        """Sends the frames as they are, and checks the counters. Gives the cycles that it took.

        With `when_full`, the output stalls until the input has stopped.
        """
        stalled = set(self._testers) if when_full else set()

        def exchange(tester: FrameTester) -> Agent:
            yield from tester.send(schedule(self._variant, frames(tester)))
            if tester in stalled:
                raise Mismatch("the core took more frames than it can hold")
            yield from tester.drain()

        def sink(tester: FrameTester) -> Agent:
            pins, refused = tester.pins, 0
            pins["m_axis_tready"] = 0
            while tester in stalled and refused < FULL:
                yield
                tester.count_pulses()
                refused = 0 if pins["s_axis_tready"] else refused + 1
            stalled.discard(tester)
            yield from tester.receive()

        start = self._bench.cycle
        self._bench.run(map(exchange, self._testers), map(sink, self._testers))
        cycles = self._bench.cycle - start
        self._bench.run(map(self._read_back, self._testers))
        return cycles

    def _read_back(self, tester: FrameTester) -> Agent:
        if has_registers(self._variant):
            yield from super()._read_back(tester)
        elif tester.pulses != {"good": tester.good, "bad": tester.bad}:
            raise Mismatch("the ports good and bad did not pulse once for each frame")

    def _breach(self, tester: FrameTester, beats: list[Beat]) -> Agent:
        yield from super()._breach(tester, beats)
        yield from tester.send(schedule(self._variant, map(tester.frame, (1, 1))))
        for _ in range(3 * QUIET + self._variant.traits.open_messages):
            yield
            if tester.pins["m_axis_tvalid"]:
                raise Mismatch("a frame passed after a breach of the stream's rules")
