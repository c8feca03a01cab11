"""Fugue-256 of round two. A word is a column of four bytes, the top one in its low bits."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import xor

from amaranth import Module, Mux, Value

from ..blocks.padding import filled
from ..parts.registers import delayed
from .common.aes import Bytes, ByteWires, shifted_rows
from .common.candidate import DIGEST_BITS, Block, Candidate
from .common.core import Core
from .common.words import Wires, Word, Words

BLOCK_BYTES = 4
COLUMNS = 30
#: The final round is so many more sub-rounds, and then these folds.
BLANK_SUB_ROUNDS = 10
FOLDS = (15, 16) * 13


def padded(message: bytes) -> bytes:
    return filled(message, BLOCK_BYTES) + (8 * len(message)).to_bytes(8, "big")


def added(state: Sequence[Word], sources: dict[int, int]) -> list[Word]:
    """Each column in `sources` has another added to it."""
    return [word ^ state[sources[i]] if i in sources else word for i, word in enumerate(state)]


def injected(state: Sequence[Word], word: Word) -> list[Word]:
    """TIX."""
    return added([word, *added(state, {10: 0})[1:]], {8: 0, 1: 24})


def column_mixed(state: Sequence[Word]) -> list[Word]:
    """ROR3 and CMIX."""
    return added([*state[-3:], *state[:-3]], {0: 4, 1: 5, 2: 6, 15: 4, 16: 5, 17: 6})


def folded(state: Sequence[Word], column: int) -> list[Word]:
    """Adds column 0 to column 4 and to `column`, which is then rotated to the front."""
    state = added(state, {4: 0, column: 0})
    return [*state[column:], *state[:column]]


def super_mixed(b: Bytes, state: Sequence[Word]) -> list[Word]:
    """SMIX: with M = circ(1, 4, 7, 1), M times the square, plus each row's sum times M's column."""
    square = [[b.substituted(byte) for byte in b.split(word, 4)] for word in state[:4]]
    multiples = []
    for row in range(4):
        once = b(reduce(xor, (square[at][row] for at in range(4) if at != row)), "once")
        twice = b(b.doubled(once), "twice")
        fourfold = b(b.doubled(twice), "fourfold")
        multiples.append((once, fourfold, b(fourfold ^ twice ^ once, "sevenfold"), once))
    cells = []
    for at, column in enumerate(square):
        for row in range(4):
            by_1, by_4, by_7, also_by_1 = column[row:] + column[:row]
            even = b.doubled(b.doubled(by_4 ^ by_7) ^ by_7)
            cells.append(even ^ (by_1 ^ by_7 ^ also_by_1 ^ multiples[row][row - at]))
    cells = shifted_rows(cells, 4)
    return [*(b.join(cells[at : at + 4]) for at in range(0, 16, 4)), *state[4:]]


def output(state: Sequence[Word]) -> list[Word]:
    state = added(state, {4: 0, 15: 0})
    return state[1:5] + state[15:19]


def hashed(iv: Sequence[int], words: Iterable[int]) -> list[int]:
    b, state = Bytes(), [0] * (COLUMNS - len(iv)) + list(iv)
    for word in words:
        state = injected(state, word)
        for _ in range(2):
            state = super_mixed(b, column_mixed(state))
    for _ in range(BLANK_SUB_ROUNDS):
        state = super_mixed(b, column_mixed(state))
    for column in FOLDS:
        state = super_mixed(b, folded(state, column))
    return output(state)


IV = hashed([], [Words(32).swapped(DIGEST_BITS)])


def software(blocks: Sequence[Block]) -> Word:
    return Words(32).join(hashed(IV, (block.data for block in blocks)))


class Fugue(Core):
    """One SMIX in each cycle. TIX is part of the cycle that takes the word."""

    cycles = 2
    closing_cycles = BLANK_SUB_ROUNDS + len(FOLDS)

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)

        def either(condition: Value, chosen: Sequence[Word], others: Sequence[Word]) -> list[Word]:
            pairs = zip(chosen, others, strict=True)
            return [a if a is b else w(Mux(condition, a, b), "column") for a, b in pairs]

        state = w.registers("state", COLUMNS)
        mixed = column_mixed(either(self.busy, state, injected(state, self.block.data)))
        folds = either(self.count[0], folded(state, FOLDS[1]), folded(state, FOLDS[0]))
        folding = delayed(m, self.count >= self.cycles + BLANK_SUB_ROUNDS - 1, name="folding")
        after = super_mixed(ByteWires(m), either(folding, folds, mixed))
        with m.If(self.restart):
            w.store(state, [0] * (COLUMNS - len(IV)) + IV)
        with m.Elif(self.take | self.busy):
            w.store(state, after)
        return w.join(output(state))


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Fugue,
    block_bytes=BLOCK_BYTES,
    state_bits=32 * COLUMNS,
    rough_cells=7000,
)
