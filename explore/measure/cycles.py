"""Cycles at any message length, from the lengths that were simulated."""

from bisect import bisect_left
from typing import Any, NamedTuple

from ..traffic import Traffic

DEFAULT_MESSAGE_BYTES = 64


class Cost(NamedTuple):
    """Cycles from one digest to the next with the core busy, and from first beat to digest."""

    cycles: float
    latency: float
    simulated: bool


def needs_simulation(counts: dict[str, Any], message_bytes: int) -> bool:
    """Whether `cost_at` could be over 1% off until this very length is among the counts."""
    irregular = any(low <= message_bytes <= high for low, high in counts.get("irregular_bytes", ()))
    return irregular and all(point["bytes"] != message_bytes for point in counts["lengths"])


def line_rate_on(counts: dict[str, Any], traffic: Traffic) -> dict[str, Any] | None:
    """The entry of the counts' `line_rates` for that traffic, if it was simulated."""
    return next((e for e in counts.get("line_rates", ()) if e["traffic"] == traffic.name), None)


def cost_at(counts: dict[str, Any], message_bytes: int) -> Cost | None:
    """Linear in blocks between and beyond simulated lengths; `None` if the core takes no such."""
    points = counts["lengths"]
    index = bisect_left(points, message_bytes, key=lambda point: point["bytes"])
    if index < len(points) and points[index]["bytes"] == message_bytes:
        return Cost(points[index]["cycles"], points[index]["latency"], simulated=True)
    if "length_range" in counts:
        shortest, longest = counts["length_range"]
        if not shortest <= message_bytes <= longest:
            return None
        if len(points) == 1:  # verification has shown that every length takes the same
            return Cost(points[0]["cycles"], points[0]["latency"], simulated=True)
    if len(points) == 1:
        return None

    def padded(length: int) -> int:
        least: int = length + counts["least_padding"]
        return least + -least % int(counts["block_bytes"])

    below = points[index - 1]
    extra = padded(message_bytes) - padded(below["bytes"])
    if index == len(points):
        slopes = [counts["cycles_per_byte_beyond"], counts["cycles_per_byte_single"]]
    else:
        above = points[index]
        span = max(padded(above["bytes"]) - padded(below["bytes"]), 1)
        slopes = [(above[name] - below[name]) / span for name in ("cycles", "latency")]
    return Cost(
        below["cycles"] + extra * slopes[0], below["latency"] + extra * slopes[1], simulated=False
    )
