"""The constants of SHA-256, whose initial hash BLAKE-32 shares."""

from itertools import count, islice

WORD_BITS = 32
ROUNDS = 64


def _root_fractions(degree: int, primes: int) -> tuple[int, ...]:
    """The first 32 bits after the point of the roots of the first primes."""
    fractions = []
    for prime in islice((n for n in count(2) if all(n % k for k in range(2, n))), primes):
        root = 0
        for bit in reversed(range(WORD_BITS + prime.bit_length())):
            if (root | 1 << bit) ** degree <= prime << degree * WORD_BITS:
                root |= 1 << bit
        fractions.append(root % 2**WORD_BITS)
    return tuple(fractions)


INITIAL_HASH = _root_fractions(2, 8)
ROUND_CONSTANTS = _root_fractions(3, ROUNDS)
