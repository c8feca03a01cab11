"""The message schedule."""

from amaranth import Module, Mux
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..parts.registers import delayed, shift_register
from ..parts.sha2 import ROUND_CONSTANTS, ROUNDS, WORD_BITS
from ..parts.table import looked_up
from .words import added, register


class Scheduler(wiring.Component):
    """The pipeline that computes W + K, with one adder in each stage.

    Members
    -------
    round, running : In. `round` counts through a block without a pause, and rests at 0.
    word : In(32). In the first 16 rounds, the block's word of that number.
    scheduled : Out(32). W + K three cycles after its `round`, or 0 if that was not `running`.
    """

    def __init__(self, *, tuned: bool) -> None:
        self._tuned = tuned
        super().__init__(
            {
                "round": In(range(ROUNDS)),
                "running": In(1),
                "word": In(WORD_BITS),
                "scheduled": Out(WORD_BITS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        newest = register("newest")
        w = [newest, *shift_register(m, newest, 13, "w")]
        expanding = self.round[4:].any()

        # W[t] sums terms of W[t-16], W[t-15], W[t-7] and W[t-2], each tapped as early as it is
        # needed. A block's own words pass through the last adder while its other inputs are 0.
        early = added(
            m,
            "add_early",
            tuned=self._tuned,
            a=w[13],
            b=w[12].rotate_right(7) ^ w[12] >> 3,
            c=w[12].rotate_right(18),
        )
        middle = (delayed(m, early, name="early") + w[5])[:WORD_BITS]
        sigma = w[1].rotate_right(17) ^ w[1].rotate_right(19) ^ w[1] >> 10
        late = added(
            m,
            "add_late",
            tuned=self._tuned,
            a=delayed(m, Mux(expanding, middle, 0), name="middle"),
            b=Mux(delayed(m, expanding, name="expanding"), sigma, 0),
            c=delayed(m, Mux(expanding, 0, self.word), name="given"),
        )
        m.d.sync += newest.eq(late)

        # K is read a cycle late, when `round` has moved on by one. Each half of it is 0 outside
        # its own rounds: ABC maps five inputs to two LUTs, but six to as many as eight.
        table = ROUND_CONSTANTS[-1:] + ROUND_CONSTANTS[:-1]
        halves = []
        for half in range(2):
            entry = looked_up(
                table[half * ROUNDS // 2 :][: ROUNDS // 2], self.round[:-1], WORD_BITS
            )
            halves.append(delayed(m, Mux(self.round[-1] == half, entry, 0), name=f"k_{half}"))
        total = added(m, "add_constant", tuned=self._tuned, a=newest, b=halves[0], c=halves[1])
        total = Mux(delayed(m, self.running, 2, name="running"), total, 0)
        m.d.comb += self.scheduled.eq(delayed(m, total, name="scheduled"))
        return m
