"""Bit-sliced S-boxes, against their tables."""

from random import Random

import pytest

from amaranth_src.candidates.common.slices import substituted
from amaranth_src.candidates.common.words import Words


def planes_of(values, count):
    return [sum((v >> bit & 1) << at for at, v in enumerate(values)) for bit in range(count)]


@pytest.mark.parametrize(
    "table",
    [
        tuple(Random(1).sample(range(16), 16)),
        tuple(Random(2).choices(range(16), k=32)),
        tuple(range(16)),
        (0b0101,) * 16,
    ],
    ids=["a permutation", "five inputs", "the identity", "a constant"],
)
def test_every_entry_is_looked_up(table):
    inputs = planes_of(range(len(table)), len(table).bit_length() - 1)
    assert substituted(Words(len(table)), table, inputs) == planes_of(table, 4)
