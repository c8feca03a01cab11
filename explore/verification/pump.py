"""Drives one core as fast as its beats are due, skipping the cycles without a transfer."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from amaranth_src.ports import has_key_registers, has_streams

from . import lite, processor
from .beats import Beat, Message
from .bench import Agent, Bench, Mismatch, Pins


class Result(NamedTuple):
    message: Message
    #: With `--tag`, the frame that left.
    digest: bytes
    #: The cycles in which the first beat was accepted and the digest left.
    started: int
    finished: int


def start(bench: Bench, key: bytes) -> None:
    """Reset, and give the first core its key by whichever way it takes one."""
    bench.reset()
    pins = bench.cores[0]
    pins["key"] = pins["s_axis_tuser"] = int.from_bytes(key, "little")

    def write_key() -> Agent:
        yield from lite.send_key(pins, key)
        yield from lite.write_response(pins)

    if has_key_registers(bench.variant):
        bench.run([write_key()])


def pump(bench: Bench, beats: Iterable[Beat]) -> Iterator[Result]:
    """Send the beats to the first core, and give each digest as it leaves."""
    return (_stream if has_streams(bench.variant) else _write)(bench, beats)


def _write(bench: Bench, beats: Iterable[Beat]) -> Iterator[Result]:
    """As a processor would that wastes no cycle of the bus, and reads each digest in its turn."""
    pins, started = bench.cores[0], 0
    for beat in beats:
        if beat.first:
            started = bench.cycle
        bench.complete(processor.write_beat(pins, beat))
        if beat.last:
            digest = bench.complete(processor.await_digest(pins))
            yield Result(beat.message, digest, started, bench.cycle)


def _stream(bench: Bench, beats: Iterable[Beat]) -> Iterator[Result]:
    pins = bench.cores[0]
    ready, valid = pins.bit("s_axis_tready"), pins.bit("m_axis_tvalid")
    output = b""
    open_messages: list[tuple[Message, int]] = []
    pins["m_axis_tready"] = 1
    remaining = iter(beats)
    beat = next(remaining, None)
    while beat or open_messages:
        early = beat.due - bench.cycle - 1 if beat else 0
        if beat and early <= 0:
            beat.drive(pins)
            bench.tick(valid | ready, bench.patience + 1)
        else:
            pins["s_axis_tvalid"] = 0
            bench.tick(valid, min(early, bench.patience) if beat else bench.patience + 1)
        bench.transferred()
        if beat and early <= 0 and bench.outputs & ready:
            if beat.first:
                open_messages.append((beat.message, bench.cycle))
            beat = next(remaining, None)
        if bench.outputs & valid:
            output += _offered_bytes(pins)
        if bench.outputs & valid and pins["m_axis_tlast"]:
            entry = next((e for e in open_messages if e[0].id == pins["m_axis_tid"]), None)
            if entry is None or pins["error"]:
                raise Mismatch("a digest came that no message asked for, or with the error bit")
            open_messages.remove(entry)
            yield Result(entry[0], output, entry[1], bench.cycle)
            output = b""


def _offered_bytes(pins: Pins) -> bytes:
    _, mask = pins.fields["m_axis_tdata"]
    content = pins["m_axis_tdata"].to_bytes(mask.bit_length() // 8, "little")
    return content[: pins["m_axis_tkeep"].bit_count()] if "m_axis_tkeep" in pins.fields else content
