"""The front end that spreads an ordinary packet stream over the lanes of the ring."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import Traits
from ..parts.banked_ram import BankedRam
from ..parts.comparison import differed
from ..parts.digest_queue import DigestQueue
from ..parts.ram import BlockRam
from ..parts.registers import delayed, delayed_fields
from ..streams import word_layout
from .buffers import SPARE_MESSAGES, spare_words
from .ring import lane_signature
from .waiting_keys import WaitingKeys

#: A buffer of up to this many words is for a small device, and so is built with the least logic.
SMALL_BUFFER_WORDS = 512
#: A buffer of this many words takes a block for each bit, and those cover half of a large ECP5.
BANKED_BUFFER_WORDS = 16384


class FrontEnd(wiring.Component):
    """A circular buffer of words, from which each lane reads its own message.

    A message goes to the first vacant lane as soon as its first word is in, so one that is longer
    than the buffer streams through it. It takes and gives a word in every cycle, and leaves no lane
    vacant while a message waits, which the sizes in `buffers` rely on.

    Parameters
    ----------
    shares_keys : Whether the key seldom changes. The input then stops while eight keys wait.
        A small buffer has a place for every key in any case, which spares it their comparison.

    Members
    -------
    oldest : In. The number of the oldest message that still has its place in the reorder buffer.
        Messages are numbered from 0 as they arrive, modulo twice `traits.open_messages`.
    words : In(stream.Signature(word_layout(traits)))
    lane : Out(lane_signature). The high bits of its word's id are the message's number.
    """

    def __init__(self, traits: Traits, *, shares_keys: bool = True) -> None:
        words = traits.buffer_bytes // traits.word_bytes
        for name, size, spare in (
            ("words", words, spare_words(traits.lanes)),
            ("messages", traits.open_messages, SPARE_MESSAGES),
        ):
            if size < 2 * spare or size.bit_count() != 1:
                raise ValueError(
                    f"the buffer's {name} must be a power of two from {2 * spare}, not {size}"
                )
        self._traits, self._is_small = traits, words <= SMALL_BUFFER_WORDS
        self._shares_keys = shares_keys and not self._is_small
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

        ram = BankedRam if 2**self._address_bits >= BANKED_BUFFER_WORDS else BlockRam
        bank_cycles = ram.LATENCY - BlockRam.LATENCY
        m.submodules.buffer = buffer = ram(len(_buffered(word)), self._address_bits)
        m.submodules.keys = keys = WaitingKeys(traits, shared=self._shares_keys)
        buffer.write_if(m, writing, head, _buffered(word))
        with m.If(writing):
            m.d.sync += head.eq(head + 1)
        start = {"position": len(head), "id": traits.id_bits, "key_slot": len(keys.slot)}
        arrival = Signal(data.StructLayout(start))
        m.d.comb += [
            keys.key.eq(self.words.payload.key),
            keys.first.eq(first),
            arrival.position.eq(delayed(m, head, name="first_position")),
            arrival.id.eq(delayed(m, word.id, name="first_id")),
            arrival.key_slot.eq(keys.slot),
        ]
        arriving = delayed(m, first, name="arriving", reset=True)
        with m.If(arriving):
            m.d.sync += arrived.eq(arrived + 1)
        waiting = self._queue_starts(m, arriving, arrived, arrival)

        # Each lane has a cursor, which goes round beside the ring and reads its next word ahead.
        # `cursors[n]` is that of the lane whose turn was n cycles ago.
        after = Signal(data.StructLayout({"active": 1, "new": 1} | start))
        cursors = [after]
        for age in range(traits.lanes):
            name = f"cursor{age + 1}"
            cursors.append(delayed_fields(m, cursors[-1], 1, name=name, reset=("active", "new")))
        # A large buffer's blocks lie far apart, so its output gets a register if there is time.
        lead = min(BlockRam.LATENCY + (not self._is_small), traits.lanes - 1)
        cursor, reading, keying = cursors[-1], cursors[-1 - lead], cursors[-1 - keys.latency]
        following = delayed(m, (cursors[-2].position + 1)[:-1], name="following")
        stored_head = delayed(m, head, bank_cycles, name="stored_head")
        is_written = differed(m, reading.position, stored_head, group_bits=2, name="before_head")
        offered = delayed(
            m, cursors[-lead].active & is_written, lead - 1, name="offered", reset=True
        )
        m.d.comb += [
            waiting.ready.eq(~cursor.active & self.lane.vacant),
            after.new.eq(waiting.valid & waiting.ready),
            after.active.eq(after.new),
            Cat(after[name] for name in start).eq(waiting.payload.data),
        ]
        with m.If(cursor.active):
            m.d.comb += [
                after.active.eq(~(self.lane.take & self.lane.word.last)),
                after.position.eq(Mux(self.lane.take, following, cursor.position)),
            ]

        # A vacant lane takes its first word in its very next turn, so messages start in order. Only
        # that word needs its id and its key.
        started = Signal.like(arrived)
        with m.If(cursor.new):
            m.d.sync += started.eq(started + 1)
        buffered = delayed(m, buffer.read.data, lead - BlockRam.LATENCY, name="buffered")
        m.d.comb += [
            buffer.read.addr.eq(cursors[-1 - lead - bank_cycles].position),
            keys.read_slot.eq(keying.key_slot),
            keys.reading.eq(keying.new),
            self.lane.take.eq(offered & self.lane.ready),
            _buffered(self.lane.word).eq(buffered),
            self.lane.word.key.eq(keys.read_key),
            self.lane.word.id.eq(Cat(cursor.id, started)),
        ]

        # An idle cursor points at the message that waits next. So in each round of the lanes, one
        # of them shows the oldest word that is still needed.
        needed = delayed(m, cursor.active | waiting.valid, 2, name="needed", reset=True)
        behind = delayed(m, (head - cursors[1].position)[: len(head)], name="behind")
        far_behind = Signal(traits.lanes)
        is_far = needed & _nearly_full(behind, spare_words(traits.lanes))
        m.d.sync += far_behind.eq(Cat(is_far, far_behind))

        unfinished = delayed(m, (arrived - self.oldest)[: len(arrived)], name="unfinished")
        no_place = _nearly_full(unfinished, SPARE_MESSAGES)
        nearly_full = Signal(3, init=0b111)
        m.d.sync += [
            nearly_full.eq(Cat(far_behind.any(), no_place, keys.nearly_full)),
            self.words.ready.eq(~nearly_full.any()),
        ]
        return m

    def _queue_starts(self, m: Module, arriving: Value, arrived: Signal, arrival: data.View) -> Any:
        """A stream of what a lane needs to start each of the waiting messages.

        Block RAM holds them all. Every lane may fall vacant in the same round, so a start for each
        is fetched ahead into a queue that can give one in every cycle.
        """
        m.submodules.starts = starts = BlockRam(arrival.shape().size, len(arrived) - 1)
        m.submodules.next_starts = queue = DigestQueue(
            data.StructLayout({"data": arrival.shape().size}), in_flight=self._traits.lanes + 4
        )
        starts.write_if(m, arriving, arrived, arrival)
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


def _nearly_full(used: Signal, spare: int) -> Any:
    """Whether at most `spare`, a power of two, of `2 ** (len(used) - 1)` places are free."""
    return used[-1] | used[spare.bit_length() - 1 : -1].all()
