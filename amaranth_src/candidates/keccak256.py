"""Keccak[r=1088, c=512, d=32] of round two. It differs from SHA3-256 only in its padding."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from amaranth import Module, Value

from ..blocks.padding import filled
from ..parts.keccak import LANE_BITS, ROTATIONS, ROUND_CONSTANTS, ROUNDS, STATE_BITS, moved
from ..parts.keccak_round import chi, round_without_iota
from ..parts.table import looked_up
from .common.candidate import Block, Candidate
from .common.core import Core
from .common.words import Wires, Word, Words

BLOCK_BYTES = 136
BLOCK_LANES = 17
DIVERSIFIER = 32


def padded(message: bytes) -> bytes:
    return filled(message + bytes([1, DIVERSIFIER, BLOCK_BYTES, 1]), BLOCK_BYTES)


def software(blocks: Sequence[Block]) -> Word:
    w, lanes = Words(LANE_BITS), [0] * 25
    for block in blocks:
        lanes = w.split(w.join(lanes) ^ block.data, 25)
        for constant in ROUND_CONSTANTS:
            columns = [reduce(xor, lanes[x::5]) for x in range(5)]
            theta = [columns[x - 1] ^ w.rotl(columns[(x + 1) % 5], 1) for x in range(5)]
            lanes = chi(
                {
                    moved(x, y): w.rotl(lanes[x + 5 * y] ^ theta[x], distance)
                    for (x, y), distance in ROTATIONS.items()
                }
            )
            lanes[0] ^= constant
    return w.join(lanes[:4])


class Keccak(Core):
    """One cycle adds the block to the state, and each of the others is a round."""

    cycles = 1 + ROUNDS

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, LANE_BITS)
        lanes = w.registers("lane", 25)
        after = round_without_iota(m, platform, lanes, share_columns=True)
        after[0] ^= looked_up((0, *ROUND_CONSTANTS), self.count, LANE_BITS)
        rate, block = lanes[:BLOCK_LANES], w.split(self.block.data, BLOCK_LANES)
        with m.If(self.restart):
            w.store(lanes, [0] * 25)
        with m.Elif(self.busy):
            w.store(lanes, after)
        with m.Elif(self.take):
            w.store(rate, map(xor, rate, block))
        return w.join(lanes[:4])


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Keccak,
    block_bytes=BLOCK_BYTES,
    state_bits=STATE_BITS,
    rough_cells=8000,
    congested=True,
)
