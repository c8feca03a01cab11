"""The serial protocol between the host and a test bed, as docs/protocol.md describes it."""

import json
from enum import IntEnum, IntFlag
from typing import NamedTuple

from amaranth_src import ChoiceError, Variant

VERSION = 1
BAUD = 1_000_000
#: Start, eight data bits and stop.
BITS_PER_BYTE = 10
#: A pause this long ends a request that is incomplete or invalid.
SILENCE_SECONDS = 0.25
#: How long `Command.CLOCK` counts the core's cycles.
GATE_SECONDS = 0.001

# The sizes of the little-endian fields, in bytes.
LENGTH_BYTES = 4
COUNT_BYTES = 2
BODY_LENGTH_BYTES = 2
CYCLES_BYTES = 4
CRC_BYTES = 4
DIVIDER_BYTES = 2

#: `Command.REPEAT` takes messages shorter than this.
REPEAT_LENGTH_LIMIT = 2**23
#: The timer stops here.
CYCLES_LIMIT = 2**31


class Command(IntEnum):
    IDENTIFY = ord("I")
    CLOCK = ord("C")
    HASH = ord("H")
    REPEAT = ord("R")
    SET_CLOCK = ord("F")


class Status(IntEnum):
    DONE = ord("+")
    REFUSED = ord("-")


class Fault(IntFlag):
    STREAM_ERROR = 1
    DIGESTS_DIFFER = 2
    STALLED = 4


class Processor(NamedTuple):
    """What a board adds to its identity if a processor serves the protocol, through DMAs."""

    board: str
    #: A digest of the hardware's sources.
    build: str
    #: The cores' clock that the export asked for.
    built_mhz: float
    longest_message: int
    sets_clock: bool
    #: Whether the program runs against a model of the registers.
    simulated: bool


def check_served(variant: Variant) -> None:
    """Raises `ChoiceError` for a variant whose input a test bed cannot make."""
    variant.require_hash("a board's test bed")
    traits = variant.traits
    if traits.frame_lengths:
        raise ChoiceError(
            f"{variant} gives frames, and a board's test bed records only digests;"
            " hash with --on sim, or export with --rtl"
        )
    if variant.feed == "registers":
        lack = "its messages in registers"
    elif variant.bus == "wishbone" or variant.clocks == 2:
        lack = "accesses on Wishbone or on a second clock"
    elif traits.counts_bytes:
        lack = "a byte count with each block"
    elif variant.streams == "one":
        lack = "one stream for all its cores"
    elif traits.beat_is_message and traits.has_keep:
        lack = "a message of any length in one beat"
    elif traits.word_bytes.bit_count() > 1 and not traits.fixed_bytes:
        lack = f"beats of {traits.word_bytes} bytes"
    else:
        return
    raise ChoiceError(
        f"{variant} needs {lack}, which no board's test bed sends;"
        " hash with --on sim, or export with --rtl"
    )


def identity(variant: Variant, processor: Processor | None = None) -> bytes:
    more = b"\0" + json.dumps(processor._asdict()).encode() if processor else b""
    return bytes([VERSION]) + variant.name.encode() + more


def record_bytes(variant: Variant) -> int:
    """The size of one core's result: its cycles, its digest and its faults."""
    return CYCLES_BYTES + variant.traits.digest_bits // 8 + 1


def copies(variant: Variant) -> int:
    """How many times a core hashes each message: once on every lane that the source feeds."""
    return variant.traits.lanes if variant.traits.source_interleaves else 1
