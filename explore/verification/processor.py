"""A processor's side of a core with `--feed registers`."""

from amaranth_src.bus import register_map

from . import lite
from .beats import Beat, Message, beats_of
from .bench import Agent, Mismatch, Pins

#: Cycles in which the slowest engine works off one queued word: 8 rounds of 32 cycles, twice over.
SLOWEST_WORD_CYCLES = 512


def write_beat(pins: Pins, beat: Beat) -> Agent:
    """A whole last beat takes two writes, since a message ends with at most three bytes."""
    size = beat.keep.bit_count()
    if size == 4:
        yield from lite.write(pins, register_map.MESSAGE, beat.data)
    if beat.last:
        yield from lite.write(pins, register_map.LAST + 4 * (size % 4), beat.data)
    pins.bench.transferred()


def write_message(pins: Pins, content: bytes) -> Agent:
    for beat in beats_of(pins.bench.variant, Message(content)):
        yield from write_beat(pins, beat)


def settled_status(pins: Pins) -> Agent:
    """Polls until the core is not busy, and gives its status."""
    bench = pins.bench
    deadline = bench.cycle + bench.patience + SLOWEST_WORD_CYCLES * bench.variant.traits.queue_words
    while (status := (yield from lite.read(pins, register_map.STATUS))) & register_map.STATUS_BUSY:
        if bench.cycle < deadline:
            bench.transferred()
    return status


def read_digest(pins: Pins) -> Agent:
    digest = b""
    for offset in register_map.digest_offsets(pins.bench.variant.traits.digest_bits):
        digest += (yield from lite.read(pins, offset)).to_bytes(4, "little")
    return digest


def await_digest(pins: Pins) -> Agent:
    if (yield from settled_status(pins)) != register_map.STATUS_DONE:
        raise Mismatch("a whole message got no digest, or the error bit")
    return (yield from read_digest(pins))
