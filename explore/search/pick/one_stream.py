"""A forecast's figures for one stream over several cores, from those of one ordinary core."""

from math import ceil
from typing import Any

from amaranth_src import Variant
from amaranth_src.wide.sizes import CYCLES_PER_DIGEST

#: What the queues add to each core on ECP5: a constant, and so much for each bit of the input.
QUEUE_AREA = {"luts": (450, 1), "ffs": (0, 3)}
#: The cycles that a message spends in the dispatcher, the queues and the collector.
ADDED_LATENCY = 30


def dealt_area(figures: dict[str, Any], variant: Variant) -> dict[str, Any]:
    return {
        name: variant.cores * (figures[name] + constant + per_bit * variant.width)
        for name, (constant, per_bit) in QUEUE_AREA.items()
    }


def dealt_counts(counts: dict[str, Any], variant: Variant) -> dict[str, Any]:
    """The cores share the work, as far as the input and the output let them."""
    cores, beat = variant.cores, variant.beat_bytes

    def shared(point: dict[str, Any]) -> dict[str, Any]:
        cycles = max(point["cycles"] / cores, ceil(point["bytes"] / beat), CYCLES_PER_DIGEST)
        return point | {"cycles": cycles, "latency": point["latency"] + ADDED_LATENCY}

    dealt: dict[str, Any] = counts | {"line_rates": []}
    for name in ("cycles_per_byte", "cycles_per_byte_mixed"):
        if counts.get(name):
            dealt[name] = max(counts[name] / cores, 1 / beat)
    if "lengths" in counts:
        dealt["lengths"] = list(map(shared, counts["lengths"]))
    return dealt
