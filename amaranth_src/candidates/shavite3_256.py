"""SHAvite-3-256 as specified for round two, with a zero salt. A word has 128 bits."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from amaranth import Module, Mux, Signal, Value

from ..blocks.padding import filled
from ..parts.registers import delayed
from .common.aes import Bytes, ByteWires, keyless_round
from .common.candidate import DIGEST_BITS, Block, Candidate
from .common.core import Core
from .common.counter import bit_counter, bit_counts
from .common.words import Wires, Word, Words

BLOCK_BYTES = 64
#: Twelve Feistel rounds of three AES rounds. Each step uses one key and makes another.
STEPS = 12 * 3


def padded(message: bytes) -> bytes:
    tail = (8 * len(message)).to_bytes(8, "little") + DIGEST_BITS.to_bytes(2, "little")
    return filled(message + b"\x80", BLOCK_BYTES, tail)


def tweaks(quarters: Words, counter: Word) -> dict[int, Word]:
    """What the counter adds to the new key, by step."""
    low, high = quarters.split(counter, 2)
    return {
        0: quarters.join([low, quarters(~high), 0, 0]),
        10: quarters.join([0, high, quarters(~low), 0]),
        17: quarters.join([0, 0, high, quarters(~low)]),
        27: quarters.join([low, 0, 0, quarters(~high)]),
    }


def is_linear(step: Word) -> Word:
    return step & 4


def nonlinear_key(w: Words, b: Bytes, keys: Sequence[Word]) -> Word:
    return keyless_round(b, w.rotr(keys[0], 32)) ^ keys[3]


def linear_key(w: Words, keys: Sequence[Word]) -> Word:
    """Each quarter adds those 16 and 3 before it, so the last adds the first of the new ones."""
    partial = w(keys[0] ^ w.shr(keys[3], 32), "partial")
    return partial ^ w.shl(partial, 96)


def compressed(chain: int, block: int, counter: int) -> int:
    w, b, tweak = Words(128), Bytes(), tweaks(Words(32), counter)
    (left, right), keys = w.split(chain, 2), w.split(block, 4)
    inner = right
    for step in range(STEPS):
        inner = keyless_round(b, inner ^ keys[0])
        if step % 3 == 2:
            left, right = right, left ^ inner
            inner = right
        key = linear_key(w, keys) if is_linear(step) else nonlinear_key(w, b, keys)
        keys = [*keys[1:], key ^ tweak.get(step, 0)]
    return int(chain ^ w.join([left, right]))


IV = compressed(compressed(0, 0, 0), DIGEST_BITS, 0)


def software(blocks: Sequence[Block]) -> Word:
    chain = IV
    for block, counter in zip(blocks, bit_counts(blocks), strict=True):
        chain = compressed(chain, block.data, counter)
    return chain


class Shavite(Core):
    """One AES round for the cipher and one for its keys.

    The feed-forward shares its cycle with the loading of the next block.
    """

    cycles = 1 + STEPS

    def datapath(self, m: Module, platform: object) -> Value:
        w, b, both = Wires(m, 128), ByteWires(m), Wires(m, 256)
        left, right, inner = w.registers("branch", 3)
        keys = w.registers("key", 4)
        forwarded = Signal(both.bits, reset_less=True)
        chain = both(forwarded ^ w.join([left, right]), "chain")
        start = both(Mux(self.opened, chain, IV), "start")

        # `count` is the step of the next cycle.
        tweak = reduce(
            or_,
            (
                Mux(delayed(m, self.count == step, name=f"step_{step}"), value, 0)
                for step, value in tweaks(Wires(m, 32), bit_counter(m, self)).items()
            ),
        )
        linear = delayed(m, is_linear(self.count).any(), name="linear")
        key = Mux(linear, linear_key(w, keys), nonlinear_key(w, b, keys) ^ tweak)
        third = Signal(3, reset_less=True)
        m.d.sync += third.eq(Mux(self.busy, third.rotate_left(1), 1))
        after = w(keyless_round(b, w(Mux(third[0], right, inner) ^ keys[0], "keyed")), "after")
        m.d.sync += inner.eq(after)

        with m.If(self.take):
            w.store([left, right, *keys], w.split(start, 2) + w.split(self.block.data, 4))
            m.d.sync += forwarded.eq(start)
        with m.Elif(self.busy):
            w.store(keys, [*keys[1:], key])
            with m.If(third[2]):
                w.store([left, right], [right, left ^ after])
        return chain


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=Shavite,
    block_bytes=BLOCK_BYTES,
    state_bits=DIGEST_BITS + 8 * BLOCK_BYTES,
    rough_cells=10000,
    counts_bytes=True,
)
