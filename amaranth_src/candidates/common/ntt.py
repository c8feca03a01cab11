"""SIMD-256's number-theoretic transform: a block as a polynomial, at 128 points modulo 257."""

from collections.abc import Sequence
from operator import mul

from amaranth import Array, Const, Module, Mux, Signal, Value, signed

from ...parts.registers import named
from ...parts.table import looked_up
from .slices import if_set

MODULUS = 257
POINTS = 128
#: Of order 128. Its eighth power is 2, so that an FFT of 8 or 16 points needs only shifts.
ROOT = 139
POWERS = [pow(ROOT, exponent, MODULUS) for exponent in range(POINTS)]
#: x^127 is added to every block, and x^125 as well to a message's last.
TWEAK, FINAL_TWEAK = 127, 125
TURNS = 8
#: The rows that each turn completes. Row r is the points r, r + 16, r + 32 and so on.
ROWS = [(row, row + 8) for row in (0, 2, 4, 6, 1, 3, 5, 7)]

_MATRIX = [[POWERS[point * at % POINTS] for at in range(POINTS)] for point in range(POINTS)]


def transformed(block: bytes, final: bool) -> list[int]:
    """In software, by the definition. The results are from -128 to 128."""
    sums = (sum(map(mul, row, block)) + row[TWEAK] + final * row[FINAL_TWEAK] for row in _MATRIX)
    return [(value + MODULUS // 2) % MODULUS - MODULUS // 2 for value in sums]


def product(value: Value, factor: Value) -> Value:
    """By shifts and additions, because an FPGA flow would put a `*` into a DSP block."""
    return sum(if_set(factor, bit, value.shift_left(bit)) for bit in range(len(factor)))


def _folded(m: Module, value: Value) -> Signal:
    """A narrower number of the same residue: 256 is -1, so bytes count with alternating signs."""
    value = named(m, value, "unfolded")
    *low, top = (value[at : at + 8] for at in range(0, len(value), 8))
    parts = [*low, top.as_signed() if value.shape().signed else top]
    folded = Signal(signed(8 + len(parts).bit_length()))
    m.d.comb += folded.eq(sum(parts[::2]) - sum(parts[1::2]))
    return folded


def _centred(m: Module, value: Value) -> Signal:
    """The residue from -128 to 128."""
    nearly = _folded(m, _folded(m, value))
    centred = Signal(signed(9))
    m.d.comb += centred.eq(Mux(nearly > MODULUS // 2, nearly - MODULUS, nearly))
    return centred


def _fft(m: Module, values: Sequence[Value], shift: int = 2) -> list[Value]:
    """With the root 2^`shift`. Nothing is reduced."""
    if len(values) == 1:
        return list(values)
    evens, odds = _fft(m, values[::2], 2 * shift), _fft(m, values[1::2], 2 * shift)
    pairs = [(evens[at], odd.shift_left(shift * at)) for at, odd in enumerate(odds)]
    return [named(m, a + b, "fft") for a, b in pairs] + [named(m, a - b, "fft") for a, b in pairs]


def transform(m: Module, block: Value, *, final: Value, turn: Value, enable: Value) -> list[Signal]:
    """Registers for the points, of which each `turn` writes its `ROWS`: the even points first.

    Sixteen FFT-8 take the block's columns of every eighth byte to 16 rows. Two rows in a cycle
    then go through multipliers and an FFT-8 each.
    """
    columns = []
    for column in range(8):
        values = [block.word_select(at, 8) for at in range(column, 64, 8)]
        turned = [value.shift_left(at) for at, value in enumerate(values)]
        pairs = zip(_fft(m, values), _fft(m, turned), strict=True)
        columns.append([value for pair in pairs for value in pair])

    points = [Signal(signed(9), name=f"point_{at}", reset_less=True) for at in range(POINTS)]
    for rows in zip(*ROWS, strict=True):
        terms: list[Value] = []
        for column, values in enumerate(columns):
            chosen = Value.cast(Array(values[row] for row in rows)[turn])
            factor = looked_up([POWERS[row * column] for row in rows], turn, 8)
            term = _folded(m, chosen)
            if column:
                term = product(_folded(m, term), named(m, factor, "twiddle"))
            for exponent, due in (TWEAK, Const(1)), (FINAL_TWEAK, final):
                if exponent % 8 == column:
                    tweak = looked_up([_MATRIX[row][exponent] for row in rows], turn, 8)
                    term += Mux(due, tweak, 0)
            terms.append(_folded(m, term) if column else term)
        results = [_centred(m, value) for value in _fft(m, terms)]
        for number, row in enumerate(rows):
            with m.If(enable & (turn == number)):
                m.d.sync += [a.eq(b) for a, b in zip(points[row::16], results, strict=True)]
    return points
