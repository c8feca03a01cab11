"""Shabal-256."""

from collections.abc import Sequence
from typing import NamedTuple

from amaranth import Module, Mux, Signal, Value

from ..blocks.padding import Padding
from ..parts.registers import delayed
from .common.candidate import DIGEST_BITS, Block, Candidate
from .common.core import Core
from .common.words import Wires, Word, Words

BLOCK_BYTES = 64
STEPS = 48
#: The last block is compressed this many more times, with the same number.
REPEATS = 3


class State(NamedTuple):
    a: Sequence[Word]
    b: Sequence[Word]
    c: Sequence[Word]
    message: Sequence[Word]


def added(w: Words, state: State, number: Word) -> State:
    """Brings in the block and its number."""
    a, b, c, message = state
    low, high = w.split(number, 2)
    b = [w.rotl(w(x + y, "sum"), 17) for x, y in zip(b, message, strict=True)]
    return State([a[0] ^ low, a[1] ^ high, *a[2:]], b, c, message)


def stepped(w: Words, state: State) -> State:
    """A step of the permutation, as shift registers. After all steps each word is in its place."""
    a, b, c, message = state
    previous = w.rotl(a[-1], 15)
    inner = w(w(previous + w.shl(previous, 2), "v") ^ a[0] ^ c[8], "inner")
    new_a = w(w(inner + w.shl(inner, 1), "u") ^ (b[13] ^ b[9] & ~b[6] ^ message[0]), "new_a")
    new_b = w(~w.rotl(b[0], 1) ^ new_a, "new_b")
    return State([*a[1:], new_a], [*b[1:], new_b], [c[-1], *c[:-1]], [*message[1:], message[0]])


def subtracted(w: Words, state: State) -> State:
    """Ends the permutation, takes the block from C, and swaps B and C."""
    a, b, c, message = state
    a = [w(x + c[j + 3] + c[(j + 11) % 16] + c[(j + 15) % 16], "a") for j, x in enumerate(a)]
    return State(a, [w(x - y, "less") for x, y in zip(c, message, strict=True)], b, message)


def compressed(state: State, message: Sequence[int], number: int) -> State:
    w = Words(32)
    state = added(w, state._replace(message=message), number)
    for _ in range(STEPS):
        state = stepped(w, state)
    return subtracted(w, state)


def _initial() -> State:
    """After the prefix: two blocks, numbered -1 and 0, that count up from the digest's length."""
    state, prefix = State([0] * 12, [0] * 16, [0] * 16, ()), range(DIGEST_BITS, DIGEST_BITS + 32)
    return compressed(compressed(state, prefix[:16], -1), prefix[16:], 0)


INITIAL = _initial()


def software(blocks: Sequence[Block]) -> Word:
    w, state = Words(32), INITIAL
    for number, block in enumerate(blocks, 1):
        state = compressed(state, w.split(block.data, 16), number)
    for _ in range(REPEATS):
        state = compressed(state, state.message, len(blocks))
    return w.join(state.c[8:])


class Shabal(Core):
    """A cycle that adds the block, one for each step of the permutation, and one that subtracts."""

    cycles = 1 + STEPS + 1
    closing_cycles = REPEATS * cycles

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)
        state = State(*map(w.registers, State._fields, (12, 16, 16, 16)))
        number = Signal(64, reset_less=True)
        last_steps = range(STEPS, self.cycles + self.closing_cycles, self.cycles)
        subtracting = delayed(m, self.count.matches(*last_steps), name="subtracting")
        repeating = delayed(m, subtracting, name="subtracted") & self.busy

        offered = w.split(self.block.data, 16)
        message = [w(Mux(self.busy, *pair)) for pair in zip(state.message, offered, strict=True)]
        # Built out here, as wires under a condition would be gated by it.
        choices = (
            (self.restart, INITIAL._replace(message=state.message)),
            (self.take | repeating, added(w, state._replace(message=message), number)),
            (subtracting, subtracted(w, state)),
            (self.busy, stepped(w, state)),
        )
        for condition, after in reversed(choices):
            with m.If(condition):
                for registers, words in zip(state, after, strict=True):
                    w.store(registers, words)

        with m.If(self.restart):
            m.d.sync += number.eq(1)
        with m.Elif(subtracting & ~self.closed):
            m.d.sync += number.eq(number + 1)
        return w.join(state.c[8:])


CANDIDATE = Candidate(
    padded=Padding(block_bytes=BLOCK_BYTES, marker=0x80).pad,
    software=software,
    core=Shabal,
    block_bytes=BLOCK_BYTES,
    state_bits=32 * (12 + 16 + 16),
    rough_cells=9000,
    congested=True,
)
