"""SIMD-256, version 1.1: four Feistel ladders, keyed by a Reed-Solomon code of the block."""

from collections.abc import Callable, Sequence

from amaranth import Array, Cat, Module, Mux, Signal, Value

from ..blocks.padding import filled
from ..parts.registers import delayed, named
from ..parts.table import looked_up
from .common import ntt
from .common.candidate import Block, Candidate
from .common.core import Core
from .common.words import Wires, Word, Words

BLOCK_BYTES = 64
LADDERS = 4
MESSAGE_STEPS = 32
#: The last four take in the chaining value.
STEPS = MESSAGE_STEPS + 4
ROUND_ROTATIONS = (3, 23, 17, 27), (28, 19, 22, 7), (29, 9, 15, 5), (4, 13, 10, 25)
ORDER = (
    *(4, 6, 0, 2, 7, 5, 3, 1, 15, 11, 12, 8, 9, 13, 10, 14),
    *(17, 18, 23, 20, 22, 21, 16, 19, 30, 24, 25, 31, 27, 29, 28, 26),
)
#: The inner codes of the first 16 steps and of the next.
FACTORS = 185, 233

FIRST_ROTATIONS = [ROUND_ROTATIONS[min(step // 8, 3)][step % 4] for step in range(STEPS)]
SECOND_ROTATIONS = [ROUND_ROTATIONS[min(step // 8, 3)][(step + 1) % 4] for step in range(STEPS)]
#: A ladder takes a word from the one whose number differs by this, in an exclusive or.
PARTNERS = [step % 3 + 1 for step in range(STEPS)]


def _points_of(group: int) -> list[int]:
    """The points that make up the eight half words of a step."""
    if group < 16:
        return list(range(8 * group, 8 * group + 8))
    first = 8 * (group % 8) + (group >= 24)
    return [first + 2 * ladder + half for ladder in range(LADDERS) for half in (0, 64)]


POINTS_OF_STEP = [_points_of(group) for group in ORDER]


def _sums(w: Words, state: Sequence[Word], words: Sequence[Word], majority: Word) -> list[Word]:
    """Each ladder's D + W + f(A, B, C): f is the majority under that mask, or else A ? B : C."""
    ladders = (state[ladder::LADDERS] for ladder in range(LADDERS))
    return [
        w(d + word + w(c ^ (b ^ c) & (a ^ c & majority)), "sum")
        for (a, b, c, d), word in zip(ladders, words, strict=True)
    ]


def _compressed(chain: Sequence[int], block: int, final: bool) -> list[int]:
    w = Words(32)
    points = ntt.transformed(block.to_bytes(BLOCK_BYTES, "little"), final)
    state = w.split(w.join(chain) ^ block, 16)
    for step in range(STEPS):
        if step < MESSAGE_STEPS:
            halves = (points[at] * FACTORS[step // 16] % 2**16 for at in POINTS_OF_STEP[step])
            words = w.split(Words(16).join(halves), LADDERS)
        else:
            words = list(chain[LADDERS * (step - MESSAGE_STEPS) :][:LADDERS])
        sums = _sums(w, state, words, majority=-(step >> 2 & 1))
        rotated = [w.rotl(a, FIRST_ROTATIONS[step]) for a in state[:LADDERS]]
        heads = [
            w(w.rotl(total, SECOND_ROTATIONS[step]) + rotated[ladder ^ PARTNERS[step]])
            for ladder, total in enumerate(sums)
        ]
        state = [*heads, *rotated, *state[LADDERS:-LADDERS]]
    return state


INITIAL = _compressed([0] * 16, int.from_bytes(b"SIMD-256 v1.1", "little"), final=False)


def padded(message: bytes) -> bytes:
    return filled(message, BLOCK_BYTES, (8 * len(message)).to_bytes(BLOCK_BYTES, "little"))


def software(blocks: Sequence[Block]) -> Word:
    chain = INITIAL
    for block in blocks:
        chain = _compressed(chain, block.data, block.last)
    return Words(32).join(chain[:8])


def _rotator(m: Module, distances: Sequence[int], step: Value) -> Callable[[Value], Value]:
    w, distance = Wires(m, 32), named(m, looked_up(distances, step, 5), "distance")

    def rotated(word: Value) -> Value:
        for bit in range(len(distance)):
            word = w(Mux(distance[bit], w.rotl(word, 2**bit), word), "rotated")
        return word

    return rotated


def _step_words(m: Module, points: Sequence[Signal], chain: Value, step: Value) -> list[Word]:
    w, halves = Wires(m, 32), []
    factor = named(m, Mux(step[4], FACTORS[1], FACTORS[0]), "factor")
    for sources in zip(*POINTS_OF_STEP, strict=True):
        point = named(m, Value.cast(Array(points[at] for at in sources)[step[:5]]), "point")
        halves.append(Wires(m, 16)(ntt.product(point, factor), "half"))
    words = Mux(step[5], chain.word_select(step[:2], 32 * LADDERS), Cat(halves))
    return w.split(named(m, words, "words"), LADDERS)


def _stepped(m: Module, state: Sequence[Signal], words: Sequence[Word], step: Value) -> list[Word]:
    w = Wires(m, 32)
    sums = _sums(w, state, words, majority=step[2].replicate(32))
    rotated = list(map(_rotator(m, FIRST_ROTATIONS, step), state[:LADDERS]))
    partner = named(m, looked_up([each - 1 for each in PARTNERS], step, 2), "partner")
    heads = []
    for ladder, total in enumerate(map(_rotator(m, SECOND_ROTATIONS, step), sums)):
        other = Mux(partner[0], rotated[ladder ^ 2], rotated[ladder ^ 1])
        heads.append(w(total + Mux(partner[1], rotated[ladder ^ 3], other), "head"))
    return [*heads, *rotated, *state[LADDERS:-LADDERS]]


class Simd(Core):
    """A step in each cycle. A block is transformed during the last eight steps of the one before.

    One store of points is enough: those steps read no even point, and the last four read none.
    """

    cycles = STEPS
    closing_cycles = 1 + ntt.TURNS

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)
        state, chain, message = (w.registers(name, 16) for name in ("state", "chain", "message"))
        with m.If(~self.busy):
            w.store(message, w.split(self.block.data, 16))

        transforming = Signal()
        turn = Signal(range(ntt.TURNS))
        starting = delayed(m, turn == ntt.TURNS - 2, name="starting", reset=True)
        m.d.sync += [
            transforming.eq(self.take | transforming & ~starting),
            turn.eq(turn + transforming),
        ]
        block = named(m, w.join(message), "block")
        points = ntt.transform(m, block, final=self.closed, turn=turn, enable=transforming)

        stepping = Signal()
        step = Signal(range(STEPS))
        ending = delayed(m, step == STEPS - 2, name="ending", reset=True)
        m.d.sync += [
            stepping.eq(starting | stepping & ~ending),
            step.eq(Mux(ending, 0, step + stepping)),
        ]
        after = _stepped(m, state, _step_words(m, points, w.join(chain), step), step)
        chained = [w(Mux(ending, *pair), "chained") for pair in zip(after, chain, strict=True)]
        w.store(chain, chained)
        w.store(state, after)
        with m.If(starting):
            w.store(state, w.split(named(m, w.join(chained) ^ block, "loaded"), 16))
        with m.If(self.restart):
            w.store(chain, INITIAL)
        return w.join(chain[:8])


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Simd,
    block_bytes=BLOCK_BYTES,
    state_bits=1024,
    rough_cells=25000,
    congested=True,
)
