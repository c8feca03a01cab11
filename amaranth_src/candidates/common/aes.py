"""The AES round (FIPS 197) and its bytes, in software and in hardware."""

from collections.abc import Iterable, Sequence

from amaranth import Cat, Const, Module, Mux, Value

from ...parts.rijndael import FIELD, SBOX
from .words import Wires, Word, Words

DOUBLES = bytes(FIELD.multiply(byte, 2) for byte in range(256))


class Bytes(Words):
    """Elements of AES's field, as integers."""

    def __init__(self, bits: int = 8) -> None:
        super().__init__(bits)

    def substituted(self, byte: Word) -> Word:
        return SBOX[byte]

    def doubled(self, byte: Word) -> Word:
        return DOUBLES[byte]

    def split(self, value: Word, count: int) -> list[Word]:
        return list(value.to_bytes(count, "little"))

    def join(self, words: Iterable[Word]) -> Word:
        return int.from_bytes(words, "little")


class ByteWires(Wires, Bytes):
    """The same in the module `m`, with the S-box as a look-up table."""

    def __init__(self, m: Module) -> None:
        super().__init__(m, 8)

    def substituted(self, byte: Word) -> Value:
        # One constant for all eight bits: Yosys maps it in half the time of `looked_up`'s eight.
        table = Const(int.from_bytes(SBOX, "little"), 8 * len(SBOX))
        return self(table.bit_select(Cat(Const(0, 3), self(byte, "index")), 8), "substituted")

    def doubled(self, byte: Word) -> Value:
        byte = self(byte, "half")
        return self.shl(byte, 1) ^ Mux(byte[7], FIELD.modulus & 0xFF, 0)


def shifted_rows(cells: Sequence[Word], rows: int) -> list[Word]:
    """A square, listed by columns, with each row rotated left by its number."""
    return [cells[(index + index % rows * rows) % len(cells)] for index in range(len(cells))]


def mixed_column(b: Bytes, column: Sequence[Word]) -> list[Word]:
    """The product with circ(2, 3, 1, 1)."""
    pairs = [b(column[row] ^ column[row - 3], "pair") for row in range(4)]
    return [b.doubled(pairs[row]) ^ column[row - 3] ^ pairs[row - 2] for row in range(4)]


def keyless_round(b: Bytes, state: Word) -> Word:
    """SubBytes, ShiftRows and MixColumns on 128 bits, the first byte in the low ones."""
    cells = shifted_rows([b.substituted(byte) for byte in b.split(state, 16)], 4)
    return b.join(byte for at in range(0, 16, 4) for byte in mixed_column(b, cells[at : at + 4]))
