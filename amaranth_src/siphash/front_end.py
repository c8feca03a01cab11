"""The front end that spreads an ordinary packet stream over the lanes of the ring."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import Traits
from ..parts.digest_queue import DigestQueue
from ..parts.ram import BlockRam
from ..parts.registers import delayed, delayed_fields
from ..streams import word_layout
from .buffers import SPARE_MESSAGES, spare_words
from .ring import lane_signature


class FrontEnd(wiring.Component):
    """A circular buffer of words, from which each lane reads its own message.

    A message goes to the first vacant lane as soon as its first word is in, so one that is longer
    than the buffer streams through it. It takes and gives a word in every cycle, and leaves no lane
    vacant while a message waits, which the sizes in `buffers` rely on.

    Members
    -------
    oldest : In. The number of the oldest message that still has its place in the reorder buffer.
        Messages are numbered from 0 as they arrive, modulo twice `traits.open_messages`.
    words : In(stream.Signature(word_layout(traits)))
    lane : Out(lane_signature). The high bits of its word's id are the message's number.
    """

    def __init__(self, traits: Traits) -> None:
        words = traits.buffer_bytes // traits.word_bytes
        for name, size, spare in (
            ("words", words, spare_words(traits.lanes)),
            ("messages", traits.open_messages, SPARE_MESSAGES),
        ):
            if size < 2 * spare or size.bit_count() != 1:
                raise ValueError(
                    f"the buffer's {name} must be a power of two from {2 * spare}, not {size}"
                )
        self._traits = traits
        self._address_bits = words.bit_length() - 1
        number_bits = traits.open_messages.bit_length()
        super().__init__(
            {
                "oldest": In(number_bits),
                "words": In(stream.Signature(word_layout(traits))),
                "lane": Out(lane_signature(word_layout(traits, traits.id_bits + number_bits))),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        traits = self._traits
        # Positions and numbers have a bit more than addresses, to tell full from empty.
        head = Signal(self._address_bits + 1)
        arrived = Signal.like(self.oldest)

        word = delayed(m, self.words.payload, name="word")
        writing = delayed(m, self.words.valid & self.words.ready, name="writing", reset=True)
        within = Signal()
        first = Signal()
        with m.If(self.words.valid & self.words.ready):
            m.d.sync += within.eq(~self.words.payload.last)
        m.d.sync += first.eq(self.words.valid & self.words.ready & ~within)

        m.submodules.buffer = buffer = BlockRam(len(_buffered(word)), self._address_bits)
        m.submodules.keys = keys = BlockRam(traits.key_bits + traits.id_bits, len(arrived) - 1)
        buffer.write_if(m, writing, head, _buffered(word))
        keys.write_if(m, first, arrived, Cat(word.key, word.id))
        with m.If(writing):
            m.d.sync += head.eq(head + 1)
        with m.If(first):
            m.d.sync += arrived.eq(arrived + 1)
        waiting = self._queue_starts(m, first, arrived, head)

        # Each lane has a cursor, which goes round beside the ring and reads its next word ahead.
        after = Signal(data.StructLayout({"active": 1, "new": 1, "position": len(head)}))
        # The buffer's blocks lie far apart, so its output gets a register if the ring has the time.
        lead, control = min(BlockRam.LATENCY + 1, traits.lanes - 1), ("active", "new")
        extra = lead - BlockRam.LATENCY
        moved = delayed_fields(m, after, 1, name="moved", reset=control)
        reading = delayed_fields(m, moved, traits.lanes - lead - 1, name="reading", reset=control)
        cursor = delayed_fields(m, reading, lead, name="cursor", reset=control)
        read_position = delayed(m, reading.position, lead - 1, name="read_position")
        following = delayed(m, (read_position + 1)[:-1], name="following")
        is_active = delayed(m, reading.active, name="is_active", reset=True)
        written = is_active & _differs(m, reading.position, head)
        offered = delayed(m, written, lead - 1, name="offered", reset=True)
        m.d.comb += [
            waiting.ready.eq(~cursor.active & self.lane.vacant),
            after.new.eq(waiting.valid & waiting.ready),
        ]
        with m.If(cursor.active):
            m.d.comb += [
                after.active.eq(~(self.lane.take & self.lane.word.last)),
                after.position.eq(Mux(self.lane.take, following, cursor.position)),
            ]
        with m.Else():
            m.d.comb += [after.active.eq(after.new), after.position.eq(waiting.payload.data)]

        # A vacant lane takes its first word in its very next turn, so messages start in order.
        started = Signal.like(arrived)
        with m.If(delayed(m, reading.new, extra, name="starting", reset=True)):
            m.d.sync += started.eq(started + 1)
        number = delayed(m, started, BlockRam.LATENCY, name="number")
        m.d.comb += [
            buffer.read.addr.eq(reading.position),
            keys.read.addr.eq(started),
            self.lane.take.eq(offered & self.lane.ready),
            _buffered(self.lane.word).eq(delayed(m, buffer.read.data, extra, name="buffered")),
            Cat(self.lane.word.key, self.lane.word.id).eq(Cat(keys.read.data, number)),
        ]

        # An idle cursor points at the message that waits next. So in each round of the lanes, one
        # of them shows the oldest word that is still needed.
        needed = delayed(m, cursor.active | waiting.valid, 2, name="needed", reset=True)
        behind = delayed(m, (head - moved.position)[: len(head)], name="behind")
        far_behind = Signal(traits.lanes)
        is_far = needed & _nearly_full(behind, spare_words(traits.lanes))
        m.d.sync += far_behind.eq(Cat(is_far, far_behind))

        unfinished = delayed(m, (arrived - self.oldest)[: len(arrived)], name="unfinished")
        nearly_full = Signal(2, init=0b11)
        m.d.sync += [
            nearly_full.eq(Cat(far_behind.any(), _nearly_full(unfinished, SPARE_MESSAGES))),
            self.words.ready.eq(~nearly_full.any()),
        ]
        return m

    def _queue_starts(self, m: Module, first: Value, arrived: Signal, head: Signal) -> Any:
        """A stream of the positions at which the waiting messages start.

        Block RAM holds them all. Every lane may fall vacant in the same round, so a start for each
        is fetched ahead into a queue that can give one in every cycle.
        """
        m.submodules.starts = starts = BlockRam(len(head), len(arrived) - 1)
        m.submodules.next_starts = queue = DigestQueue(
            data.StructLayout({"data": len(head)}), in_flight=self._traits.lanes + 4
        )
        starts.write_if(m, first, arrived, head)
        fetched = Signal.like(arrived)
        stored = Signal()
        fetch = stored & queue.room
        m.d.sync += stored.eq((fetched != delayed(m, arrived, name="known", reset=True)) & ~fetch)
        with m.If(fetch):
            m.d.sync += fetched.eq(fetched + 1)
        m.d.comb += [
            starts.read.addr.eq(fetched),
            queue.reserve.eq(fetch),
            queue.write.eq(delayed(m, fetch, BlockRam.LATENCY, name="fetching", reset=True)),
            queue.arrival.data.eq(starts.read.data),
        ]
        return queue.digests


def _buffered(word: Any) -> Any:
    """The fields of a word that go through the buffer."""
    return Cat(word[name] for name in ("data", "size", "last") if name in word.shape().members)


def _differs(m: Module, first: Value, second: Value) -> Value:
    """`first != second`, a cycle later. Each operand passes only one LUT before a register."""
    pairs = (first[low:][:2] != second[low:][:2] for low in range(0, len(first), 2))
    return delayed(m, Cat(pairs), name="pair_differs").any()


def _nearly_full(used: Signal, spare: int) -> Any:
    """Whether at most `spare`, a power of two, of `2 ** (len(used) - 1)` places are free."""
    return used[-1] | used[spare.bit_length() - 1 : -1].all()
