"""Skein 1.2, of round two, on a Threefish of any size and with a digest of 256 bits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate
from operator import xor
from typing import ClassVar

from amaranth import Cat, Module, Signal, Value

from ...blocks.padding import filled
from ...parts.registers import delayed
from .candidate import DIGEST_BITS, Block, Candidate
from .core import Core
from .words import Wires, Word, Words

#: Of eight rounds and two subkeys each.
PASSES = 9
KEY_PARITY = 0x5555555555555555
#: The second word of a tweak.
CONFIGURATION, MESSAGE, OUTPUT = 4 << 56, 48 << 56, 63 << 56
FIRST_BIT, FINAL_BIT = 62, 63
ALONE = 1 << FIRST_BIT | 1 << FINAL_BIT
#: The output stage hashes a counter of eight bytes, which is zero.
OUTPUT_TWEAK = (8, OUTPUT | ALONE)


def extended(key: Sequence[Word]) -> list[Word]:
    return [*key, reduce(xor, key) ^ KEY_PARITY]


def advanced(key: Sequence[Word], tweak: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """The key schedule, one subkey on. The third word of a tweak follows from the other two."""
    return [*key[1:], key[0]], [tweak[1], tweak[0] ^ tweak[1]]


def keyed(
    w: Words, v: Sequence[Word], key: Sequence[Word], tweak: Sequence[Word], number: Word
) -> list[Word]:
    """With the subkey `number` added, to which `key` and `tweak` have been advanced."""
    subkey = [
        *key[:-4],
        *(w(k + t, "subkey") for k, t in zip(key[-4:-1], (*tweak, number), strict=True)),
    ]
    return [w(word + k, "keyed") for word, k in zip(v, subkey, strict=True)]


@dataclass(frozen=True)
class Threefish:
    """`rotations` has a row for each of eight rounds; `permutation` follows every round."""

    rotations: Sequence[Sequence[int]]
    permutation: Sequence[int]

    @property
    def words(self) -> int:
        return len(self.permutation)

    def four_rounds(self, w: Words, v: Sequence[Word], half: int) -> Sequence[Word]:
        for row in self.rotations[4 * half : 4 * half + 4]:
            mixed = []
            for x, y, distance in zip(v[::2], v[1::2], row, strict=True):
                total = w(x + y, "sum")
                mixed += [total, w(w.rotl(y, distance) ^ total, "mixed")]
            v = [mixed[source] for source in self.permutation]
        return v

    def compressed(self, chain: Sequence[int], data: int, tweak: Sequence[int]) -> list[int]:
        w, key = Words(64), extended(chain)
        message = w.split(data, self.words)
        v: Sequence[int] = message
        for number in range(2 * PASSES):
            v = self.four_rounds(w, keyed(w, v, key, tweak, number), number % 2)
            key, tweak = advanced(key, tweak)
        return list(map(xor, keyed(w, v, key, tweak, 2 * PASSES), message))

    @cached_property
    def initial(self) -> list[int]:
        """From the configuration block: a schema, version 1, and the digest's length."""
        data = int.from_bytes(b"SHA3\x01", "little") | DIGEST_BITS << 64
        return self.compressed([0] * self.words, data, (32, CONFIGURATION | ALONE))

    def software(self, blocks: Sequence[Block]) -> Word:
        chain, positions = self.initial, accumulate(block.size for block in blocks)
        for index, (block, position) in enumerate(zip(blocks, positions, strict=True)):
            flags = MESSAGE | (index == 0) << FIRST_BIT | block.last << FINAL_BIT
            chain = self.compressed(chain, block.data, (position, flags))
        return Words(64).join(self.compressed(chain, 0, OUTPUT_TWEAK)[:4])


class Skein(Core):
    """A cycle that stores the block, and nine of eight rounds and two subkeys each.

    The last subkey and the feed-forward take the cycle after, which may store the next block.
    """

    cipher: ClassVar[Threefish]
    cycles = 1 + PASSES
    closing_cycles = cycles + 1

    def datapath(self, m: Module, platform: object) -> Value:
        w, cipher = Wires(m, 64), self.cipher
        message, v = w.registers("m", cipher.words), w.registers("v", cipher.words)
        key, tweak = w.registers("key", cipher.words + 1), w.registers("tweak", 2)
        passes = Signal(range(PASSES + 1), reset_less=True)
        last_pass = self.count.matches(PASSES, self.cycles + PASSES)
        chaining = delayed(m, last_pass, name="chaining")

        entering = keyed(w, v, key, tweak, Cat(0, passes))
        halfway = advanced(key, tweak)
        middle = keyed(w, cipher.four_rounds(w, entering, 0), *halfway, Cat(1, passes))
        after = cipher.four_rounds(w, middle, 1)
        chain = [w(a ^ b, "chain") for a, b in zip(entering, message, strict=True)]
        next_key, next_tweak = advanced(*halfway)

        with m.If(self.restart):
            w.store(key, extended(cipher.initial))
        with m.Elif(chaining):
            w.store(key, extended(chain))
        with m.Elif(self.busy):
            w.store(key, next_key)

        # The passes bring the tweak back to its place, so its first word can count the bytes.
        with m.If(self.restart):
            m.d.sync += tweak[0].eq(0)
        with m.Elif(self.take):
            flags = MESSAGE | Cat(~self.opened, self.block.last).shift_left(FIRST_BIT)
            w.store(tweak, (tweak[0] + self.block.size, flags))
            w.store(message, w.split(self.block.data, cipher.words))
        with m.Elif(self.busy & chaining):
            w.store(tweak, OUTPUT_TWEAK)
            w.store(message, [0] * cipher.words)
        with m.Elif(self.busy):
            w.store(tweak, next_tweak)

        m.d.sync += passes.eq(0)
        with m.If(~self.busy):
            w.store(v, w.split(self.block.data, cipher.words))
        with m.Elif(chaining):
            w.store(v, [0] * cipher.words)
        with m.Else():
            w.store(v, after)
            m.d.sync += passes.eq(passes + 1)
        return w.join(key[:4])


def candidate_of(core: type[Skein]) -> Candidate:
    cipher = core.cipher
    block_bytes = 8 * cipher.words
    return Candidate(
        padded=lambda message: filled(message or b"\0", block_bytes),
        software=cipher.software,
        core=core,
        block_bytes=block_bytes,
        state_bits=2 * 8 * block_bytes,
        rough_cells=1400 * cipher.words,
        counts_bytes=True,
        congested=True,
    )
