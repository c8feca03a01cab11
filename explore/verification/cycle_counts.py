"""The cycles that a core sustains: against message length, and on mixed packet sizes."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, cycle, islice, pairwise
from operator import attrgetter
from random import Random
from statistics import linear_regression
from typing import Any

from amaranth_src import Variant
from amaranth_src.algorithm import Traits
from amaranth_src.axes import TAG_MODES
from amaranth_src.tags.model import outcome

from .beats import Beat, Message, schedule
from .bench import Bench, Mismatch
from .frames import with_right_tags
from .pump import Result, pump, start

LADDER = (0, 8, 16, 32, 64, 128, 256, 512, 1024, 1500)
#: The two lengths whose difference gives the cost of one more byte.
SLOPE = (256, 1024)
#: The simple IMIX, as IP packet sizes.
IMIX = (40,) * 7 + (576,) * 4 + (1500,)
#: Where packets overlap, their order matters. So many sets for each lane bring that to about 0.3%.
IMIX_SETS_PER_LANE = 40
#: More messages than a core has numbers for, or places in its queue beyond those in flight.
QUEUED_MESSAGES = 256
#: Messages that overflow a buffer can take hundreds to repeat a pattern. This many are averaged.
MOST_MESSAGES = 120
#: The shares within which two gaps are the same, and a point is on a line.
SAME_GAP, ON_LINE = 0.002, 0.005
#: Cycles for a core to clear its memories after a reset, which are no part of a latency.
START_UP = 100

Point = dict[str, float]


def count_cycles(bench: Bench) -> dict[str, Any]:
    """Cycles per byte at best, alone and on IMIX; and `lengths`, with what extends that curve."""
    variant, traits = bench.variant, bench.variant.traits
    if traits.beat_is_message:
        return _count_single_beats(bench)
    if traits.frame_lengths:
        return _count_frames(bench)

    points = {length: count_at_length(bench, length) for length in _ladder(variant)}
    short, long = (points[length] for length in SLOPE)
    growth = _padded(variant, SLOPE[1]) - _padded(variant, SLOPE[0])
    slopes = {name: (long[name] - short[name]) / growth for name in ("cycles", "latency")}
    best = beyond = slopes["cycles"]
    if variant.held_bytes:
        best = min(point["cycles"] / length for length, point in points.items() if length)
        beyond = slopes["latency"]
    block = traits.block_bytes
    return {
        "cycles_per_byte": best,
        "cycles_per_byte_single": slopes["latency"],
        "cycles_per_byte_beyond": beyond,
        "block_bytes": block,
        "least_padding": min(_padded(variant, n) - n for n in range(1, block + 1)),
        "cycles_per_byte_mixed": None if traits.source_interleaves else _on_imix(bench),
        "lengths": list(points.values()),
        "irregular_bytes": list(_irregular(bench, points, slopes)),
    }


def _count_single_beats(bench: Bench) -> dict[str, Any]:
    """The counts of a core that takes a message in each beat. No length may change them."""
    lengths = bench.variant.traits.lengths
    point = count_at_length(bench, lengths[-1])
    counts = {
        "cycles_per_byte": point["cycles"] / lengths[-1],
        "cycles_per_byte_single": point["latency"] / lengths[-1],
        "cycles_per_byte_mixed": None,
        "lengths": [point],
    }
    if len(lengths) == 1:
        return counts
    random = Random(1)
    messages = [Message(random.randbytes(n)) for n in random.sample(lengths, len(lengths))]
    results = list(checked_results(bench, schedule(bench.variant, messages)))
    for index, result in enumerate(results):
        if result.finished != results[0].started + index * point["cycles"] + point["latency"]:
            size = len(result.message.content)
            raise Mismatch(f"a message of {size} bytes does not keep the fixed latency")
    return counts | {"length_range": [lengths[0], lengths[-1]]}


def _count_frames(bench: Bench) -> dict[str, Any]:
    """The counts of a core that passes frames on. Other lengths are simulated when asked for."""
    lengths = bench.variant.traits.lengths
    ladder = sorted({lengths[0], *(n for n in LADDER if n in lengths), lengths[-1]})
    points = [count_at_length(bench, length) for length in ladder]
    return {
        "cycles_per_byte": min(point["cycles"] / point["bytes"] for point in points),
        "cycles_per_byte_single": points[-1]["latency"] / lengths[-1],
        "cycles_per_byte_mixed": _on_imix(bench) if max(IMIX) in lengths else None,
        "block_bytes": bench.variant.traits.block_bytes,
        "least_padding": 1,
        "lengths": points,
        "length_range": [lengths[0], lengths[-1]],
        "irregular_bytes": [[lengths[0], lengths[-1]]],
    }


def count_at_length(bench: Bench, length: int) -> Point:
    """The cycles from one digest to the next in steady state, and the latency of one alone."""
    variant, traits = bench.variant, bench.variant.traits
    random = Random(length)
    lanes = traits.lanes if traits.source_interleaves else 1
    messages = [Message(random.randbytes(length), id=lane) for lane in range(lanes)]
    stream = checked_results(bench, cycle(schedule(variant, messages)))
    if count := _messages_to_even_out(variant, length):
        results = list(islice(stream, count))
        cycles = _in_whole_cycles(_settled_gap(results), variant.cores)
    else:
        results = [next(stream)]
        while not (sustained := sustained_cycles(results, _messages_to_fill(traits, length))):
            results.append(next(stream))
        cycles = sustained
    # The first packet never waits for later ones, but a lane shares the input with the others.
    first = (
        next(checked_results(bench, schedule(variant, messages[:1]))) if lanes > 1 else results[0]
    )
    return {"bytes": length, "cycles": cycles, "latency": first.finished - first.started}


def sustained_cycles(results: Sequence[Result], least: int) -> float | None:
    """The mean gap between digests, or `None` while it could still change.

    The last gaps must repeat a pattern at least twice, over `least` messages or more, and over
    the last message's whole stay in the core.
    """
    in_flight = len(results) - bisect(results, results[-1].started, key=attrgetter("finished"))
    least = max(least, in_flight, 2)
    if len(results) <= least:
        return None
    times = [result.finished for result in results]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    for period in range(1, len(gaps) // 2 + 1):
        window = gaps[-max(least, 2 * period) :]
        if all(abs(a - b) <= SAME_GAP * a for a, b in zip(window, window[period:], strict=False)):
            whole = len(window) // period * period
            return sum(window[-whole:]) / whole
    if len(times) < max(MOST_MESSAGES, 4 * least):
        return None
    return _settled_gap(results)


def _settled_gap(results: Sequence[Result]) -> float:
    settled = [result.finished for result in results[len(results) // 4 :]]
    return linear_regression(range(len(settled)), settled).slope


def _in_whole_cycles(gap: float, cores: int) -> float:
    """A mean gap without its noise, if that is all that keeps each core from whole cycles."""
    whole = round(gap * cores) / cores
    return whole if abs(gap - whole) <= SAME_GAP * whole else gap


def _messages_to_even_out(variant: Variant, length: int) -> int:
    """How many to average where a dispatcher deals them, as its pattern is too long to wait for.

    They go twice round the buffers or the queues. A longer message than those hold needs none.
    """
    if not variant.queues or length > variant.held_bytes:
        return 0
    cores: int = variant.cores
    to_fill = min(cores * variant.held_bytes // max(length, 1), 1 << variant.queues.order_bits)
    return max(2 * to_fill, 4 * cores)


def _messages_to_fill(traits: Traits, length: int) -> int:
    """Enough messages to go twice round the buffer, which wraps its pointers, and round a queue."""
    words = max(
        2 * traits.buffer_bytes // traits.word_bytes, QUEUED_MESSAGES * traits.queues_digests
    )
    return -(-words // max(1, -(-length // traits.word_bytes)))


def _ladder(variant: Variant) -> list[int]:
    """The lengths to simulate. A buffer adds those at which the curve bends."""
    traits = variant.traits
    every_lane_busy = traits.buffer_bytes // traits.lanes
    # From here on a message overlaps the next by just the buffer, and the line is straight again.
    alone = (2 + traits.word_bytes // variant.beat_bytes) * variant.held_bytes
    return sorted({*LADDER, every_lane_busy, traits.buffer_bytes, alone})


def _irregular(bench: Bench, points: dict[int, Point], slopes: Point) -> Iterator[list[int]]:
    """The ranges of lengths in which a line between two points can be more than 1% off."""
    variant, traits = bench.variant, bench.variant.traits
    # The line goes by whole words. A core may take a cycle or two more for a partial last word,
    # or for its second half, which is under 1% only beyond this many words.
    if traits.pads and (
        variant.beat_bytes != traits.word_bytes
        or count_at_length(bench, 65) != points[64] | {"bytes": 65}
    ):
        yield [0, 128 * max(traits.word_bytes, variant.beat_bytes)]
    for (low, below), (high, above) in pairwise(points.items()):
        growth = _padded(variant, high) - _padded(variant, low)
        bends = any(
            abs(above[name] - below[name] - slope * growth) > ON_LINE * below[name]
            for name, slope in slopes.items()
        )
        if bends and growth > traits.block_bytes:
            yield [low, high]


def _on_imix(bench: Bench) -> float:
    variant, random = bench.variant, Random(1)
    cores = variant.single_core.cores
    sets = IMIX_SETS_PER_LANE * variant.traits.lanes * cores if variant.held_bytes else 1
    messages = [Message(random.randbytes(length)) for length in IMIX] * sets
    random.shuffle(messages)
    # The same packets go before and are not counted, so that the core is as full at both ends.
    lead = messages[-min(3 * sets, 100 * cores) :]
    results = list(checked_results(bench, schedule(variant, chain(lead, messages))))
    return (results[-1].finished - results[len(lead) - 1].finished) / (sets * sum(IMIX))


def _padded(variant: Variant, length: int) -> int:
    return len(variant.model.pad(bytes(length)))


def right_output(variant: Variant, key: bytes, content: bytes) -> bytes | None:
    if variant.tag in TAG_MODES:
        return outcome(variant, key, content).content
    return variant.compute(key, content)


def checked_results(bench: Bench, beats: Iterable[Beat]) -> Iterator[Result]:
    """The results of the beats after a reset, each checked against the model."""
    key = Random(0).randbytes(bench.variant.traits.key_bits // 8)
    expected = cache(partial(right_output, bench.variant, key))
    start(bench, key)
    bench.tick(limit=START_UP + bench.variant.traits.open_messages)
    for result in pump(bench, with_right_tags(bench.variant, key, beats)):
        if result.digest != expected(result.message.content):
            size = len(result.message.content)
            raise Mismatch(f"wrong digest for a message of {size} bytes (while counting cycles)")
        yield result
