"""SipHash-c-d and HalfSipHash-c-d in software, and the constants that the hardware shares."""

from dataclasses import dataclass
from struct import iter_unpack

_INITIAL = {
    64: (0x736F6D6570736575, 0x646F72616E646F6D, 0x6C7967656E657261, 0x7465646279746573),
    32: (0, 0, 0x6C796765, 0x74656462),
}
_ROTATIONS = {64: ((13, 16), (17, 21)), 32: ((5, 8), (13, 7))}


@dataclass(frozen=True, kw_only=True)
class SipHash:
    """SipHash with 64-bit words, or HalfSipHash with 32; the digest is one word or two."""

    c: int = 2
    d: int = 4
    word_bits: int = 64
    digest_words: int = 1

    def __post_init__(self) -> None:
        if (
            min(self.c, self.d) < 1
            or self.word_bits not in (32, 64)
            or self.digest_words not in (1, 2)
        ):
            raise ValueError(
                f"{self} needs c and d from 1, 32 or 64 word bits and 1 or 2 digest words"
            )

    @property
    def word_bytes(self) -> int:
        return self.word_bits // 8

    @property
    def rotations(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """How far v1 and v3 rotate in each half of a round."""
        return _ROTATIONS[self.word_bits]

    @property
    def initial(self) -> tuple[int, int, int, int]:
        """What the key's words k0, k1, k0, k1 are XORed with to give v0 to v3."""
        v0, v1, v2, v3 = _INITIAL[self.word_bits]
        return v0, v1 ^ (0xEE if self.digest_words == 2 else 0), v2, v3

    @property
    def marks(self) -> tuple[tuple[int, int], ...]:
        """What is XORed into v1 and v2 before the d rounds of each digest word."""
        return ((0, 0xFF),) if self.digest_words == 1 else ((0, 0xEE), (0xDD, 0))

    @property
    def squeezed(self) -> tuple[int, ...]:
        """The words of the state whose XOR is a digest word."""
        return (0, 1, 2, 3) if self.word_bits == 64 else (1, 3)

    def pad(self, message: bytes) -> bytes:
        return message + bytes(~len(message) % self.word_bytes) + bytes([len(message) % 256])

    def compute(self, key: bytes, message: bytes) -> bytes:
        if len(key) != 2 * self.word_bytes:
            raise ValueError(f"the key must be {2 * self.word_bytes} bytes, not {len(key)}")
        word_format = "<Q" if self.word_bits == 64 else "<I"
        keys = [word for (word,) in iter_unpack(word_format, key)] * 2
        v = [word ^ constant for word, constant in zip(keys, self.initial, strict=True)]
        for (word,) in iter_unpack(word_format, self.pad(message)):
            v[3] ^= word
            v = self._rounds(v, self.c)
            v[0] ^= word
        digest = b""
        for mark1, mark2 in self.marks:
            v = self._rounds([v[0], v[1] ^ mark1, v[2] ^ mark2, v[3]], self.d)
            word = 0
            for index in self.squeezed:
                word ^= v[index]
            digest += word.to_bytes(self.word_bytes, "little")
        return digest

    def _rounds(self, v: list[int], count: int) -> list[int]:
        bits = self.word_bits
        mask = (1 << bits) - 1

        def rotate(word: int, by: int) -> int:
            return (word << by | word >> (bits - by)) & mask

        # The two halves of a round differ only in their rotations, once v0 and v2 trade places.
        a, b, c, d = v
        for by_b, by_d in self.rotations * count:
            s, t = (a + b) & mask, (c + d) & mask
            a, b, c, d = t, rotate(b, by_b) ^ s, rotate(s, bits // 2), rotate(d, by_d) ^ t
        return [a, b, c, d]
