"""The registers that most cores have. The first eight offsets are Welte and Zambreno's."""

from dataclasses import dataclass
from typing import Literal

from ..algorithm import Traits, VariantLike
from ..ports import has_key_registers, has_streams

KEY = 0x00
SOFT_RESET = 0x10
COUNT = 0x14
DIGEST = 0x18
STATUS = 0x20
MESSAGE = 0x24
DIGEST_REST = 0x28
#: The first of four registers that end a message, with 0 to 3 more bytes.
LAST = 0x30
#: A key that is kept in RAM is here, and not at `KEY`.
LONG_KEY = 0x40

#: The bits of `STATUS`.
STATUS_ERROR = 0b01
STATUS_NEEDS_KEY = 0b10
STATUS_DONE = 0b100
STATUS_BUSY = 0b1000

#: The event that every datapath has: the last beat of a result leaves the core.
DELIVERED = "delivered"


@dataclass(frozen=True)
class Register:
    """A 32-bit register, as the hardware, the C header and the datasheet know it."""

    name: str
    #: In bytes.
    offset: int
    access: Literal["read", "write", "read, write"]
    meaning: str
    #: The datapath's event that it counts from `rst` on, if it is a counter.
    counts: str | None = None

    @property
    def member(self) -> str:
        """Its name in the hardware."""
        return self.name.lower()


DIGEST_COUNT = Register("COUNT", COUNT, "read", "Digests that have left, modulo 2^32", DELIVERED)


def address_bits(traits: Traits) -> int:
    return 8 if traits.key_in_ram or traits.digest_bits > 256 else 6


def key_offset(traits: Traits) -> int:
    return LONG_KEY if traits.key_in_ram else KEY


def digest_offsets(digest_bits: int) -> list[int]:
    """Where the digest's 32-bit words are, lowest first."""
    offsets = [DIGEST, DIGEST + 4, *range(DIGEST_REST, DIGEST_REST + digest_bits // 8, 4)]
    return offsets[: digest_bits // 32]


def key_offsets(variant: VariantLike) -> list[int]:
    """Where the key's 32-bit words are written, if it is in registers."""
    key_bytes = variant.traits.key_bits // 8 if has_key_registers(variant) else 0
    first = key_offset(variant.traits)
    return list(range(first, first + key_bytes, 4))


def control_registers(variant: VariantLike) -> list[Register]:
    """The key, the soft reset and the status."""
    keys = [
        Register(f"KEY{word}", offset, "write", f"Key bytes {4 * word} to {4 * word + 3}")
        for word, offset in enumerate(key_offsets(variant))
    ]
    resets = "While bit 0 is 1, messages are dropped and the error is cleared"
    status = "Bit 0: the error port" + (". Bit 1: the core waits for a key" if keys else "")
    if not has_streams(variant):
        status += ". Bit 2: the digest is ready. Bit 3: a message has begun and has no digest yet"
    return [
        *keys,
        Register("SOFT_RESET", SOFT_RESET, "read, write", resets),
        Register("STATUS", STATUS, "read", status),
    ]


def digest_registers(traits: Traits, title: str = "Last digest") -> list[Register]:
    return [
        Register(f"DIGEST{word}", offset, "read", f"{title}, bytes {4 * word} to {4 * word + 3}")
        for word, offset in enumerate(digest_offsets(traits.digest_bits))
    ]


def feed_registers(traits: Traits) -> list[Register]:
    """Those through which a processor writes a message and reads its digest."""
    endings = ("no more bytes", "its low byte", "its low 2 bytes", "its low 3 bytes")
    return [
        Register("MESSAGE", MESSAGE, "write", "The next 4 bytes of the message"),
        *(
            Register(f"LAST{size}", LAST + 4 * size, "write", f"Ends the message with {ending}")
            for size, ending in enumerate(endings)
        ),
        *digest_registers(traits, "Zero until the digest is ready; then the digest"),
    ]
