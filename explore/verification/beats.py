"""Messages as beats of the input stream."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from amaranth_src import Variant

from .bench import Pins


@dataclass(frozen=True, eq=False)
class Message:
    content: bytes
    id: int = 0
    #: End on a beat with no valid byte, where the length allows it.
    empty_last_beat: bool = False
    #: The key to send with it on TUSER, where a random one will not do.
    key: bytes = b""


class Beat(NamedTuple):
    message: Message
    data: int
    keep: int
    first: bool
    last: bool
    #: The bytes that are not padding, if the core must be told.
    size: int | None = None
    #: The first cycle in which the source has it.
    due: int = 0

    def drive(self, pins: Pins) -> None:
        pins["s_axis_tvalid"] = 1
        pins["s_axis_tdata"] = self.data
        pins["s_axis_tkeep"] = self.keep
        pins["s_axis_tlast"] = self.last
        pins["s_axis_tid"] = self.message.id
        if self.size is not None:
            pins["s_axis_tuser"] = self.size


def beats_of(variant: Variant, message: Message) -> Iterator[Beat]:
    """Bytes that `keep` leaves out are filled with ones, which a core must ignore."""
    size = variant.beat_bytes
    content = message.content if variant.traits.pads else variant.model.pad(message.content)
    may_end_empty = variant.traits.has_keep and not variant.traits.beat_is_message
    spare = not content or (message.empty_last_beat and may_end_empty)
    starts = range(0, len(content) + spare, size)
    for start in starts:
        chunk = content[start : start + size]
        data = int.from_bytes(chunk.ljust(size, b"\xff"), "little")
        own = len(message.content[start : start + size]) if variant.traits.counts_bytes else None
        yield Beat(message, data, (1 << len(chunk)) - 1, start == 0, start == starts[-1], own)


def schedule(
    variant: Variant, messages: Iterable[Message], shuffle: Random | None = None
) -> Iterator[Beat]:
    """The beats of all messages as the variant's feed takes them.

    Lanes take turns word by word: in order, or at random with `shuffle`.
    """
    if not variant.traits.source_interleaves:
        for message in messages:
            yield from beats_of(variant, message)
        return
    lanes: dict[int, deque[Beat]] = {}
    for message in messages:
        lanes.setdefault(message.id, deque()).extend(beats_of(variant, message))
    waiting: Sequence[deque[Beat]] = [lanes[lane] for lane in sorted(lanes)]
    while waiting := [lane for lane in waiting if lane]:
        for lane in [shuffle.choice(waiting)] if shuffle else waiting:
            for _ in range(variant.traits.word_bytes // variant.beat_bytes):
                yield (beat := lane.popleft())
                if beat.last:
                    break
