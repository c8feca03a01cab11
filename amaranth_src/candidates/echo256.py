"""ECHO-256 of round two, with a zero salt. The state is 4 x 4 words of 128 bits, by columns."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value

from ..blocks.padding import filled
from ..parts.registers import named
from .common.aes import Bytes, ByteWires, keyless_round, mixed_column, shifted_rows
from .common.candidate import DIGEST_BITS, Block, Candidate
from .common.core import Core
from .common.counter import bit_counter, bit_counts
from .common.words import Wires, Word, Words

BLOCK_WORDS = 12
BLOCK_BYTES = 16 * BLOCK_WORDS
ROUNDS = 8
ROUND_CYCLES = 12
IV = [DIGEST_BITS] * 4


def padded(message: bytes) -> bytes:
    tail = DIGEST_BITS.to_bytes(2, "little") + (8 * len(message)).to_bytes(16, "little")
    return filled(message + b"\x80", BLOCK_BYTES, tail)


def big_mixed_column(b: Bytes, words: Sequence[Word]) -> list[Word]:
    """Sixteen of AES's MixColumns, each on one byte of every word."""
    columns = zip(*(b.split(word, 16) for word in words), strict=True)
    return [b.join(row) for row in zip(*(mixed_column(b, c) for c in columns), strict=True)]


def row_sums(state: Sequence[Word]) -> list[Word]:
    return [state[row] ^ state[row + 4] ^ state[row + 8] ^ state[row + 12] for row in range(4)]


def software(blocks: Sequence[Block]) -> Word:
    w, b, chain = Words(128), Bytes(), IV
    for block, counter in zip(blocks, bit_counts(blocks), strict=True):
        state = start = chain + w.split(block.data, BLOCK_WORDS)
        for first_key in range(counter, counter + 16 * ROUNDS, 16):
            keyed = (keyless_round(b, word) ^ key for key, word in enumerate(state, first_key))
            state = shifted_rows([keyless_round(b, word) for word in keyed], 4)
            columns = (big_mixed_column(b, state[at : at + 4]) for at in range(0, 16, 4))
            state = [word for column in columns for word in column]
        chain = row_sums([old ^ new for old, new in zip(start, state, strict=True)])
    return w.join(chain[:2])


class Echo(Core):
    """The columns circle three times in a round: twice through four AES rounds, once to be mixed.

    BIG.Final shares its cycle with the loading of the next block.
    """

    cycles = 1 + ROUNDS * ROUND_CYCLES

    def datapath(self, m: Module, platform: object) -> Value:
        w, b = Wires(m, 128), ByteWires(m)
        state, forwarded = w.registers("state", 16), w.registers("forwarded", 4)
        chain = [w(old ^ new, "chain") for old, new in zip(forwarded, row_sums(state), strict=True)]
        opening = [w(Mux(self.opened, word, iv)) for word, iv in zip(chain, IV, strict=True)]
        start = opening + w.split(self.block.data, BLOCK_WORDS)

        step = Signal(range(ROUND_CYCLES), reset_less=True)
        keyed_columns = Signal(range(4 * ROUNDS), reset_less=True)
        keying, shifting, mixing = named(m, step[2:] == 0, "keying"), step == 7, step[3]
        m.d.sync += [
            step.eq(Mux(self.busy & (step != ROUND_CYCLES - 1), step + 1, 0)),
            keyed_columns.eq(Mux(self.busy, keyed_columns + keying, 0)),
        ]
        # Messages are whole bytes, so the low two bits of a word's key are its row.
        column_key = named(m, (bit_counter(m, self)[2:] + keyed_columns)[:-1], "column_key")

        mixed, entering = big_mixed_column(b, state[:4]), []
        for row in range(4):
            key = Mux(keying, Cat(Const(row, 2), column_key), 0)
            entering.append(w(Mux(mixing, mixed[row], keyless_round(b, state[row]) ^ key)))
        circled = state[4:] + entering

        with m.If(self.take):
            w.store(state, start)
            w.store(forwarded, row_sums(start))
        with m.Elif(self.busy & shifting):
            w.store(state, shifted_rows(circled, 4))
        with m.Elif(self.busy):
            w.store(state, circled)
        return w.join(chain[:2])


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Echo,
    block_bytes=BLOCK_BYTES,
    state_bits=16 * 128,
    rough_cells=24000,
    counts_bytes=True,
    congested=True,
)
