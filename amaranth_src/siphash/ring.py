"""The compression loop, cut by registers and shared by as many messages as it has stages."""

from dataclasses import replace
from functools import partial
from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..parts.registers import delayed, delayed_fields
from .model import SipHash
from .rounds import Datapath, State, select
from .sequencer import Sequencer

#: The fields of a lane's progress that need a reset.
CONTROL = ("open", "busy", "final", "pad")


def lane_signature(word_layout: data.StructLayout) -> wiring.Signature:
    """The link from a feed to the lane whose turn it is.

    The feed may `take` its `word` into a lane that is `ready`. A lane is `vacant` if, taking no
    word now, it will hold no message in its next turn.
    """
    return wiring.Signature(
        {"ready": In(1), "vacant": In(1), "take": Out(1), "word": Out(word_layout)}
    )


class Ring(wiring.Component):
    """A loop of `c * depth + 1` lanes, each of which has its turn once in that many cycles.

    The ring never stops. A lane that has no word in its turn goes round with its adders off, so
    no lane waits for another and the datapath needs no clock enable.

    Latency, from the turn of a message's last padded word to its last `write`, is
    `4 + lanes * ceil(d / c) * digest_words + ((d - 1) % c + 1) * depth` cycles with shared
    finalization, and `3 + lanes + digest_words * (1 + d * depth)` without.

    Parameters
    ----------
    depth : Cycles for a round: 2, 4 or 8.
    shared : Whether the ring finalizes too; otherwise a pipeline after it does.
    tuned : Whether the adders are carry cells.

    Members
    -------
    lane : In(lane_signature(word_layout))
    write : Out. A bit for each part of `digest`, high when that part is valid.
    digest, id : Out. The digest, and the id of its message's first word.
    """

    def __init__(
        self,
        model: SipHash,
        word_layout: data.StructLayout,
        *,
        depth: int,
        shared: bool,
        tuned: bool,
    ) -> None:
        if depth not in (2, 4, 8):
            raise ValueError(f"a ring's depth must be 2, 4 or 8, not {depth!r}")
        self._model, self._depth, self._tuned = model, depth, tuned
        self._final_steps = -(-model.d // model.c) if shared else 0
        # An idle lane is still rotated, which must be undone. An even number of rounds returns
        # v0 and v2 by itself, and the others can then be put right for nothing.
        self._restores_on_the_way = model.c % 2 == 0
        self.lanes = model.c * depth + 1
        digest_bits = model.digest_words * model.word_bits
        super().__init__(
            {
                "lane": In(lane_signature(word_layout)),
                "write": Out(model.digest_words if shared else 1),
                "digest": Out(digest_bits),
                "id": Out(word_layout["id"].width),
            }
        )

    @property
    def digests_in_flight(self) -> int:
        """The most digests that are on their way at full rate, counting the queue's own delay."""
        if self._final_steps:
            return self.lanes + 4
        return self.lanes + self._model.digest_words * (1 + self._model.d * self._depth) + 8

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        model, depth, lanes = self._model, self._depth, self.lanes
        datapath = Datapath(m, model, tuned=self._tuned)

        m.submodules.sequencer = sequencer = Sequencer(
            model, self.lane.word.shape(), final_steps=self._final_steps
        )
        sequencer.offer(m, self.lane.word, self.lane.take, registered=True)
        in_turn = delayed_fields(m, sequencer.after, lanes - 1, name="progress", reset=CONTROL)
        m.d.comb += [
            self.lane.ready.eq(~in_turn.busy),
            self.lane.vacant.eq(~in_turn.open | sequencer.closes(in_turn)),
            sequencer.progress.eq(delayed_fields(m, in_turn, 1, name="deciding", reset=CONTROL)),
        ]

        # `runs[n]` says whether the lane that entered the loop n cycles ago has work to do.
        step = delayed_fields(m, sequencer.step, 1, name="step", reset=("emit",))
        word = delayed(m, sequencer.absorbed, name="absorbed")
        previous = delayed(m, word, lanes, name="previous")
        runs = [step.run]
        for stage in range(lanes):
            runs.append(delayed(m, runs[-1], name=f"run{stage}"))

        is_folded = self._restores_on_the_way
        # With `keep`, each bit of an unfolded v1 and v3 takes two LUTs. Without it, ABC uses three.
        attrs = [{}, {} if is_folded else {"keep": 1}] * 2
        a, b, c, d = (Signal(model.word_bits, name=f"back_v{i}", attrs=attrs[i]) for i in range(4))
        back = State(a, b, c, d, folded=is_folded)
        entry = datapath.entry(
            back,
            load=step.load,
            mark=step.mark,
            key=delayed(m, sequencer.word.key, name="key"),
            word=word,
            previous=previous,
            sums_last=is_folded,
        )
        idle = partial(self._restoring, datapath)
        states = datapath.halves(datapath.register(entry), model.c, depth, runs[1:], idle)
        tap = (model.d - 1) % model.c + 1  # finalization may end part-way through a pass
        tapped, result = states[2 * tap], states[-1]
        returned = result
        if not self._restores_on_the_way:
            returned = select(runs[lanes], result, datapath.unrotated(result, model.c))
        m.d.comb += Cat(back.words).eq(Cat(returned.words))

        if self._final_steps:
            cycles = 2 + tap * depth
            digest = delayed(m, datapath.squeeze(tapped), name="digest")
            digest = digest.replicate(model.digest_words)
        else:
            cycles = lanes + datapath.finalize_cycles(depth) + 1
            digest = delayed(m, datapath.finalize(result, previous, depth), name="digest")
        m.d.comb += [
            self.digest.eq(digest),
            self.write.eq(delayed(m, step.emit, cycles, name="emit", reset=True)),
            self.id.eq(delayed(m, step.id, cycles, name="id")),
        ]
        return m

    def _restoring(self, datapath: Datapath, state: State, half: int) -> State:
        """What an idle lane takes into a half round, so that it ends the pass as it began.

        It goes through the LUTs that unfold `b` and `d`, which have an input to spare.
        """
        rounds, (by_b, by_d) = self._model.c, self._model.rotations[1]
        if self._restores_on_the_way and half == 1:
            return datapath.unrotated(state, rounds)
        if self._restores_on_the_way and half == 2 * rounds - 1:
            # `a` and `c` will be pending, and cancel if they are XORed in here too.
            b, d = state.b ^ state.a.rotate_right(by_b), state.d ^ state.c.rotate_right(by_d)
            return replace(state, b=b, d=d)
        return state
