"""The compression function and the intermediate hash, as two chains of shift registers.

The chain a, b, c runs two cycles behind the chain e, f, g. That leaves time to sum d, h and W + K
in advance, and to recover T1 as the new e less d, so that each loop has one carry chain.
"""

from collections.abc import Callable, Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..parts.lut import lut_level
from ..parts.registers import delayed, shift_register
from ..parts.sha2 import INITIAL_HASH, WORD_BITS
from ..parts.table import looked_up
from .words import added, register

LAG = 2


#: Four cycles in which the intermediate hash rotates once and the working variables reload. They
#: overlap a block's last three rounds. With `adds`, a block ends and is added to the hash. With
#: `restarts`, the initial hash takes its place. With `emits`, it goes to the digest register.
TURN = data.StructLayout({"active": 1, "phase": 2, "adds": 1, "restarts": 1, "emits": 1})


def _sigma(x: Value, y: Value, z: Value, enable: Value) -> Value:
    return (x ^ y ^ z) & enable


def _choose(x: Value, y: Value, z: Value) -> Value:
    return x & y | ~x & z


def _majority(x: Value, y: Value, z: Value) -> Value:
    return x & y | x & z | y & z


class Chain(wiring.Component):
    """Three working variables and their half of the hash: `x = addend + Sigma(x) + mix(x, y, z)`.

    Members
    -------
    turn : In(TURN), a cycle early.
    addend : In(32). In a turn's last cycle, it must be the old hash's first word.
    history : Out(32). `x`; during a turn, the old hash's first word, then the new one's last three.
    """

    def __init__(
        self,
        initial: Sequence[int],
        rotations: tuple[int, int, int],
        mix: Callable[[Value, Value, Value], Value],
        *,
        tuned: bool,
    ) -> None:
        self._initial = initial
        self._rotations = rotations
        self._mix = mix
        self._tuned = tuned
        super().__init__(
            {
                "turn": In(TURN),
                "addend": In(WORD_BITS),
                "x": Out(WORD_BITS),
                "history": Out(WORD_BITS),
                "digest": Out(data.ArrayLayout(WORD_BITS, len(initial))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        x, y, z = (register(name) for name in "xyz")
        early = self.turn
        turn = delayed(m, early, name="turn")
        priming = delayed(m, early.phase == 2, name="priming")
        loading = delayed(m, early.phase == 3, name="loading")

        entering = Signal(WORD_BITS)
        oldest = Signal(WORD_BITS)
        total = added(m, "add_hash", tuned=self._tuned, a=oldest, b=x, enable=turn.adds)
        initial = looked_up(self._initial[::-1], turn.phase, WORD_BITS)
        with m.If(turn.active):
            stored = shift_register(m, entering, len(self._initial), "hash")
        with m.If(delayed(m, early.active & early.emits, name="emitting")):
            digest = shift_register(m, total, len(self._initial), "digest")
        m.d.comb += [
            entering.eq(Mux(turn.restarts, initial, total)),
            oldest.eq(stored[-1]),
            self.x.eq(x),
            self.history.eq(Mux(turn.active, stored[0], x)),
            self.digest.eq(Cat(digest)),
        ]

        # A carry-save stage, whose last XOR is the adder's.
        cells = platform if self._tuned else None
        rotated = (x.rotate_right(by) for by in self._rotations)
        # Inverted, so that synthesis does not merge it with `loading` and its 64 loads.
        in_round = delayed(m, early.phase != 3, name="in_round").replicate(WORD_BITS)
        sigma = lut_level(m, cells, _sigma, *rotated, in_round, name="sigma")
        partial = lut_level(m, cells, self._partial_sum, x, y, z, self.addend, name="partial")
        carries = _choose(partial, sigma, self.addend) << 1
        after = added(m, "add_round", tuned=self._tuned, a=carries, b=sigma, c=partial)

        # For a turn's last cycle, y and z make `mix` give 0, or x if that is to be added. So the
        # round's own adder reloads x, and the loop has no multiplexer.
        m.d.sync += [
            x.eq(after),
            y.eq(Mux(loading, stored[0], x) & ~priming.replicate(WORD_BITS)),
            z.eq(Mux(priming, 0, Mux(loading, stored[1], y))),
        ]
        with m.If(delayed(m, (early.phase == 2) & early.adds, name="passing")):
            m.d.sync += y.eq(-1)
        with m.If(delayed(m, (early.phase == 3) & early.restarts, name="restarting")):
            m.d.sync += x.eq(self._initial[0])
        return m

    def _partial_sum(self, x: Value, y: Value, z: Value, addend: Value) -> Value:
        return self._mix(x, y, z) ^ addend


class Compressor(wiring.Component):
    """The two chains and the adders between them, at one round in each cycle.

    Members
    -------
    turn : In(TURN).
    scheduled : In(32). W + K of round 0 three cycles after a turn begins, and 0 the cycle before.
    digest : Out. H0 to H7, from `LATENCY` cycles after the last of a turn that emits.
    """

    LATENCY = LAG + 2

    def __init__(self, *, tuned: bool) -> None:
        self._tuned = tuned
        super().__init__(
            {
                "turn": In(TURN),
                "scheduled": In(WORD_BITS),
                "digest": Out(data.ArrayLayout(WORD_BITS, len(INITIAL_HASH))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.a = a = Chain(INITIAL_HASH[:4], (2, 13, 22), _majority, tuned=self._tuned)
        m.submodules.e = e = Chain(INITIAL_HASH[4:], (6, 11, 25), _choose, tuned=self._tuned)
        m.d.comb += [
            e.turn.eq(self.turn),
            a.turn.eq(delayed(m, self.turn, LAG, name="turn", reset=True)),
            self.digest.eq(Cat(a.digest, e.digest)),
        ]

        # In the one cycle of each turn that is no round, both addends are words of the hash.
        e_in_round = delayed(m, self.turn.phase != 2, name="e_in_round")
        a_in_round = delayed(m, e_in_round, LAG, name="a_in_round")
        h = delayed(m, e.history, name="h")
        with_h = delayed(m, (h + self.scheduled)[:WORD_BITS], name="with_h")
        with_d = added(m, "add_d", tuned=self._tuned, a=with_h, b=a.history, enable=e_in_round)
        d = delayed(m, a.history, LAG, name="d")
        t1 = Mux(a_in_round, (e.x - d)[:WORD_BITS], d)
        m.d.comb += [
            e.addend.eq(delayed(m, with_d, name="with_d")),
            a.addend.eq(delayed(m, t1, name="t1")),
        ]
        return m
