"""Blue Midnight Wish, BMW-256, of round two: with the final compression."""

from collections.abc import Sequence
from functools import reduce
from operator import add, sub, xor

from amaranth import Module, Value

from ..blocks.padding import filled
from ..parts.registers import delayed
from .common.candidate import Block, Candidate
from .common.core import Core
from .common.words import Wires, Word, Words

BLOCK_BYTES = 64
INITIAL = [int.from_bytes(bytes(range(at, at + 4)), "big") for at in range(0x40, 0x80, 4)]
FINAL = [0xAAAAAAA0 + i for i in range(16)]
#: For each word of f0, the words that are added and those that are subtracted, a hex digit each.
SUMS = (
    *("5ade-7", "6be-8f", "079f-c", "08d-1a", "129-be", "3af-2c", "4d-03b", "1-45ce"),
    *("2d-56f", "06e-37", "8f-147", "89-025", "13a-69", "247ab-", "38-5bc", "cd-469"),
)
#: The functions s0 to s3: a shift to the right, one to the left, and two rotations.
S = ((1, 3, 4, 19), (1, 2, 8, 23), (2, 1, 12, 25), (2, 2, 15, 29))
#: The rotations r1 to r7, with the words between them, which have none.
R = (0, 3, 0, 7, 0, 13, 0, 16, 0, 19, 0, 23, 0, 27)
#: The shifts of f2, to the left if positive.
XH_SHIFTS = (5, -7, -5, -1, -3, 6, -4, -11)
Q_SHIFTS = (-5, 8, 5, 5, 0, -6, 6, 2)
XL_SHIFTS = (8, -6, 6, 4, -3, -4, -7, -2)


def padded(message: bytes) -> bytes:
    return filled(message + b"\x80", BLOCK_BYTES, (8 * len(message)).to_bytes(8, "little"))


def s(w: Words, index: int, x: Word) -> Word:
    if index >= len(S):
        return x ^ w.shr(x, index - 3)
    right, left, near, far = S[index]
    return w.shr(x, right) ^ w.shl(x, left) ^ w.rotl(x, near) ^ w.rotl(x, far)


def shifted(w: Words, x: Word, distance: int) -> Word:
    return w.shl(x, distance) if distance > 0 else w.shr(x, -distance)


def f0(w: Words, message: Sequence[Word], chain: Sequence[Word]) -> list[Word]:
    both = [w(word ^ link, "both") for word, link in zip(message, chain, strict=True)]
    q = []
    for j, terms in enumerate(SUMS):
        added, subtracted = ([both[int(digit, 16)] for digit in part] for part in terms.split("-"))
        total = w(reduce(sub, subtracted, reduce(add, added)), f"w_{j}")
        q.append(w(s(w, j % 5, total) + chain[(j + 1) % 16], f"q_{j}"))
    return q


def f1(
    w: Words, message: Sequence[Word], chain: Sequence[Word], first: Sequence[Word]
) -> list[Word]:
    """All 32 words of the quadruple pipe, from its `first` half."""
    q, rotated = list(first), [w.rotl(word, j + 1) for j, word in enumerate(message)]
    for j in range(16):
        element = rotated[j] + rotated[(j + 3) % 16] + (j + 16) * 0x05555555
        element = w(element - rotated[(j + 10) % 16], "element") ^ chain[(j + 7) % 16]
        if j < 2:
            terms = [s(w, (k + 1) % 4, word) for k, word in enumerate(q[j:])]
        else:
            terms = [*map(w.rotl, q[j:-2], R), s(w, 4, q[-2]), s(w, 5, q[-1])]
        q.append(w(reduce(add, terms, element), f"q_{j + 16}"))
    return q


def f2(w: Words, message: Sequence[Word], q: Sequence[Word]) -> list[Word]:
    xl = w(reduce(xor, q[16:24]), "xl")
    xh = w(reduce(xor, q[24:], xl), "xh")
    chain = []
    for j in range(8):
        left = shifted(w, xh, XH_SHIFTS[j]) ^ shifted(w, q[16 + j], Q_SHIFTS[j]) ^ message[j]
        chain.append(w(left + (xl ^ q[24 + j] ^ q[j]), "folded"))
    for j in range(8):
        left = w.rotl(chain[(j + 4) % 8], 9 + j) + (xh ^ q[24 + j] ^ message[8 + j])
        right = shifted(w, xl, XL_SHIFTS[j]) ^ q[16 + (j - 1) % 8] ^ q[8 + j]
        chain.append(w(left + right, "folded"))
    return chain


def compressed(w: Words, message: Sequence[Word], chain: Sequence[Word]) -> list[Word]:
    return f2(w, message, f1(w, message, chain, f0(w, message, chain)))


def software(blocks: Sequence[Block]) -> Word:
    w, chain = Words(32), INITIAL
    for block in blocks:
        chain = compressed(w, w.split(block.data, 16), chain)
    return w.join(compressed(w, chain, FINAL)[8:])


class BlueMidnightWish(Core):
    """The whole compression function in one cycle, the one after its block is stored."""

    cycles = 1
    closing_cycles = 2

    def datapath(self, m: Module, platform: object) -> Value:
        w = Wires(m, 32)
        message, chain = w.registers("m", 16), w.registers("h", 16)
        after = compressed(w, message, chain)
        stored = delayed(m, self.take, name="stored")
        w.store(message, w.split(self.block.data, 16))
        with m.If(self.restart):
            w.store(chain, INITIAL)
        with m.Elif(stored & self.closed):
            w.store(message, after)
            w.store(chain, FINAL)
        with m.Elif(stored | self.busy):
            w.store(chain, after)
        return w.join(chain[8:])


CANDIDATE = Candidate(
    padded=padded,
    software=software,
    core=BlueMidnightWish,
    block_bytes=BLOCK_BYTES,
    state_bits=512,
    rough_cells=30000,
)
