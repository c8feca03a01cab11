"""The `interleaved` architecture: the ring behind either of its feeds."""

from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring

from ..algorithm import VariantLike
from ..parts.digest_queue import DigestQueue
from ..parts.reorder import ReorderBuffer
from ..streams import Engine, word_layout
from .front_end import FrontEnd
from .model import SipHash
from .ring import Ring


class Interleaved(Engine):
    """An engine that takes a word in every cycle, but only every `lanes` cycles of one message.

    With `--feed lanes` a word's id is its lane, and it waits for that lane's turn. With
    `--feed packets` a front end spreads whole messages over the lanes. Latency is that of `Ring`,
    and a few cycles for the feed.
    """

    def __init__(self, variant: VariantLike, model: SipHash) -> None:
        super().__init__(variant.traits)
        self._variant = variant
        self._model = model

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        variant, traits = self._variant, self.traits
        tag_bits = traits.id_bits + traits.open_messages.bit_length()
        m.submodules.ring = ring = Ring(
            self._model,
            word_layout(traits, tag_bits),
            depth=variant.depth,
            shared=variant.final == "shared",
            tuned=variant.adder == "tuned",
        )
        feed = self._feed_lanes if traits.source_interleaves else self._feed_packets
        m.submodules.output = output = feed(m, ring)
        m.d.comb += [
            output.write.eq(ring.write),
            output.arrival.data.eq(ring.digest),
            output.arrival.id.eq(ring.id),
        ]
        wiring.connect(m, output.digests, wiring.flipped(self.digests))
        return m

    def _feed_lanes(self, m: Module, ring: Ring) -> DigestQueue:
        queue = DigestQueue(
            self.digests.payload.shape(), in_flight=ring.digests_in_flight, parts=len(ring.write)
        )
        # Lanes are numbered so that a source going through them in order never waits, even if
        # it needs two cycles for a word. Their count is odd, so either stride visits them all.
        stride = pow(self.traits.word_bytes // self._variant.beat_bytes, -1, ring.lanes)
        turn = Signal(self.traits.id_bits)
        with m.Switch(turn):
            for lane in range(ring.lanes):
                with m.Case(lane):
                    m.d.sync += turn.eq((lane + stride) % ring.lanes)
        word = self.words.payload
        # Each of these is one LUT4. Left to itself, ABC takes too many levels for the clock.
        pairs = range(0, len(turn), 2)
        matches = Signal(len(pairs), attrs={"keep": 1})
        m.d.comb += [
            matches.eq(Cat(word.id[low:][:2] == turn[low:][:2] for low in pairs)),
            self.words.ready.eq(matches.all() & ring.lane.ready & queue.room),
            ring.lane.take.eq(self.words.valid & self.words.ready),
            ring.lane.word.eq(word),
            queue.reserve.eq(ring.lane.take & word.last),
        ]
        return queue

    def _feed_packets(self, m: Module, ring: Ring) -> ReorderBuffer:
        shares_keys = self._variant.keying == "register"
        m.submodules.front_end = front_end = FrontEnd(self.traits, shares_keys=shares_keys)
        number_bits = len(front_end.oldest)
        reorder = ReorderBuffer(
            self.digests.payload.shape(), address_bits=number_bits - 1, parts=len(ring.write)
        )
        wiring.connect(m, wiring.flipped(self.words), front_end.words)
        wiring.connect(m, front_end.lane, ring.lane)
        m.d.comb += [
            front_end.oldest.eq(reorder.oldest),
            reorder.number.eq(ring.id[-number_bits:]),
        ]
        return reorder
