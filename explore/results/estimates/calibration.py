"""Predicts several cores from the measured designs of the same core. See docs/estimates.md."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

#: Written by `benchmarks/calibrate.py`.
SAMPLES = Path(__file__).with_name("calibration.json")
#: An interval reaches this many standard deviations to each side.
DEVIATIONS = 2
#: How far one core's drift is taken to stray from that of all, as a share of it.
DRIFT_SPREAD = 0.5
#: The least spreads, so that a few lucky routes do not give an interval too narrow. The
#: clock's is that between seeds of one netlist.
LEAST_AREA_SPREAD, LEAST_CLOCK_SPREAD = 0.005, 0.033
#: Where no carry chain sets the clock, ABC may spend a fifth more on one netlist than on the next.
UNSAMPLED_AREA_SPREAD = 0.11

#: A routed row, or as much of one as has `arch`, `cores`, `luts`, `ffs` and `fmax_mhz`.
Figures = Mapping[str, Any]


class Sample(NamedTuple):
    several: Figures
    single: Figures


class Calibration(NamedTuple):
    #: What each further core adds to the clock period.
    drift_ns: float
    #: Relative standard deviations: of one route's period, and of LUTs or FFs per core.
    clock_spread: float
    area_spread: float
    #: For each architecture, or reference core, that has samples.
    architectures: Mapping[str, "Calibration"] = {}

    @classmethod
    def fit(cls, samples: Sequence[Sample]) -> "Calibration":
        steps = [_step(sample) for sample in samples]
        drift = max(0, sum(n * ns for n, ns, _ in steps) / sum(n * n for n, _, _ in steps))
        misses = [(ns - drift * n) / period for n, ns, period in steps]
        # A sample's clock has the noise of two routes.
        spread = max(LEAST_CLOCK_SPREAD, math.hypot(*misses) / math.sqrt(2 * len(misses) - 2))
        overall = cls(drift, spread, UNSAMPLED_AREA_SPREAD)
        own = {
            kind: overall._narrowed([s for s in samples if _kind(s.single) == kind])
            for kind in {_kind(sample.single) for sample in samples}
        }
        return overall._replace(architectures=own)

    def of(self, core: Figures) -> "Calibration":
        return self.architectures.get(_kind(core), self)

    @property
    def area_margin(self) -> float:
        """The factor from an estimate of area to either end of its interval."""
        return math.exp(DEVIATIONS * self.area_spread)

    def _narrowed(self, samples: Sequence[Sample]) -> "Calibration":
        """The drift moves towards that of the samples, by as much as they weigh."""
        prior = (DRIFT_SPREAD * self.drift_ns) ** 2
        weight, total = 1.0, self.drift_ns
        for n, ns, period in map(_step, samples):
            share = prior / (2 * (self.clock_spread * period) ** 2)
            weight, total = weight + share * n * n, total + share * n * ns
        area = math.hypot(*map(_area_error, samples)) / math.sqrt(len(samples))
        return Calibration(max(0, total / weight), self.clock_spread, max(LEAST_AREA_SPREAD, area))


class Clock:
    """A straight line of period against cores through a core's routed rows.

    It is a Bayesian regression, with the calibration's drift as the prior of the slope.
    """

    def __init__(self, routed: Sequence[Figures], calibration: Calibration) -> None:
        points = [(row["cores"], _ns(row), row.get("seeds") or 1) for row in routed]
        routes = sum(seeds for _, _, seeds in points)
        self._cores = sum(cores * seeds for cores, _, seeds in points) / routes
        self._ns = sum(ns * seeds for _, ns, seeds in points) / routes
        noise = (calibration.clock_spread * self._ns) ** 2
        prior = (DRIFT_SPREAD * calibration.drift_ns) ** 2
        across = along = 0.0
        for cores, ns, seeds in points:
            across += seeds * (cores - self._cores) ** 2
            along += seeds * (cores - self._cores) * (ns - self._ns)
        self._slope = (calibration.drift_ns * noise + along * prior) / (noise + across * prior)
        self._slope_variance = noise * prior / (noise + across * prior)
        self._variance = noise * (1 + 1 / routes)

    def at(self, cores: int) -> tuple[float, float, float]:
        """The likeliest, least and most MHz of one route."""
        away = cores - self._cores
        ns = self._ns + self._slope * away
        margin = 1 + DEVIATIONS * (self._variance + self._slope_variance * away * away) ** 0.5 / ns
        mhz = 1000 / ns
        return mhz, mhz / margin, mhz * margin


@cache
def shipped_samples() -> dict[tuple[str, str], dict[tuple[str, str], Sample]]:
    """By device family and flow, and then by variant and target."""
    record = json.loads(SAMPLES.read_bytes())
    samples = {
        (sample["variant"], sample["target"]): Sample(sample["several"], sample["single"])
        for sample in record["samples"]
    }
    return {(record["family"], record["flow"]): samples}


def _kind(core: Figures) -> str:
    return str(core["arch"] or core["algo"])


def _ns(figures: Figures) -> float:
    return float(1000 / figures["fmax_mhz"])


def _area_error(sample: Sample) -> float:
    several, single = sample
    return max(abs(math.log(several[n] / several["cores"] / single[n])) for n in ("luts", "ffs"))


def _step(sample: Sample) -> tuple[int, float, float]:
    """The cores and the nanoseconds that were added to the single core, and the period."""
    several, single = sample
    return several["cores"] - 1, _ns(several) - _ns(single), _ns(several)
