"""Throughput and latency, from a core's cycle counts and a design's clock."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from amaranth_src.axes import stream_count
from db import FIELDS, Row
from db.fields import Scaling, fields_that_scale

from ..measure.cycles import DEFAULT_MESSAGE_BYTES, cost_at, line_rate_on, needs_simulation
from ..traffic import ETHERNET, Traffic

GBPS_PER_BYTE_AND_MHZ = 8 / 1000
#: The figures that follow the clock.
TIMED = fields_that_scale(Scaling.CLOCK, Scaling.DELAY, Scaling.TOTAL_RATE, Scaling.EFFICIENCY)


def add_rates(
    row: Row, counts: dict[str, Any], message_bytes: int | None, traffic: Traffic = ETHERNET
) -> None:
    """`counts` needs only `cycles_per_byte`.

    `gbps` is the rate at `message_bytes`, or on the sample that `traffic` has, or else the best.
    """
    longest = row.axes["length"]
    length = (longest or DEFAULT_MESSAGE_BYTES) if message_bytes is None else message_bytes
    row.cycles_per_byte, row.message_bytes = counts["cycles_per_byte"], length
    cost = None
    # A stale design can no longer be simulated, so its row keeps the interpolated figure.
    if "lengths" in counts and (row.stale or not needs_simulation(counts, length)):
        cost = cost_at(counts, length)
    row.cycles_per_message = cost.cycles if cost else None
    if not (mhz := row.fmax_mhz):
        return
    streams = stream_count(row.axes)
    row.gbps_single = _gbps(mhz, counts.get("cycles_per_byte_single"))
    row.gbps_mixed = _gbps(streams * mhz, counts.get("cycles_per_byte_mixed"))
    held = line_rate_on(counts, traffic) or {}
    row.line_gbps = link_gbps(held["pace"], mhz) if held else None
    if message_bytes is None:
        row.gbps = _gbps(streams * mhz, (held if traffic.sample else counts).get("cycles_per_byte"))
    if cost:
        row.mpps = streams * mhz / cost.cycles
        row.latency_ns = 1000 * cost.latency / mhz
        row.traffic_basis = "simulated" if cost.simulated else "interpolated"
        if message_bytes is not None:
            row.gbps = GBPS_PER_BYTE_AND_MHZ * length * row.mpps
    if row.gbps is None:
        return
    if row.fmax_low and row.fmax_high:
        row.gbps_low, row.gbps_high = row.gbps * row.fmax_low / mhz, row.gbps * row.fmax_high / mhz
    row.mbps_per_lut = 1000 * row.gbps / row.luts if row.luts else None
    row.mbps_per_kge = 1e6 * row.gbps / row.ge if row.ge else None


def at_clock(row: Row, mhz: float | None) -> Row:
    """The row with its rates at the user's clock, whether or not the design reaches that."""
    if mhz is None or row.fmax_mhz is None:
        return row
    speed, row = mhz / row.fmax_mhz, replace(row, clock_mhz=mhz, gbps_low=None, gbps_high=None)
    for name in TIMED:
        if name != "fmax_mhz" and (value := row[name]) is not None:
            scaled = value / speed if FIELDS[name].scaling is Scaling.DELAY else value * speed
            setattr(row, name, rounded(scaled))
    return row


def link_gbps(pace: float, mhz: float) -> float:
    """The rate of a link on which `pace` bytes pass in each cycle."""
    return GBPS_PER_BYTE_AND_MHZ * pace * mhz


def several_streams(rows: Iterable[Row]) -> str | None:
    """What to tell a reader of the rows, if the rates of any are sums over several streams."""
    if all(stream_count(row.axes) == 1 for row in rows):
        return None
    return (
        "Rates of several cores are sums over as many separate streams;"
        " --streams one has the designs that give theirs to a single stream."
    )


def rounded(figure: float) -> float:
    """A core that has exactly a link's rate must not miss it by a rounding error."""
    return float(f"{figure:.12g}")


def _gbps(mhz: float, cycles_per_byte: float | None) -> float | None:
    return GBPS_PER_BYTE_AND_MHZ / cycles_per_byte * mhz if cycles_per_byte else None
