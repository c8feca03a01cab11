"""How the clock and the area drift as cores are added, fitted to routed designs."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from db import Row

#: Written by `benchmarks/calibrate.py`.
SAMPLES = Path(__file__).with_name("calibration.json")
#: With fewer routed multi-core designs than this, a device family is not calibrated.
LEAST_SAMPLES = 4
#: An interval reaches this many standard deviations to each side.
DEVIATIONS = 2
#: The standard deviation of one core's drift round the common drift, as a share of the latter.
DRIFT_SPREAD = 0.5
#: The least spreads, so that a few lucky routes do not give an interval too narrow. The
#: clock's is that between seeds of one netlist.
LEAST_AREA_SPREAD, LEAST_CLOCK_SPREAD = 0.005, 0.033
#: Where no carry chain sets the clock, ABC may spend a fifth more on one netlist than on the next.
UNSAMPLED_AREA_SPREAD = 0.11


class Routed(NamedTuple):
    """The figures of a routed row that the fit uses."""

    #: The architecture, or the algorithm of a core that has no choice of one.
    arch: str
    cores: int
    luts: int
    ffs: int
    fmax_mhz: float
    seeds: int = 1

    @classmethod
    def of(cls, row: Row) -> "Routed":
        figures = {name: row[name] for name in ("cores", "luts", "ffs", "fmax_mhz")}
        return cls(cls.kind_of(row), **figures, seeds=row.seeds or 1)

    @staticmethod
    def kind_of(row: Row) -> str:
        return str(row["arch"] or row["algo"])

    @property
    def period_ns(self) -> float:
        return 1000 / self.fmax_mhz


class Sample(NamedTuple):
    """One design, routed with several cores and with one."""

    several: Routed
    single: Routed

    @classmethod
    def of(cls, several: Row, single: Row) -> "Sample":
        return cls(Routed.of(several), Routed.of(single))

    @property
    def added_cores(self) -> int:
        return self.several.cores - 1

    @property
    def added_ns(self) -> float:
        return self.several.period_ns - self.single.period_ns

    @property
    def area_error(self) -> float:
        """How far its LUTs or its FFs are from a plain multiple, as a logarithm."""
        several, single = self
        ratios = several.luts / single.luts, several.ffs / single.ffs
        return max(abs(math.log(ratio / several.cores)) for ratio in ratios)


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
        slope = sum(s.added_cores * s.added_ns for s in samples) / sum(
            s.added_cores**2 for s in samples
        )
        drift = max(0, slope)
        misses = [(s.added_ns - drift * s.added_cores) / s.several.period_ns for s in samples]
        # A sample's clock has the noise of two routes.
        spread = max(LEAST_CLOCK_SPREAD, math.hypot(*misses) / math.sqrt(2 * len(misses) - 2))
        overall = cls(drift, spread, UNSAMPLED_AREA_SPREAD)
        architectures = {
            arch: overall._narrowed([s for s in samples if s.single.arch == arch])
            for arch in {sample.single.arch for sample in samples}
        }
        return overall._replace(architectures=architectures)

    def of(self, arch: str) -> "Calibration":
        return self.architectures.get(arch, self)

    @property
    def area_margin(self) -> float:
        """The factor from an estimate of area to either end of its interval."""
        return math.exp(DEVIATIONS * self.area_spread)

    def _narrowed(self, samples: Sequence[Sample]) -> "Calibration":
        """Moves the drift towards that of the samples, by as much as they weigh."""
        prior = (DRIFT_SPREAD * self.drift_ns) ** 2
        weight, total = 1.0, self.drift_ns
        for sample in samples:
            share = prior / (2 * (self.clock_spread * sample.several.period_ns) ** 2)
            weight += share * sample.added_cores**2
            total += share * sample.added_cores * sample.added_ns
        area = math.hypot(*(sample.area_error for sample in samples)) / math.sqrt(len(samples))
        return Calibration(max(0, total / weight), self.clock_spread, max(LEAST_AREA_SPREAD, area))


class Clock:
    """A straight line of period against cores through a core's routed rows.

    It is a Bayesian regression, with the calibration's drift as the prior of the slope.
    """

    def __init__(self, routed: Sequence[Routed], calibration: Calibration) -> None:
        routes = sum(row.seeds for row in routed)
        self._cores = sum(row.cores * row.seeds for row in routed) / routes
        self._ns = sum(row.period_ns * row.seeds for row in routed) / routes
        noise = (calibration.clock_spread * self._ns) ** 2
        prior = (DRIFT_SPREAD * calibration.drift_ns) ** 2
        squares = products = 0.0
        for row in routed:
            squares += row.seeds * (row.cores - self._cores) ** 2
            products += row.seeds * (row.cores - self._cores) * (row.period_ns - self._ns)
        self._slope = (calibration.drift_ns * noise + products * prior) / (noise + squares * prior)
        self._slope_variance = noise * prior / (noise + squares * prior)
        self._variance = noise * (1 + 1 / routes)

    def at(self, cores: int) -> tuple[float, float]:
        """The likeliest MHz of one route, and the factor from it to either end of the interval."""
        away = cores - self._cores
        ns = self._ns + self._slope * away
        return 1000 / ns, 1 + DEVIATIONS * math.sqrt(
            self._variance + self._slope_variance * away**2
        ) / ns


@cache
def shipped_samples() -> dict[tuple[str, str], dict[tuple[str, str], Sample]]:
    """By device family and flow, and then by variant and target."""
    record = json.loads(SAMPLES.read_bytes())
    samples = {
        (each["variant"], each["target"]): Sample(
            Routed(**each["several"]), Routed(**each["single"])
        )
        for each in record["samples"]
    }
    return {(record["family"], record["flow"]): samples}
