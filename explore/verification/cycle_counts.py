"""Counts cycles in simulation: against message length, and on mixed packet sizes."""

from collections.abc import Sequence
from random import Random
from typing import Any

from .beats import Message, schedule
from .bench import Bench, Mismatch
from .pump import Result, pump, start

LADDER = (0, 8, 16, 32, 64, 128, 256, 512, 1024, 1500)
#: The two lengths whose difference gives the cost of one more byte.
SLOPE = (256, 1024)
#: The simple IMIX, as IP packet sizes.
IMIX = (40,) * 7 + (576,) * 4 + (1500,)


def count_cycles(bench: Bench) -> dict[str, Any]:
    """Cycles per byte at best, alone and on IMIX; and `lengths`, with what extends that curve."""
    variant, traits = bench.variant, bench.variant.traits
    if traits.fixed_bytes:
        point = count_at_length(bench, traits.fixed_bytes)
        return {
            "cycles_per_byte": point["cycles"] / traits.fixed_bytes,
            "cycles_per_byte_single": point["latency"] / traits.fixed_bytes,
            "cycles_per_byte_mixed": None,
            "lengths": [point],
        }

    # A buffer holds fewer and fewer long messages, until one runs alone.
    longer = [size for size in (2**n for n in range(11, 20)) if size <= 2 * traits.buffer_bytes]
    points = {length: count_at_length(bench, length) for length in (*LADDER, *longer)}
    short, long = (points[length] for length in SLOPE)
    growth = len(variant.model.pad(bytes(SLOPE[1]))) - len(variant.model.pad(bytes(SLOPE[0])))
    single = (long["latency"] - short["latency"]) / growth
    if traits.buffer_bytes:
        best = min(point["cycles"] / length for length, point in points.items() if length)
    else:
        best = (long["cycles"] - short["cycles"]) / growth
    block = traits.block_bytes
    return {
        "cycles_per_byte": best,
        "cycles_per_byte_single": single,
        "cycles_per_byte_beyond": single if traits.buffer_bytes else best,
        "block_bytes": block,
        "least_padding": min(len(variant.model.pad(bytes(n))) - n for n in range(1, block + 1)),
        "cycles_per_byte_mixed": None if traits.source_interleaves else _on_imix(bench),
        "lengths": list(points.values()),
    }


def count_at_length(bench: Bench, length: int) -> dict[str, float]:
    """The cycles from one digest to the next in steady state, and the latency of one alone."""
    traits = bench.variant.traits
    batch = traits.lanes
    if traits.buffer_bytes:
        batch = min(batch, traits.buffer_bytes // (length + 1) + 1)
    # Short messages need many batches before the core's queues stop hiding its rate.
    settles_slowly = traits.lanes > 1 or bench.variant.final == "pipelined"
    batches = max(2, 2048 // (batch * (length + 8))) if settles_slowly else 2
    results = _run(bench, [length] * batch * (batches + 1))
    steady = results[batch * ((batches + 1) // 2) - 1 :]
    # The first packet never waits for later ones, but a lane shares the input with the others.
    first = _run(bench, [length])[0] if traits.source_interleaves else results[0]
    return {
        "bytes": length,
        "cycles": (steady[-1].finished - steady[0].finished) / (len(steady) - 1),
        "latency": first.finished - first.started,
    }


def _on_imix(bench: Bench) -> float:
    lengths = list(IMIX * (20 if bench.variant.traits.buffer_bytes else 1))
    Random(1).shuffle(lengths)
    # The same packets go before and are not counted, so that the core is full at both ends.
    lead = lengths[-min(len(lengths) // 12 * 3, 60) :]
    results = _run(bench, lead + lengths)
    return (results[-1].finished - results[len(lead) - 1].finished) / sum(lengths)


def _run(bench: Bench, lengths: Sequence[int]) -> list[Result]:
    variant, random = bench.variant, Random(len(lengths))
    key = random.randbytes(variant.traits.key_bits // 8)
    ids = min(variant.traits.lanes, 2**variant.traits.id_bits)
    messages = [Message(random.randbytes(n), id=index % ids) for index, n in enumerate(lengths)]
    start(bench, key)
    results = list(pump(bench, schedule(variant, messages)))
    for result in results:
        if result.digest != variant.compute(key, result.message.content):
            size = len(result.message.content)
            raise Mismatch(f"wrong digest for a message of {size} bytes (while counting cycles)")
    return results
