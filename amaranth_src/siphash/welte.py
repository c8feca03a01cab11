"""The `welte` architecture: Welte and Zambreno's core, with its registers where theirs are."""

from dataclasses import replace

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring

from ..algorithm import VariantLike
from ..parts.digest_queue import DigestQueue
from ..parts.registers import delayed
from ..streams import Engine
from .model import SipHash
from .rounds import Datapath, State, select


class Welte(Engine):
    """c rounds in front of the state register, and a pipeline of d rounds behind it.

    It takes a padded word in every cycle, and messages back to back. The input goes through the c
    rounds in the cycle in which it is taken, so the source should drive it from registers. The
    digest is offered `digest_words * d + 1` cycles after the last word.
    """

    def __init__(self, variant: VariantLike, model: SipHash) -> None:
        super().__init__(variant.traits)
        self._model = model

    def elaborate(self, platform: object) -> Module:
        m = Module()
        model, word = self._model, self.words.payload
        datapath = Datapath(m, model, tuned=False)
        take = self.words.valid & self.words.ready

        state = State(*(Signal(model.word_bits, name=f"v{i}", reset_less=True) for i in range(4)))
        in_message = Signal()
        message_id = Signal.like(word.id, reset_less=True)
        start = select(in_message, state, datapath.initial(word.key))
        result = datapath.rounds(replace(start, d=start.d ^ word.data), model.c).unfolded()
        with m.If(take):
            m.d.sync += [
                Cat(state.words).eq(Cat(replace(result, a=result.a ^ word.data).words)),
                in_message.eq(~word.last),
            ]
            with m.If(~in_message):
                m.d.sync += message_id.eq(word.id)

        cycles = model.digest_words * model.d
        m.submodules.queue = queue = DigestQueue(self.digests.payload.shape(), in_flight=cycles + 4)
        m.d.comb += [
            self.words.ready.eq(queue.room),
            queue.reserve.eq(take & word.last),
            queue.write.eq(delayed(m, queue.reserve, cycles, name="ended", reset=True)),
            queue.arrival.data.eq(self._finalize(m, datapath, state)),
            queue.arrival.id.eq(delayed(m, message_id, cycles - 1, name="id")),
        ]
        wiring.connect(m, queue.digests, wiring.flipped(self.digests))
        return m

    def _finalize(self, m: Module, datapath: Datapath, state: State) -> Value:
        """The digest. There is a register between each two rounds, and none after the last."""
        rounds, digest = self._model.d, Cat()
        for index in range(self._model.digest_words):
            if index:
                state = datapath.register(state)
                digest = delayed(m, digest, rounds, name="first_word")
            state = datapath.marked(state, [0] * index + [1])
            state = datapath.rounds(datapath.rounds(state, rounds - 1, depth=1), 1)
            digest = Cat(digest, datapath.squeeze(state))
        return digest
