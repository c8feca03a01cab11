"""Throughput and latency, from a core's cycle counts and a design's clock."""

from typing import Any

from .cycles import DEFAULT_MESSAGE_BYTES, cost_at
from .run_figures import Row

GBPS_PER_BYTE_AND_MHZ = 8 / 1000


class Rates:
    """What one core does for each MHz. Only `cycles_per_byte` must be among the `counts`."""

    def __init__(self, counts: dict[str, Any], fixed_bytes: int | None, asked: int | None) -> None:
        length = (fixed_bytes or DEFAULT_MESSAGE_BYTES) if asked is None else asked
        self._cost = cost = cost_at(counts, length) if "lengths" in counts else None
        self._single = _per_mhz(counts.get("cycles_per_byte_single"))
        self._mixed = _per_mhz(counts.get("cycles_per_byte_mixed"))
        self._total = _per_mhz(counts["cycles_per_byte"])
        if asked is not None:
            self._total = cost and GBPS_PER_BYTE_AND_MHZ * length / cost.cycles
        #: The fields that no clock changes.
        self.fixed: Row = {"cycles_per_byte": counts["cycles_per_byte"], "message_bytes": length}

    def fill_in(self, row: Row) -> None:
        if not (mhz := row["fmax_mhz"]):
            return
        cores = row["cores"]
        if self._single:
            row["gbps_single"] = self._single * mhz
        if self._mixed:
            row["gbps_mixed"] = self._mixed * cores * mhz
        if cost := self._cost:
            row["mpps"] = cores * mhz / cost.cycles
            row["latency_ns"] = 1000 * cost.latency / mhz
            row["traffic_basis"] = "simulated" if cost.simulated else "interpolated"
        if self._total is None:
            return
        per_mhz = self._total * cores
        row["gbps"] = gbps = per_mhz * mhz
        if row["fmax_low"]:
            row["gbps_low"] = per_mhz * row["fmax_low"]
            row["gbps_high"] = per_mhz * row["fmax_high"]
        if row["luts"]:
            row["mbps_per_lut"] = 1000 * gbps / row["luts"]
        elif row["ge"]:
            row["mbps_per_kge"] = 1e6 * gbps / row["ge"]


def _per_mhz(cycles_per_byte: float | None) -> float | None:
    return GBPS_PER_BYTE_AND_MHZ / cycles_per_byte if cycles_per_byte else None
