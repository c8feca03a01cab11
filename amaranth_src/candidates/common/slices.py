"""Bit-sliced logic on whole words, which are integers in a model and values in hardware."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from amaranth import Cat, Mux

from .words import Word, Words

SBOX_BITS = 4


class _Choice(NamedTuple):
    """Picks one of two earlier results by a bit of the input. Results 0 and 1 are constant."""

    bit: int
    if_low: int
    if_high: int


@cache
def _decision_diagram(table: tuple[int, ...]) -> tuple[list[_Choice], list[int]]:
    """The multiplexers that look `table` up, each only once, and the result for each output bit."""
    results: dict[_Choice, int] = {}

    def result(column: list[int]) -> int:
        half = len(column) // 2
        if not half:
            return column[0]
        low, high = result(column[:half]), result(column[half:])
        if low == high:
            return low
        return results.setdefault(_Choice(half.bit_length() - 1, low, high), len(results) + 2)

    outputs = [result([entry >> bit & 1 for entry in table]) for bit in range(SBOX_BITS)]
    return list(results), outputs


def substituted(w: Words, table: tuple[int, ...], planes: Sequence[Word]) -> list[Word]:
    """An S-box at every position of a word. Plane k has bit k of all inputs, or of all outputs."""
    choices, outputs = _decision_diagram(table)
    results = [0, 2**w.bits - 1]
    for bit, low, high in choices:
        results.append(w(planes[bit] & results[high] | ~planes[bit] & results[low], "sbox"))
    return [results[output] for output in outputs]


def rewired(word: Word, sources: Sequence[int]) -> Word:
    """The word whose bit i is bit `sources[i]` of `word`."""
    if isinstance(word, int):
        digits = f"{word:0{max(sources) + 1}b}"[::-1]
        return int("".join([digits[source] for source in reversed(sources)]), 2)
    return Cat(word[source] for source in sources)


def if_set(word: Word, bit: int, value: Word) -> Word:
    """`value` if that `bit` of `word` is set, and otherwise 0."""
    if isinstance(word, int):
        return value * (word >> bit & 1)
    return Mux(word[bit], value, 0)
