"""The `pipeline` architecture: every round of a fixed-length message in a stage of its own."""

from dataclasses import replace
from typing import Any

from amaranth import Cat, Const, Module
from amaranth.lib import wiring

from ..algorithm import VariantLike
from ..parts.digest_queue import DigestQueue
from ..parts.registers import delayed
from ..streams import Engine
from .model import SipHash
from .rounds import Datapath


class Pipeline(Engine):
    """An engine that takes a whole message and gives a digest in every cycle.

    The padding is a constant. The stages never stop, so a queue holds their output. For a message
    of `w` padded words, latency is `w * (c * depth + 1) + digest_words * (d * depth + 1) + 2`.
    """

    def __init__(self, variant: VariantLike, model: SipHash) -> None:
        super().__init__(variant.traits)
        self._variant = variant
        self._model = model

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        model, depth, length = self._model, self._variant.depth, self._variant.length
        datapath = Datapath(m, model, tuned=self._variant.adder == "tuned")
        padding = model.pad(bytes(length))[length:]
        message = Cat(self.words.payload.data, *(Const(byte, 8) for byte in padding))

        word_cycles = model.c * depth + 1
        state, previous, cycles = datapath.initial(self.words.payload.key), 0, 0
        for index in range(len(message) // model.word_bits):
            word = message.word_select(index, model.word_bits)
            word = delayed(m, word, cycles, name=f"word{index}")
            state = state.unfolded()
            state = datapath.register(replace(state, a=state.a ^ previous, d=state.d ^ word))
            state = datapath.rounds(state, model.c, depth)
            previous = delayed(m, word, word_cycles, name=f"absorbing{index}")
            cycles += word_cycles
        digest = delayed(m, datapath.finalize(state, previous, depth), name="digest")
        cycles += datapath.finalize_cycles(depth) + 1

        m.submodules.queue = queue = DigestQueue(self.digests.payload.shape(), in_flight=cycles + 4)
        m.d.comb += [
            self.words.ready.eq(queue.room),
            queue.reserve.eq(self.words.valid & self.words.ready),
            queue.write.eq(delayed(m, queue.reserve, cycles, name="valid", reset=True)),
            queue.arrival.data.eq(digest),
            queue.arrival.id.eq(delayed(m, self.words.payload.id, cycles, name="id")),
        ]
        wiring.connect(m, queue.digests, wiring.flipped(self.digests))
        return m
