"""The front end that spreads an ordinary packet stream over the lanes of the ring."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import Traits
from ..parts.ram import BlockRam, LutRam
from ..parts.registers import delayed, delayed_fields
from ..streams import word_layout
from .ring import lane_signature

#: Messages are numbered as they arrive; half of this range can be in the core at once.
NUMBER_BITS = 7
#: The keys and addresses of messages that wait for a lane are in LUT RAM of this depth.
WAITING_BITS = 4


class FrontEnd(wiring.Component):
    """A circular buffer of words, from which each lane reads its own message.

    A message goes to the first vacant lane as soon as its first word is in, so one that is longer
    than the buffer streams through it. It takes and gives a word in every cycle.

    Members
    -------
    enable : In(1). No word is accepted while it is low.
    oldest : In(NUMBER_BITS). The number of the next digest to leave. Space is freed behind it.
    words : In(stream.Signature(word_layout(traits)))
    lane : Out(lane_signature). The high bits of its word's id are the message's number.
    """

    def __init__(self, traits: Traits) -> None:
        words = traits.buffer_bytes // traits.word_bytes
        if words < 16 or words.bit_count() != 1:
            raise ValueError(f"the buffer's words must be a power of two from 16, not {words}")
        self._traits = traits
        self._address_bits = words.bit_length() - 1
        super().__init__(
            {
                "enable": In(1),
                "oldest": In(NUMBER_BITS),
                "words": In(stream.Signature(word_layout(traits))),
                "lane": Out(lane_signature(word_layout(traits, traits.id_bits + NUMBER_BITS))),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        traits = self._traits
        # Positions have a bit more than addresses, to tell a full buffer from an empty one.
        head, tail = (Signal(self._address_bits + 1, name=name) for name in ("head", "tail"))
        # These count the messages that have arrived, been given a lane, and entered the ring.
        arrived = Signal(NUMBER_BITS)
        assigned = Signal(NUMBER_BITS)
        started = Signal(WAITING_BITS + 1)

        word = delayed(m, self.words.payload, name="word")
        writing = delayed(m, self.words.valid & self.words.ready, name="writing", reset=True)
        within = Signal()
        first = Signal()
        with m.If(self.words.valid & self.words.ready):
            m.d.sync += within.eq(~self.words.payload.last)
        m.d.sync += first.eq(self.words.valid & self.words.ready & ~within)

        m.submodules.buffer = buffer = BlockRam(len(_buffered(word)), self._address_bits)
        m.submodules.starts = starts = LutRam(len(head) + traits.id_bits, WAITING_BITS)
        m.submodules.keys = keys = LutRam(traits.key_bits, WAITING_BITS)
        buffer.write_if(m, writing, head, _buffered(word))
        starts.write_if(m, first, arrived, Cat(head, word.id))
        keys.write_if(m, first, arrived, word.key)
        with m.If(writing):
            m.d.sync += head.eq(head + 1)
        with m.If(first):
            m.d.sync += arrived.eq(arrived + 1)

        # `ready` lags a word by five cycles, which these margins cover.
        nearly_full = Cat(
            _nearly_full(delayed(m, (head - tail)[: len(head)], name="used")),
            _nearly_full(delayed(m, (arrived - self.oldest)[:NUMBER_BITS], name="open")),
            _nearly_full(delayed(m, (arrived - started)[: len(started)], name="queued")),
        )
        nearly_full = delayed(m, nearly_full, name="nearly_full")
        m.d.sync += self.words.ready.eq(self.enable & ~nearly_full.any())

        # Each lane has a cursor, which goes round beside the ring and reads its next word ahead.
        layout = data.StructLayout(
            {"active": 1, "new": 1, "position": len(head), "id": traits.id_bits}
            | {"number": NUMBER_BITS}
        )
        after = Signal(layout)
        lead, control = BlockRam.LATENCY, ("active", "new")
        reading = delayed_fields(m, after, traits.lanes - lead, name="reading", reset=control)
        cursor = delayed_fields(m, reading, lead, name="cursor", reset=control)
        following = delayed(m, (reading.position + 1)[:-1], lead, name="following")
        written = reading.active & (reading.position != head)
        offered = delayed(m, written, lead, name="offered", reset=True)
        m.d.comb += [
            buffer.read.addr.eq(reading.position),
            keys.read.addr.eq(started),
            starts.read.addr.eq(assigned),
            self.lane.take.eq(offered & self.lane.ready),
            _buffered(self.lane.word).eq(buffer.read.data),
            self.lane.word.key.eq(keys.read.data),
            self.lane.word.id.eq(Cat(cursor.id, cursor.number)),
        ]

        waiting = Signal()
        assign = waiting & ~cursor.active & self.lane.vacant
        m.d.sync += waiting.eq((arrived != assigned) & ~assign)
        with m.If(assign):
            m.d.sync += assigned.eq(assigned + 1)
        with m.If(cursor.new):  # a vacant lane takes its first word in its very next turn
            m.d.sync += started.eq(started + 1)
        with m.If(cursor.active):
            m.d.comb += [
                after.active.eq(~(self.lane.take & self.lane.word.last)),
                after.position.eq(Mux(self.lane.take, following, cursor.position)),
                after.id.eq(cursor.id),
                after.number.eq(cursor.number),
            ]
        with m.Else():
            m.d.comb += [
                after.active.eq(assign),
                after.new.eq(assign),
                Cat(after.position, after.id).eq(starts.read.data),
                after.number.eq(assigned),
            ]

        is_oldest = reading.active & (reading.number == self.oldest)
        with m.If(delayed(m, is_oldest, lead, name="is_oldest", reset=True)):
            m.d.sync += tail.eq(cursor.position)

        # A short message has left its lane before it becomes the oldest, so no cursor moves the
        # tail. A checkpoint does: all that was written before it is free once its messages are out.
        checkpoint_head = Signal.like(head)
        checkpoint_number = Signal.like(arrived)
        reached = Signal()
        m.d.sync += reached.eq((self.oldest == checkpoint_number) & ~reached)
        with m.If(reached):
            m.d.sync += [
                tail.eq(checkpoint_head),
                checkpoint_head.eq(head),
                checkpoint_number.eq(arrived),
            ]
        return m


def _buffered(word: Any) -> Any:
    """The fields of a word that go through the buffer."""
    return Cat(word[name] for name in ("data", "size", "last") if name in word.shape().members)


def _nearly_full(used: Signal) -> Any:
    """Whether fewer than nine of `2 ** (len(used) - 1)` places are free."""
    return used[-1] | used[3:-1].all()
