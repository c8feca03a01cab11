"""The steps that an exported test bench takes, with digests from the software model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from random import Random
from typing import NamedTuple

from amaranth_src import Variant
from amaranth_src.bus import register_map
from amaranth_src.bus.register_map import key_offsets
from amaranth_src.ports import has_registers, has_streams
from amaranth_src.tags import counters
from amaranth_src.tags.model import outcome, tagged

from ..verification.beats import Message, schedule
from ..verification.frames import flip_bit, output_beats

#: Whole and broken words, and both sides of the wrap of SipHash's length byte.
STALLED_LENGTHS = (*range(18), 24, 31, 32, 40, 135, 136, 255, 256, 257)


class Action(IntEnum):
    """Zero is none of them, so that a missing file cannot pass."""

    KEY = 1  # hold `data` on the key port or on TUSER
    WRITE = 2  # `data` to the register at `where`
    READ = 3  # the register at `where`, which must hold `data`
    EXPECT = 4  # the digest `data` with the id `where`; or a beat, its TUSER in bit 1 of `last`
    BEAT = 5  # send `data`, `keep` (or a byte count on TUSER) and `last` with the id `where`
    DRAIN = 6  # wait for every expected digest, and a while for one too many
    STALL = 7  # from now on, pause both streams at random
    END = 8
    AWAIT = 9  # wait until `irq` is `data`


class Step(NamedTuple):
    action: Action
    data: int = 0
    where: int = 0
    keep: int = 0
    last: int = 0
    remark: str = ""


def steps_for(variant: Variant) -> list[Step]:
    if not has_streams(variant):
        return list(_processor_steps(variant))
    random = Random(1)
    traits = variant.traits
    key_bytes = traits.key_bits // 8
    ids = traits.lanes if traits.source_interleaves else 2**traits.id_bits

    # The key and the messages of the SipHash authors' own vectors.
    lengths = traits.lengths if traits.beat_is_message else range(64)
    counting = [Message(bytes(range(n)), id=n % ids) for n in lengths]
    *stalled, alone = (
        Message(random.randbytes(traits.fitted(n)), random.randrange(ids), n % 16 == 8)
        for n in random.sample(STALLED_LENGTHS, len(STALLED_LENGTHS))
    )
    first_key, key = bytes(range(key_bytes)), random.randbytes(key_bytes)
    exchange = _exchange
    if traits.frame_lengths:
        exchange = _exchange_frames
        counting = _as_frames(variant, first_key, counting)
        stalled = _as_frames(variant, key, [*stalled, Message(bytes(variant.frame + 1))])
        (alone,) = _as_frames(variant, key, [Message(b"good")])
    waiting = [
        Step(Action.DRAIN),
        Step(Action.READ, register_map.STATUS_NEEDS_KEY, register_map.STATUS),
    ]
    steps = [
        *(waiting if key_offsets(variant) else []),
        *_set_key(variant, first_key),
        *exchange(variant, first_key, counting),
        Step(Action.STALL),
        *_set_key(variant, key),
        *exchange(variant, key, stalled, random),
        *exchange(variant, key, [alone]),
    ]
    if has_registers(variant):
        offsets = register_map.digest_offsets(traits.digest_bits)
        if traits.frame_lengths:
            expected = dict.fromkeys(offsets, 0) | _counters(variant, [*counting, *stalled, alone])
        else:
            expected = dict(zip(offsets, _words(variant.compute(key, alone.content)), strict=True))
            expected[register_map.COUNT] = len(counting) + len(stalled) + 1
        expected[register_map.STATUS] = 0
        expected |= dict.fromkeys(key_offsets(variant), 0)  # the key cannot be read
        steps += [Step(Action.READ, value, offset) for offset, value in expected.items()]
    return [*steps, Step(Action.END)]


def _processor_steps(variant: Variant) -> Iterator[Step]:
    """The SipHash authors' own vectors, and a longer message, written to the registers."""
    key = bytes(range(variant.traits.key_bits // 8))
    offsets = register_map.digest_offsets(variant.traits.digest_bits)
    yield Step(Action.READ, register_map.STATUS_NEEDS_KEY, register_map.STATUS)
    yield from _set_key(variant, key)
    for length in (*range(20), 63, 256):
        content, whole = bytes(range(length)), length - length % 4
        digest = variant.compute(key, content)
        yield from (Step(Action.WRITE, w, register_map.MESSAGE) for w in _words(content[:whole]))
        rest = int.from_bytes(content[whole:], "little")
        yield Step(Action.WRITE, rest, register_map.LAST + 4 * (length % 4))
        yield Step(Action.AWAIT, 1, remark=f"length {length}, digest {digest.hex()}")
        yield Step(Action.READ, register_map.STATUS_DONE, register_map.STATUS)
        yield from (Step(Action.READ, *pair) for pair in zip(_words(digest), offsets, strict=True))
        yield Step(Action.AWAIT, 0)
    yield from (Step(Action.READ, 0, offset) for offset in key_offsets(variant))
    yield Step(Action.END)


def _set_key(variant: Variant, key: bytes) -> list[Step]:
    if offsets := key_offsets(variant):
        return [Step(Action.WRITE, *pair) for pair in zip(_words(key), offsets, strict=True)]
    return [Step(Action.KEY, int.from_bytes(key, "little"))] if key else []


def _exchange(
    variant: Variant, key: bytes, messages: Sequence[Message], shuffle: Random | None = None
) -> Iterator[Step]:
    for message in messages:
        digest = variant.compute(key, message.content)
        remark = f"length {len(message.content)}, digest {digest.hex()}"
        yield Step(Action.EXPECT, int.from_bytes(digest, "little"), message.id, remark=remark)
    yield from _send(variant, messages, shuffle)


def _as_frames(variant: Variant, key: bytes, messages: Sequence[Message]) -> list[Message]:
    """Where tags are checked, each message with its tag; but every fifth has a wrong bit."""
    frames = []
    for index, message in enumerate(messages):
        content = message.content
        if variant.tag == "check":
            content = tagged(variant, key, content)
            content = (
                flip_bit(content, 7 * index % (8 * len(content))) if index % 5 == 4 else content
            )
        frames.append(replace(message, content=content, key=key))
    return frames


def _exchange_frames(
    variant: Variant, key: bytes, messages: Sequence[Message], shuffle: Random | None = None
) -> Iterator[Step]:
    for frame in messages:
        remark = f"from a frame of {len(frame.content)} bytes"
        for data, keep, last, frame_id, user in output_beats(variant, key, frame):
            yield Step(Action.EXPECT, data, frame_id, keep, user << 1 | last, remark)
    yield from _send(variant, messages, shuffle)


def _counters(variant: Variant, frames: Sequence[Message]) -> dict[int, int]:
    outcomes = [outcome(variant, frame.key, frame.content) for frame in frames]
    return {
        register_map.COUNT: sum(each.content is not None for each in outcomes),
        counters.GOOD_FRAMES: sum(not each.bad for each in outcomes),
        counters.BAD_FRAMES: sum(each.bad for each in outcomes),
    }


def _send(variant: Variant, messages: Sequence[Message], shuffle: Random | None) -> Iterator[Step]:
    for beat in schedule(variant, messages, shuffle):
        keep = beat.keep if variant.traits.has_keep else beat.size or 0
        yield Step(Action.BEAT, beat.data, beat.message.id, keep, beat.last)
    yield Step(Action.DRAIN)


def _words(content: bytes) -> list[int]:
    return [int.from_bytes(content[i : i + 4], "little") for i in range(0, len(content), 4)]
