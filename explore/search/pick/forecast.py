"""Forecasts of what a design would give if it were measured.

They decide what `pick` measures, and in which order. No forecast is stored or shown as a result.
Each starts from the most similar of the cores that `benchmarks/whole_space.py` routed.
"""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from amaranth_src import Variant
from db import FIELDS, Point, Row
from db.fields import FIGURES, Scaling
from flows.devices import DEVICES

from ...design import Design
from ...measure.cycles import cost_at, line_rate_on, needs_simulation
from ...measure.recipe import changes_since
from ...results.estimates.bounds import Margins
from ...results.pareto import front_of
from ...results.rates import add_rates
from ...results.rows import Results
from ...space.axes import AXES, BUILD_AXES
from ...traffic import ETHERNET, Traffic
from .one_stream import dealt_area, dealt_counts

SURVEY = Path(__file__).with_name("survey.json")
#: The numbers that set how much work a core does, such as its rounds.
WORK_AXES = [name for name, axis in AXES.items() if axis.separates_fronts and axis.numeric]

#: For a core that was surveyed, on the same device, the only doubt is another seed's clock.
SURVEYED = Margins(area=1, clock=1.05, cycles=1)
#: For the same build with another interface, or after an edit to its generator.
SIMILAR = Margins(area=1.8, clock=1.2, cycles=2)
#: For one stream over several cores of a surveyed build.
DEALT = Margins(area=1.25, clock=1.2, cycles=1.05)
#: The clock's margin once a core of the same architecture is routed, or of any other.
SAME_ARCHITECTURE, OTHER_ARCHITECTURE = 1.12, 1.4
#: How far the clock may be from the survey's on another device, and the area in another family.
OTHER_DEVICE, OTHER_FAMILY = 4, 2.5
#: What several cores keep of the clock of one, give or take as much again.
SEVERAL_CORES = 0.9
#: The error of interpolated cycles, at a length that should be simulated.
IRREGULAR_LENGTH = 1.3
#: Beyond this length a core's cycles depend on its buffer, which may not be the surveyed one.
ALWAYS_BUFFERED_BYTES = 128


class Sample(NamedTuple):
    """A surveyed core."""

    point: Point
    figures: dict[str, Any]
    cycles: dict[str, Any]


class Forecast(NamedTuple):
    #: The design's own row, with the likeliest value of each figure that it lacks.
    row: Row
    margins: Margins


class Forecaster:
    """For one reading of the database, whose routed cores correct the clocks of the survey."""

    def __init__(
        self, results: Results, message_bytes: int | None, traffic: Traffic | None = None
    ) -> None:
        self._results, self._message_bytes, self._traffic = results, message_bytes, traffic
        singles = (point for point in results.measured.values() if point.variant == point.core)
        self._timed = [row for row in results.rows(singles) if row.is_timed]
        self._singles: dict[object, Forecast | None] = {}

    def forecast(self, design: Design, row: Row) -> Forecast | None:
        """For a design whose `row` has no clock; `None` if nothing similar was surveyed."""
        core = row.axes["target"], row.axes["flow"], design.variant.single_core
        if core not in self._singles:
            self._singles[core] = self._single_core(design.single_core)
        if (single := self._singles[core]) is None or (cores := design.variant.stream_count) == 1:
            return single
        factors: dict[Scaling | None, float] = {
            Scaling.SAME: 1,
            Scaling.RESOURCE: cores,
            Scaling.DELAY: 1 / SEVERAL_CORES,
            Scaling.TOTAL_RATE: cores * SEVERAL_CORES,
        }
        figures = {
            name: value * factors.get(FIELDS[name].scaling, SEVERAL_CORES)
            for name in FIGURES
            if row[name] is None
            and FIELDS[name].scaling
            and (value := single.row[name]) is not None
        }
        area = Margins.of(row).area if row.area else single.margins.area
        margins = Margins(area, single.margins.clock / SEVERAL_CORES, single.margins.cycles)
        return Forecast(replace(row, **figures), margins)

    def _single_core(self, design: Design) -> Forecast | None:
        variant, point = design.variant, design.point
        row = replace(self._results.row_or_blank(point))
        if row.is_timed:
            return Forecast(row, Margins(1, 1))
        if not (sample := _most_similar(row)):
            return None
        is_same_core = sample.point.variant == point.variant and not changes_since(sample.point)
        is_surveyed = is_same_core and sample.point.identity == point.identity
        stretch = _stretch(row, sample)
        area, clock, cycles = SURVEYED if is_same_core else (stretch * m for m in SIMILAR)
        if variant.queues and not _differences(row, sample, [*WORK_AXES, *BUILD_AXES]):
            area, clock, cycles = DEALT
        same_place = (DEVICES[point.target].family, point.flow) == _place(sample)
        row.fmax_mhz = sample.figures["fmax_mhz"]
        if not is_surveyed:
            uncorrected = (
                SEVERAL_CORES if variant.cores > 1 else 1,
                clock * _distance(point, sample),
            )
            correction, clock = self._correction(row, sample) or uncorrected
            row.fmax_mhz = correction * sample.figures["fmax_mhz"]

        counts = self._results.cycle_counts(point)
        if row.area:  # it is synthesized, so that only its clock is in doubt
            area, cycles = Margins.of(row).area, 1
        elif not _differences(row, sample, BUILD_AXES):
            counts, area = sample.cycles, area * (1 if same_place else OTHER_FAMILY)
            figures = sample.figures
            if variant.queues:
                counts, figures = dealt_counts(counts, variant), dealt_area(figures, variant)
            for name in (row.area_field, "ffs", *("brams", "dsps") * is_surveyed):
                setattr(row, name, figures.get(name))
        if counts:
            if self._message_bytes is not None and needs_simulation(counts, self._message_bytes):
                cycles *= IRREGULAR_LENGTH
            self._add_rates(row, counts | {"irregular_bytes": ()})
        return Forecast(row, Margins(area, clock, cycles))

    def on_traffic(self, row: Row, counts: dict[str, Any]) -> Row:
        """For a row that has a clock, and whose core has not been simulated on the traffic."""
        self._add_rates(row := replace(row), counts)
        return row

    def _add_rates(self, row: Row, counts: dict[str, Any]) -> None:
        if (traffic := self._traffic) and not line_rate_on(counts, traffic):
            best_case = _best_case(counts, traffic, Variant.parse(row.variant))
            counts = counts | {"line_rates": [best_case]}
        add_rates(row, counts, self._message_bytes, traffic or ETHERNET)

    def _correction(self, row: Row, sample: Sample) -> tuple[float, float] | None:
        """How the clocks of routed cores that do the same work compare with the survey's."""
        ratios: dict[bool, list[float]] = {True: [], False: []}
        for other in self._timed:
            if front_of(other) == front_of(row) and (its_sample := _most_similar(other)):
                ratio = other["fmax_mhz"] / its_sample.figures["fmax_mhz"]
                ratios[other["arch"] == row["arch"]].append(ratio)
        if ratios[True] and sample.point.axes["arch"] == row["arch"]:
            return median(ratios[True]), SAME_ARCHITECTURE
        others = ratios[True] or ratios[False]
        return (median(others), OTHER_ARCHITECTURE * _stretch(row, sample)) if others else None


def _best_case(counts: dict[str, Any], traffic: Traffic, variant: Variant) -> dict[str, Any]:
    """The line rate if the order of the frames did not matter, and no beat ever had to wait."""

    def cycles(size: int) -> float:
        length = traffic.hashed(size)
        short = cost_at(counts, min(length, ALWAYS_BUFFERED_BYTES))
        return float(max(short.cycles if short else 0, length * counts["cycles_per_byte"]))

    found: dict[str, Any] = {"traffic": traffic.name}
    if frames := Counter(traffic.sample).items():
        total = sum(count * cycles(size) for size, count in frames)
        found["cycles_per_byte"] = total / sum(map(traffic.hashed, traffic.sample))
        pace = sum(map(traffic.on_link, traffic.sample)) / total
    else:
        pace = min(traffic.on_link(size) / cycles(size) for size in traffic.costly_sizes(variant))
    return found | {"pace": min(pace, traffic.bus_limit(variant))}


def _place(sample: Sample) -> tuple[str, str]:
    return DEVICES[sample.point.target].family, sample.point.flow


def _distance(point: Point, sample: Sample) -> float:
    """How far the clock may be from the survey's for the device's sake. Speed grades count too."""
    return 1 if point.identity[1:] == sample.point.identity[1:] else OTHER_DEVICE


def _most_similar(row: Row) -> Sample | None:
    """One of the same depth and adder at least, if there is one. A reference core has none."""

    def differences(sample: Sample) -> tuple[int, int]:
        return _differences(row, sample, BUILD_AXES), _differences(row, sample, list(AXES))

    return min(survey(), key=differences, default=None) if row["arch"] else None


def _differences(row: Row, sample: Sample, axes: list[str]) -> int:
    return sum(row.axes[name] != sample.point.axes.get(name) for name in axes)


def _stretch(row: Row, sample: Sample) -> float:
    """The most by which other numbers of rounds, and the like, can change a figure."""
    pairs = ((row.axes[name], sample.point.axes.get(name)) for name in WORK_AXES)
    return max((max(a / b, b / a) for a, b in pairs if a and b), default=1)


@cache
def survey() -> list[Sample]:
    samples = []
    for entry in json.loads(SURVEY.read_bytes()):
        design = Design(Variant.parse(entry["variant"]), entry["target"], entry["flow"])
        point = replace(design.point, recipe=entry["recipe"])
        samples.append(Sample(point, entry["figures"], entry["cycles"]))
    return samples
