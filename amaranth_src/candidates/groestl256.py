"""Grøstl-256 of round two, now called Grøstl-0: its P and Q differ only in their constants."""

from collections.abc import Sequence

from amaranth import Module, Signal, Value

from ..blocks.padding import filled
from ..parts.registers import delayed, named
from ..parts.table import looked_up
from .common.aes import Bytes, ByteWires, shifted_rows
from .common.candidate import DIGEST_BITS, Block, Candidate
from .common.composite_sbox import substituted_later
from .common.core import Core
from .common.words import Word

BLOCK_BYTES = 64
BITS = 8 * BLOCK_BYTES
ROWS = 8
ROUNDS = 10
IV = int.from_bytes(DIGEST_BITS.to_bytes(BLOCK_BYTES, "big"), "little")
#: What each round adds to the first column.
P = list(range(ROUNDS))
Q = [(number ^ 0xFF) << 56 for number in range(ROUNDS)]


def padded(message: bytes) -> bytes:
    blocks = (len(message) + 8) // BLOCK_BYTES + 1
    return filled(message + b"\x80", BLOCK_BYTES, blocks.to_bytes(8, "big"))


def mixed_column(b: Bytes, column: Sequence[Word]) -> list[Word]:
    """The product with circ(2, 2, 3, 4, 5, 3, 5, 7), from sums that its rows share."""
    pairs = [b(column[row] ^ column[row - 7], "pair") for row in range(ROWS)]
    fives = [b(pairs[row] ^ pairs[row - 6] ^ column[row - 2], "five") for row in range(ROWS)]
    return [
        b.doubled(b.doubled(pairs[row - 5] ^ pairs[row - 2]) ^ fives[row - 1]) ^ fives[row - 4]
        for row in range(ROWS)
    ]


def diffused(b: Bytes, cells: Sequence[Word]) -> Word:
    """ShiftBytes and MixBytes."""
    cells = shifted_rows(cells, ROWS)
    columns = (cells[at : at + ROWS] for at in range(0, BLOCK_BYTES, ROWS))
    return b.join(byte for column in columns for byte in mixed_column(b, column))


def permuted(state: int, constants: Sequence[int]) -> int:
    b = Bytes()
    for constant in constants:
        state = diffused(b, [*map(b.substituted, b.split(state ^ constant, BLOCK_BYTES))])
    return state


def software(blocks: Sequence[Block]) -> Word:
    chain = IV
    for block in blocks:
        chain ^= permuted(chain ^ block.data, P) ^ permuted(block.data, Q)
    return (chain ^ permuted(chain, P)) >> BITS - DIGEST_BITS


class Groestl(Core):
    """One round in two stages, which Q and P pass in turn, Q a cycle ahead.

    P's result stays in `state`, and joins `chain` as the next block enters. The output
    transformation is a block of zeros whose Q is dropped.
    """

    cycles = closing_cycles = 2 + 2 * ROUNDS

    def datapath(self, m: Module, platform: object) -> Value:
        b = ByteWires(m)
        state = Signal(BITS, reset_less=True)
        chain = Signal(BITS, reset_less=True)
        total = named(m, state ^ chain, "total")

        # Looked up a cycle early, which keeps the table out of the S-box's stage.
        schedule = [constant for pair in zip(Q, P, strict=True) for constant in pair] + [0, 0]
        constant = delayed(m, looked_up(2 * schedule, self.count, 64), name="constant")
        cells = b.split(named(m, state ^ constant, "keyed"), BLOCK_BYTES)
        after = diffused(b, substituted_later(m, cells))

        closing = delayed(m, self.closed & (self.count == self.cycles - 1), name="closing")
        p_enters = delayed(m, self.take | closing, name="p_enters")
        q_leaves = delayed(m, self.count == self.cycles - 2, name="q_leaves")
        with m.If(self.restart | closing):
            m.d.sync += state.eq(0)
        with m.Elif(self.take):
            m.d.sync += state.eq(self.block.data)
        with m.Elif(self.busy & p_enters):
            m.d.sync += state.eq(total)
        with m.Elif(self.busy):
            m.d.sync += state.eq(after)
        with m.If(self.restart):
            m.d.sync += chain.eq(IV)
        with m.Elif(self.take | closing | q_leaves):
            m.d.sync += chain.eq(total)
        return total[-DIGEST_BITS:]


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Groestl,
    block_bytes=BLOCK_BYTES,
    state_bits=2 * BITS,
    rough_cells=14000,
    congested=True,
)
