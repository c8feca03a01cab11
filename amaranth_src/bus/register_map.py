"""Byte offsets of a core's AXI4-Lite registers. The first eight are Welte and Zambreno's."""

from ..algorithm import Traits

KEY = 0x00
SOFT_RESET = 0x10
COUNT = 0x14
DIGEST = 0x18
STATUS = 0x20
DIGEST_REST = 0x28
#: A key that is kept in RAM is here, and not at `KEY`.
LONG_KEY = 0x40

#: The bits of `STATUS`.
STATUS_ERROR = 0b01
STATUS_NEEDS_KEY = 0b10


def address_bits(traits: Traits) -> int:
    return 8 if traits.key_in_ram or traits.digest_bits > 256 else 6


def key_offset(traits: Traits) -> int:
    return LONG_KEY if traits.key_in_ram else KEY


def digest_offsets(digest_bits: int) -> list[int]:
    """Where the digest's 32-bit words are, lowest first."""
    offsets = [DIGEST, DIGEST + 4, *range(DIGEST_REST, DIGEST_REST + digest_bits // 8, 4)]
    return offsets[: digest_bits // 32]
