"""CubeHash16/32-256 of round two: 16 rounds for each 32 bytes, and 160 before and after."""

from collections.abc import Sequence

from amaranth import Module, Mux, Value

from ..blocks.padding import Padding
from ..parts.registers import delayed, named
from .common.candidate import DIGEST_BITS, Block, Candidate
from .common.core import Core
from .common.words import Wires, Word, Words

BLOCK_BYTES = 32
ROUNDS = 16
OUTER_ROUNDS = 10 * ROUNDS
UNROLLED = 2


def after_rounds(w: Words, x: Sequence[Word], rounds: int) -> list[Word]:
    low, high = x[:16], x[16:]
    for rotation, low_swap, high_swap in ((7, 8, 2), (11, 4, 1)) * rounds:
        sums = [w(a + b, "sum") for a, b in zip(low, high, strict=True)]
        low = [w(w.rotl(low[i ^ low_swap], rotation) ^ sums[i], "mixed") for i in range(16)]
        high = [sums[i ^ high_swap] for i in range(16)]
    return [*low, *high]


def absorbed(w: Words, x: Sequence[Word], data: Word, finalizing: Word) -> list[Word]:
    rate = [w(a ^ b, "absorbed") for a, b in zip(x[:8], w.split(data, 8), strict=True)]
    return [*rate, *x[8:-1], w(x[-1] ^ finalizing, "flagged")]


INITIAL = after_rounds(Words(32), [DIGEST_BITS // 8, BLOCK_BYTES, ROUNDS, *[0] * 29], OUTER_ROUNDS)


def software(blocks: Sequence[Block]) -> Word:
    w, x = Words(32), INITIAL
    for block in blocks:
        x = after_rounds(w, absorbed(w, x, block.data, 0), ROUNDS)
    return w.join(after_rounds(w, absorbed(w, x, 0, 1), OUTER_ROUNDS)[:8])


class CubeHash(Core):
    """Two rounds in each cycle. A block is added on its way into the first."""

    cycles = ROUNDS // UNROLLED
    closing_cycles = OUTER_ROUNDS // UNROLLED

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)
        x = w.registers("x", 32)
        data = named(m, Mux(self.busy, 0, self.block.data), "data")
        finalizing = delayed(m, self.closed & (self.count == self.cycles - 1), name="finalizing")
        after = after_rounds(w, absorbed(w, x, data, finalizing), UNROLLED)
        with m.If(self.restart):
            w.store(x, INITIAL)
        with m.Elif(self.take | self.busy):
            w.store(x, after)
        return w.join(x[:8])


CANDIDATE = Candidate(
    padded=Padding(block_bytes=BLOCK_BYTES, marker=0x80).pad,
    software=software,
    core=CubeHash,
    block_bytes=BLOCK_BYTES,
    state_bits=1024,
    rough_cells=6000,
)
