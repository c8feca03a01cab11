"""Luffa-256, version 2: three lanes take in the block and are then permuted side by side."""

from collections.abc import Sequence

from amaranth import Module, Mux, Value

from ..blocks.padding import filled
from ..parts.registers import delayed
from .common.candidate import Block, Candidate
from .common.core import Core
from .common.slices import if_set, substituted
from .common.words import Wires, Word, Words

Lane = Sequence[Word]

BLOCK_BYTES = 32
STEPS = 8
SBOX = (13, 14, 0, 1, 5, 10, 7, 6, 11, 3, 9, 12, 15, 8, 2, 4)
INITIAL = [
    [int(word, 16) for word in lane.split()]
    for lane in (
        "6d251e69 44b051e0 4eaa6fb4 dbf78465 6e292011 90152df4 ee058139 def610bb",
        "c3b44b95 d9d2f256 70eee9a0 de099fa3 5d9b0557 8fc944b3 cf1ccf0e 746cd581",
        "f7efc89d 5dba5781 04016ce5 ad659c05 0306194f 666d1836 24aa230a 8b264ae7",
    )
]
#: Each lane's constant generator starts every round at its seed, as a left and a right word.
SEEDS = [[0x181CCA53, 0x380CDE06], [0x5B6F0876, 0xF16F8594], [0x7E106CE9, 0x38979CB0]]
LEFT_TAPS, RIGHT_TAPS = 0xC4D6496C, 0x55C61C8D


def doubled(w: Words, lane: Lane) -> list[Word]:
    """Times x, modulo x^8 + x^4 + x^3 + x + 1; the coefficients are words."""
    *kept, top = lane
    return [top, *(w(word ^ top) if at in (1, 3, 4) else word for at, word in enumerate(kept, 1))]


def summed(w: Words, lanes: Sequence[Lane]) -> list[Word]:
    return [w(a ^ b ^ c, "sum") for a, b, c in zip(*lanes, strict=True)]


def injected(w: Words, lanes: Sequence[Lane], block: Word) -> list[list[Word]]:
    """The message injection, and the tweak that each lane's permutation begins with."""
    message = [w(w.swapped(word), "message") for word in w.split(block, 8)]
    feedback, result = doubled(w, summed(w, lanes)), []
    for number, lane in enumerate(lanes):
        message = doubled(w, message) if number else message
        words = summed(w, [lane, message, feedback])
        result.append([*words[:4], *(w.rotl(word, number) for word in words[4:])])
    return result


def generated(w: Words, left: Word, right: Word) -> list[Word]:
    """A clock of the 64-bit LFSR, whose halves then change places. The right one is a constant."""
    return [
        w(w.shl(right, 1) ^ if_set(left, 31, RIGHT_TAPS), "left"),
        w(w.shl(left, 1) ^ w.shr(right, 31) ^ if_set(left, 31, LEFT_TAPS), "right"),
    ]


def stepped(w: Words, lane: Lane, generator: Lane) -> tuple[list[Word], list[Word]]:
    """A lane and its constant generator after SubCrumb, MixWord and AddConstant."""
    lows = substituted(w, SBOX, lane[:4])
    *others, fourth = substituted(w, SBOX, [*lane[5:], lane[4]])
    highs = [fourth, *others]
    for at, (low, high) in enumerate(zip(lows, highs, strict=True)):
        high = w(high ^ low)
        low = w(w.rotl(low, 2) ^ high)
        high = w(w.rotl(high, 14) ^ low)
        lows[at], highs[at] = w(w.rotl(low, 10) ^ high), w.rotl(high, 1)
    for half in lows, highs:
        generator = generated(w, *generator)
        half[0] = w(half[0] ^ generator[1])
    return lows + highs, list(generator)


def padded(message: bytes) -> bytes:
    return filled(message + b"\x80", BLOCK_BYTES)


def software(blocks: Sequence[Block]) -> Word:
    w, lanes = Words(32), INITIAL
    for data in [*(block.data for block in blocks), 0]:
        lanes = injected(w, lanes, data)
        for number, generator in enumerate(SEEDS):
            for _ in range(STEPS):
                lanes[number], generator = stepped(w, lanes[number], generator)
    return w.join(map(w.swapped, summed(w, lanes)))


class Luffa(Core):
    """One cycle injects the block, and each of the others is a step. A blank round closes."""

    cycles = closing_cycles = 1 + STEPS

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)
        lanes = [w.registers(f"lane_{number}", 8) for number in range(len(SEEDS))]
        generators = [w.registers(f"generator_{number}", 2) for number in range(len(SEEDS))]
        blank = delayed(m, self.closed & (self.count == STEPS), name="blank", reset=True)
        absorbed = injected(w, lanes, Wires(m, 256)(Mux(blank, 0, self.block.data), "block"))
        for number, (lane, generator) in enumerate(zip(lanes, generators, strict=True)):
            next_lane, next_generator = stepped(w, lane, generator)
            w.store(generator, SEEDS[number])
            with m.If(self.restart):
                w.store(lane, INITIAL[number])
            with m.Elif(self.busy & ~blank):
                w.store(lane, next_lane)
                w.store(generator, next_generator)
            with m.Elif(self.take | blank):
                w.store(lane, absorbed[number])
        return w.join(map(w.swapped, summed(w, lanes)))


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Luffa,
    block_bytes=BLOCK_BYTES,
    state_bits=768,
    rough_cells=5000,
    congested=True,
)
