"""JH-256 of round two, with 35.5 rounds.

The state stays grouped into 256 elements of four bits, and the round constant into 64. Each is
held as four planes: plane k has bit k of every element.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import isqrt

from amaranth import Module, Value

from ..blocks.padding import filled
from ..parts.registers import delayed
from .common.candidate import Block, Candidate
from .common.core import Core
from .common.slices import rewired, substituted
from .common.words import Wires, Word, Words

Planes = Sequence[Word]
OfWidth = Callable[[int], Words]

BLOCK_BYTES = 64
WHOLE_ROUNDS = 35
ELEMENTS = 256
CONSTANT_ELEMENTS = 64
SBOX_0 = (9, 0, 4, 11, 13, 12, 3, 15, 1, 10, 2, 6, 7, 5, 8, 14)
SBOX_1 = (3, 12, 6, 13, 5, 7, 1, 9, 15, 2, 0, 4, 11, 10, 14, 8)

#: Which bit of a quarter of the hash value each element has. Bytes begin with their high bits.
GROUPING = [(at // 2 + ELEMENTS // 2 * (at % 2)) ^ 7 for at in range(ELEMENTS)]
DEGROUPING = [GROUPING.index(at) for at in range(ELEMENTS)]
#: Which bit of the round constant's planes chooses each element's S-box.
SELECTION = [CONSTANT_ELEMENTS * (3 - at % 4) + at // 4 for at in range(ELEMENTS)]
#: The fraction of the square root of 2.
FIRST_CONSTANT = [
    rewired(isqrt(2 << 2 * ELEMENTS), range(ELEMENTS - 4 + plane, -1, -4)) for plane in range(4)
]


@cache
def _permutation(elements: int) -> list[int]:
    """The source of each element, through the specification's phi, P' and pi."""
    half = elements // 2
    sources = (at ^ (at >= half) for at in range(elements))
    sources = (2 * (at % half) + at // half for at in sources)
    return [at ^ (at >> 1 & 1) for at in sources]


def _plus_double(w: Words, addend: Planes, planes: Planes) -> list[Word]:
    """In GF(16), modulo x^4 + x + 1."""
    double = planes[3], planes[0] ^ planes[3], planes[1], planes[2]
    return [w(a ^ b, "mixed") for a, b in zip(addend, double, strict=True)]


def diffused(w: Words, half: Words, planes: Planes) -> list[Word]:
    """The MDS code on each pair of elements, and the permutation."""
    evens, odds = (
        [half(rewired(plane, range(first, w.bits, 2)), "paired") for plane in planes]
        for first in range(2)
    )
    odds = _plus_double(half, odds, evens)
    evens = _plus_double(half, evens, odds)
    sources = [at // 2 + half.bits * (at % 2) for at in _permutation(w.bits)]
    return [rewired(w(half.join(pair)), sources) for pair in zip(evens, odds, strict=True)]


def round_(words: OfWidth, state: Planes, constant: Planes) -> tuple[list[Word], list[Word]]:
    """The state after the S-boxes, and after the whole round."""
    w = words(ELEMENTS)
    selectors = w(rewired(w(words(CONSTANT_ELEMENTS).join(constant)), SELECTION), "selectors")
    halfway = substituted(w, SBOX_0 + SBOX_1, [*state, selectors])
    return halfway, diffused(w, words(ELEMENTS // 2), halfway)


def next_constant(words: OfWidth, constant: Planes) -> list[Word]:
    w = words(CONSTANT_ELEMENTS)
    return diffused(w, words(CONSTANT_ELEMENTS // 2), substituted(w, SBOX_0, constant))


def grouped(w: Words, block: Word) -> list[Word]:
    """Two planes. A block's first half goes into the higher one."""
    return [rewired(part, GROUPING) for part in reversed(w.split(block, 2))]


def added(planes: Planes, addends: Planes) -> list[Word]:
    return [plane ^ addend for plane, addend in zip(planes, addends, strict=True)]


@cache
def _constants() -> list[Planes]:
    constants: list[Planes] = [FIRST_CONSTANT]
    for _ in range(WHOLE_ROUNDS):
        constants.append(next_constant(Words, constants[-1]))
    return constants


def _compressed(state: Planes, block: int) -> list[Word]:
    message = grouped(Words(ELEMENTS), block)
    state = [*state[:2], *added(state[2:], message)]
    for constant in _constants():
        halfway, state = round_(Words, state, constant)
    return [*added(halfway[:2], message), *halfway[2:]]


#: A zero block, compressed into a hash value that begins with the digest's length.
INITIAL = _compressed([0, 0, *grouped(Words(ELEMENTS), Words(16).swapped(256))], 0)


def padded(message: bytes) -> bytes:
    length = (8 * len(message)).to_bytes(16, "big")
    return filled(message + b"\x80", BLOCK_BYTES, length.rjust(BLOCK_BYTES - 1, b"\0"))


def software(blocks: Sequence[Block]) -> Word:
    state = INITIAL
    for block in blocks:
        state = _compressed(state, block.data)
    return rewired(state[0], DEGROUPING)


class Jh(Core):
    """Takes the block, adds it to half of the state, runs the rounds and adds it to the rest."""

    cycles = 2 + WHOLE_ROUNDS + 2

    def datapath(self, m: Module, platform: object) -> Value:
        w, narrow = Wires(m, ELEMENTS), Wires(m, CONSTANT_ELEMENTS)
        state, message = w.registers("state", 4), w.registers("message", 2)
        constant = narrow.registers("constant", 4)
        halfway, after = round_(partial(Wires, m), state, constant)
        following = next_constant(partial(Wires, m), constant)

        adding_first = delayed(m, self.take, name="adding_first", reset=True)
        half_round = delayed(m, self.count == 1 + WHOLE_ROUNDS, name="half_round", reset=True)
        adding_last = delayed(m, half_round, name="adding_last", reset=True)
        with m.If(~self.busy):
            w.store(message, grouped(w, self.block.data))
        narrow.store(constant, following)
        with m.If(self.restart):
            w.store(state, INITIAL)
        with m.Elif(adding_first):
            w.store(state[2:], added(state[2:], message))
            narrow.store(constant, FIRST_CONSTANT)
        with m.Elif(half_round):
            w.store(state, halfway)
        with m.Elif(adding_last):
            w.store(state[:2], added(state[:2], message))
        with m.Elif(self.busy):
            w.store(state, after)
        return w(rewired(state[0], DEGROUPING), "digest")


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Jh,
    block_bytes=BLOCK_BYTES,
    state_bits=4 * ELEMENTS,
    rough_cells=8000,
    congested=True,
)
