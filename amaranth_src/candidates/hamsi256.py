"""Hamsi-256: a message word, expanded by a linear code, goes through three Serpent-like rounds."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from amaranth import Module, Mux, Value

from ..blocks.padding import filled
from ..parts.galois import Field
from ..parts.registers import delayed
from .common.candidate import Block, Candidate
from .common.core import Core
from .common.slices import if_set, substituted
from .common.words import Wires, Word, Words

BLOCK_BYTES = 4
ROUNDS = 3
SBOX = (8, 6, 7, 9, 3, 12, 10, 15, 13, 1, 14, 4, 0, 11, 5, 2)
GF4 = Field(0b111)


def _big_endian(content: bytes) -> list[int]:
    return [int.from_bytes(content[at : at + 4], "big") for at in range(0, len(content), 4)]


INITIAL = _big_endian(b"versiteit Leuven, Departement El")
CONSTANTS = _big_endian(
    bytes.fromhex(
        "ff00f0f0 ccccaaaa f0f0cccc ff00aaaa f0f0cccc aaaaff00 ccccff00 aaaaf0f0"
        "ccccaaaa ff00f0f0 ff00aaaa f0f0cccc aaaaff00 f0f0cccc aaaaf0f0 ccccff00"
    )
)
FINAL_CONSTANTS = _big_endian(
    bytes.fromhex(
        "caf9639c 0ff0f9c0 639c0ff0 caf9f9c0 639c0ff0 f9c0caf9 0ff0caf9 f9c0639c"
        "0ff0f9c0 caf9639c caf9f9c0 639c0ff0 f9c0caf9 639c0ff0 f9c0639c 0ff0caf9"
    )
)


def _orbit(start: str, length: int) -> list[list[int]]:
    """`start` times 1, x, x^2 and so on, modulo a factor of x^63 - 1 over GF(4); x^0 first."""
    x_to_16 = [int(digit) for digit in "3232002301331033"]
    orbit = [[int(digit) for digit in start]]
    while len(orbit) < length:
        *kept, top = orbit[-1]
        orbit.append([a ^ GF4.multiply(top, b) for a, b in zip([0, *kept], x_to_16, strict=True)])
    return orbit


def _generator_rows() -> list[int]:
    """The codeword of each bit of a message word: the low bits of its symbols, then the high.

    The [128, 16, 70] code over GF(4) is quasi-cyclic. The columns of its generator matrix are two
    whole orbits and two more, in the order below.
    """
    a, b = _orbit("1000000000000000", 63), _orbit("2120202000223232", 63)
    columns = a[:16] + b[:16] + a[47:] + b[47:] + a[31:47] + b[31:47]
    columns += [b[16], *a[16:31], *_orbit("0101133022310120", 2), *b[17:31]]
    rows = []
    for bit in range(32):
        symbols = [GF4.multiply(column[bit // 2], 1 << bit % 2) for column in columns]
        rows.append(sum((s & 1) << at | (s >> 1) << at + 128 for at, s in enumerate(symbols)))
    return rows


GENERATOR_ROWS = _generator_rows()


def concatenated(w: Words, wide: Words, block: Word, chain: Sequence[Word]) -> list[Word]:
    """The state, row by row, from the expanded block and the chaining value."""
    word = w(w.swapped(block), "message")
    rows = [if_set(word, bit, row) for bit, row in enumerate(GENERATOR_ROWS)]
    # Four bits have only 15 sums, which synthesis then shares among all 256 columns.
    codeword = reduce(xor, (reduce(xor, rows[at : at + 4]) for at in range(0, len(rows), 4)))
    e = w.split(wide(codeword, "codeword"), 8)
    return [*e[:2], *chain[:4], *e[2:6], *chain[4:], *e[6:]]


def diffused(w: Words, a: Word, b: Word, c: Word, d: Word) -> tuple[Word, ...]:
    a, c = w.rotl(a, 13), w.rotl(c, 3)
    b, d = w.rotl(w(a ^ b ^ c), 1), w.rotl(w(w.shl(a, 3) ^ c ^ d), 7)
    return w.rotl(w(a ^ b ^ d), 5), b, w.rotl(w(w.shl(b, 7) ^ c ^ d), 22), d


def round_(w: Words, state: Sequence[Word], constants: Sequence[Word], number: Word) -> list[Word]:
    words = [w(word ^ constant) for word, constant in zip(state, constants, strict=True)]
    words[1] = w(words[1] ^ number)
    for column in range(4):
        words[column::4] = substituted(w, SBOX, words[column::4])
    for column in range(4):
        diagonal = [4 * row + (column + row) % 4 for row in range(4)]
        for at, word in zip(diagonal, diffused(w, *(words[at] for at in diagonal)), strict=True):
            words[at] = word
    return words


def fed_forward(state: Sequence[Word], chain: Sequence[Word]) -> list[Word]:
    return list(map(xor, [*state[:4], *state[8:12]], chain))


def padded(message: bytes) -> bytes:
    return filled(message + b"\x80", BLOCK_BYTES, (8 * len(message)).to_bytes(8, "big"))


def software(blocks: Sequence[Block]) -> Word:
    w, chain = Words(32), INITIAL
    for block in blocks:
        state = concatenated(w, Words(256), block.data, chain)
        for number in range(2 * ROUNDS if block.last else ROUNDS):
            state = round_(w, state, FINAL_CONSTANTS if block.last else CONSTANTS, number)
        chain = fed_forward(state, chain)
    return w.join(map(w.swapped, chain))


class Hamsi(Core):
    """Three rounds in a cycle, while the next block is expanded. The last block has six."""

    cycles = 1
    closing_cycles = 2

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)
        state, chain = w.registers("state", 16), w.registers("chain", 8)
        first_half, second_half = self.count[0], self.count[1]
        constants = [
            w(Mux(self.closed, final, usual), "constant")
            for final, usual in zip(FINAL_CONSTANTS, CONSTANTS, strict=True)
        ]
        after: list[Word] = state
        for number in range(ROUNDS):
            after = round_(w, after, constants, Mux(second_half, ROUNDS + number, number))

        finishing = self.take & ~self.block.last | first_half
        finishing = delayed(m, finishing, name="finishing", reset=True)
        chained = [
            w(Mux(finishing, new, old), "chained")
            for new, old in zip(fed_forward(after, chain), chain, strict=True)
        ]
        w.store(chain, chained)
        with m.If(self.restart):
            w.store(chain, INITIAL)
        # What the state takes in without a block is never used.
        loaded = concatenated(w, Wires(m, 256), self.block.data, chained)
        w.store(state, (Mux(first_half, *pair) for pair in zip(after, loaded, strict=True)))
        return w.join(map(w.swapped, chain))


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Hamsi,
    block_bytes=BLOCK_BYTES,
    state_bits=768,
    rough_cells=7000,
)
