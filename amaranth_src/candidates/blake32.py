"""BLAKE-32 of round two: ten rounds, and no salt."""

from collections.abc import Sequence

from amaranth import Module, Mux, Value

from ..blocks.padding import Padding
from ..parts.registers import delayed
from ..parts.sha2 import INITIAL_HASH
from ..parts.table import looked_up
from .common.candidate import Block, Candidate
from .common.core import Core
from .common.counter import bit_counter, bit_counts
from .common.words import Wires, Word, Words

BLOCK_BYTES = 64
#: The permutations of the message words, a hex digit for each.
SIGMA = (
    *("0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8"),
    *("905724afe1bc683d", "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a"),
    *("6fe9b308c2d714a5", "a2847615fb9e3cd0"),
)
HALF_ROUNDS = [[int(digit, 16) for digit in row[at : at + 8]] for row in SIGMA for at in (0, 8)]


def _fraction_of_pi(bits: int) -> int:
    """By Machin's formula."""
    guard = 32
    one = 1 << bits + guard

    def arccot(x: int) -> int:
        return sum((-1) ** (k // 2) * (one // (k * x**k)) for k in range(1, bits, 2))

    return int(16 * arccot(5) - 4 * arccot(239) - 3 * one) >> guard


CONSTANTS = Words(32).split(_fraction_of_pi(512), 16)[::-1]


def padded(message: bytes) -> bytes:
    blocks = bytearray(Padding(block_bytes=BLOCK_BYTES, marker=0x80, length_bytes=8).pad(message))
    blocks[-9] |= 1
    return bytes(blocks)


def initial_state(w: Words, chain: Sequence[Word], counter: Word) -> list[Word]:
    low, high = w.split(counter, 2)
    counted = (t ^ c for t, c in zip((low, low, high, high), CONSTANTS[4:8], strict=True))
    return [*chain, *CONSTANTS[:4], *counted]


def carry_save_sum(w: Words, x: Word, y: Word, z: Word) -> Word:
    return w((x ^ y ^ z) + w.shl(x & y | (x ^ y) & z, 1), "a")


def mixed_columns(w: Words, v: Sequence[Word], addends: Sequence[Word]) -> list[Word]:
    """The function G on each column."""
    mixed = list(v)
    for i in range(4):
        a, b, c, d = v[i::4]
        for addend, (far, near) in zip(addends[2 * i :], ((16, 12), (8, 7)), strict=False):
            a = carry_save_sum(w, a, addend, b)
            d = w(w.rotr(d ^ a, far), "d")
            c = w(c + d, "c")
            b = w(w.rotr(b ^ c, near), "b")
        mixed[i::4] = a, b, c, d
    return mixed


def sheared(v: Sequence[Word], direction: int) -> list[Word]:
    """1 makes columns of the diagonals, and -1 undoes that."""
    return [v[4 * row + (i + direction * row) % 4] for row in range(4) for i in range(4)]


def chained(chain: Sequence[Word], v: Sequence[Word]) -> list[Word]:
    return [word ^ v[i] ^ v[i + 8] for i, word in enumerate(chain)]


def software(blocks: Sequence[Block]) -> Word:
    w, chain = Words(32), list(INITIAL_HASH)
    for block, counter in zip(blocks, bit_counts(blocks), strict=True):
        message = [w.swapped(word) for word in w.split(block.data, 16)]
        v = initial_state(w, chain, counter)
        for half, order in enumerate(HALF_ROUNDS):
            addends = [message[order[i]] ^ CONSTANTS[order[i ^ 1]] for i in range(8)]
            v = sheared(mixed_columns(w, v, addends), -1 if half % 2 else 1)
        chain = chained(chain, v)
    return w.join(map(w.swapped, chain))


class Blake(Core):
    """Four G functions, with a register after the message permutation.

    One cycle stores the block, one starts the state, and twenty are half rounds. The chaining value
    follows a cycle later, which may be the first of the next block.
    """

    cycles = 2 + len(HALF_ROUNDS)
    closing_cycles = 1

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)
        chain, v, message = w.registers("h", 8), w.registers("v", 16), w.registers("m", 16)
        with m.If(self.take):
            w.store(message, map(w.swapped, w.split(self.block.data, 16)))

        addends = w.registers("addend", 8)
        w.store(addends, [self._addend(w, message, i) for i in range(8)])
        mixed = mixed_columns(w, v, addends)
        start = initial_state(w, chain, bit_counter(m, self))
        with m.If(delayed(m, self.take, name="starting")):
            w.store(v, start)
        with m.Elif(self.count[0]):
            w.store(v, sheared(mixed, -1))
        with m.Else():
            w.store(v, sheared(mixed, 1))

        chaining = delayed(m, self.count == self.cycles - 1, name="chaining")
        with m.If(self.restart):
            w.store(chain, INITIAL_HASH)
        with m.Elif(chaining):
            w.store(chain, chained(chain, v))
        return w.join(map(w.swapped, chain))

    def _addend(self, w: Wires, message: Sequence[Value], i: int) -> Value:
        """For the half round of the next cycle."""
        index = looked_up([0, *(order[i] for order in HALF_ROUNDS)], self.count, 4)
        constants = [0, *(CONSTANTS[order[i ^ 1]] for order in HALF_ROUNDS)]
        for bit in w(index, "index")[:4]:
            message = [Mux(bit, message[j + 1], message[j]) for j in range(0, len(message), 2)]
        return message[0] ^ looked_up(constants, self.count, w.bits)


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Blake,
    block_bytes=BLOCK_BYTES,
    state_bits=256 + 512,
    rough_cells=8000,
    counts_bytes=True,
    congested=True,
)
