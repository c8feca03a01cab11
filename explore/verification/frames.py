"""Frames for a core with `--tag`, and the scoreboard for those that it passes on."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from random import Random

from amaranth_src import Variant
from amaranth_src.bus import register_map
from amaranth_src.tags import counters
from amaranth_src.tags.model import outcome, tagged

from .agents import CoreTester
from .beats import Beat, Message, beats_of
from .bench import Agent, Mismatch, Pins

#: The ports of one beat of the output, by the ends of their names.
OUTPUT_FIELDS = ("data", "keep", "last", "id", "user")


def output_beats(
    variant: Variant, key: bytes, frame: Message
) -> Iterator[tuple[int, int, int, int, int]]:
    """The `OUTPUT_FIELDS` of each beat that a frame gives. An empty last beat stays one."""
    content, bad = outcome(variant, key, frame.content)
    if content is not None:
        for beat in beats_of(variant, replace(frame, content=content)):
            kept = beat.data % 256 ** beat.keep.bit_count()
            yield kept, beat.keep, beat.last, frame.id, bad


def rewritten(
    variant: Variant, beats: Iterable[Beat], rewrite: Callable[[Message], Message]
) -> Iterator[Beat]:
    """The beats with other contents of the same length. Each is made just before it is needed."""
    for beat in beats:
        if beat.first:
            replacement = beats_of(variant, rewrite(beat.message))
        other = next(replacement)
        yield beat._replace(message=other.message, data=other.data)


def with_right_tags(variant: Variant, key: bytes, beats: Iterable[Beat]) -> Iterable[Beat]:
    """For a core that checks tags, the beats with each message's last bytes made its tag."""
    if variant.tag != "check":
        return beats

    @cache
    def seal(frame: Message) -> Message:
        message = frame.content[: -variant.traits.digest_bits // 8]
        return replace(frame, content=tagged(variant, key, message))

    return rewritten(variant, beats, seal)


def flip_bit(frame: bytes, bit: int) -> bytes:
    return (int.from_bytes(frame, "little") ^ 1 << bit).to_bytes(len(frame), "little")


class FrameTester(CoreTester):
    """A tester that ends each message with its tag where the core checks tags."""

    def __init__(self, pins: Pins, random: Random) -> None:
        super().__init__(pins, random)
        #: The share of messages in which one bit is changed after they are tagged.
        self.forgeries = 0.0

    def after_reset(self) -> None:
        super().after_reset()
        self.good = self.bad = 0
        #: The pulses that a core without registers has given.
        self.pulses = {"good": 0, "bad": 0}

    def forget_messages(self) -> None:
        super().forget_messages()
        self._beats: deque[tuple[tuple[int, ...], Message]] = deque()
        self._ends_in_drop = self._within_frame = False

    def send(self, beats: Iterable[Beat], *, gaps: float = 0) -> Agent:
        """A message with a `key` of its own is sent as it is."""
        return super().send(rewritten(self.variant, beats, self._sealed), gaps=gaps)

    def frame(self, length: int) -> Message:
        """A frame with `length` bytes of message, and the right tag if the core checks it."""
        key = self.key or self.random.randbytes(self._key_bytes)
        content = self.random.randbytes(length)
        if self.variant.tag == "check":
            content = tagged(self.variant, key, content)
        return Message(content, id=self.random.getrandbits(self.variant.traits.id_bits), key=key)

    def drain(self) -> Agent:
        """A dropped frame shows nothing, so a good one follows to tell when it has gone."""
        while self._ends_in_drop:
            yield from self.send(beats_of(self.variant, self.frame(1)))
        while self._beats:
            yield

    def registers(self) -> dict[int, int]:
        return {
            register_map.COUNT: self.count,
            counters.GOOD_FRAMES: self.good,
            counters.BAD_FRAMES: self.bad,
        }

    def count_pulses(self) -> None:
        for name in self.pulses:
            if name in self.pins.fields:
                self.pulses[name] += self.pins[name]

    def _sealed(self, message: Message) -> Message:
        if message.key or self.variant.tag != "check":
            return message
        frame = self.frame(len(message.content) - self.variant.traits.digest_bits // 8)
        content = frame.content
        if self.random.random() < self.forgeries:
            content = flip_bit(content, self.random.randrange(8 * len(content)))
        return replace(message, content=content, key=frame.key)

    def _expect(self, message: Message, key: bytes) -> None:
        beats = list(output_beats(self.variant, key, message))
        self._beats.extend((beat, message) for beat in beats)
        self._digest_words.update(word for beat in beats for word in self._words(beat[0]))
        self._ends_in_drop = not beats
        bad = outcome(self.variant, key, message.content).bad
        self.good, self.bad = self.good + (not bad), self.bad + bad

    def _offered(self) -> tuple[int, ...] | None:
        pins = self.pins
        self.count_pulses()
        if not pins["m_axis_tvalid"]:
            if self._within_frame:
                raise Mismatch("the output paused inside a frame")
            return None
        ports = (f"m_axis_t{name}" for name in OUTPUT_FIELDS)
        return tuple(pins[port] if port in pins.fields else 0 for port in ports)

    def _check(self, offered: tuple[int, ...]) -> None:
        self.pins.bench.transferred()
        if not self._beats:
            raise Mismatch("a frame passed that should not have")
        expected, message = self._beats.popleft()
        for name, found, right in zip(OUTPUT_FIELDS, offered, expected, strict=True):
            if found != right:
                size = len(message.content)
                raise Mismatch(f"wrong m_axis_t{name} where a frame of {size} bytes should pass")
        self._within_frame = not offered[OUTPUT_FIELDS.index("last")]
        self.count += not self._within_frame
