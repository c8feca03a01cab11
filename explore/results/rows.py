"""Turns stored runs into rows. Estimates are made here, when read, so that none goes stale."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from db import Point, Run, Store
from flows.devices import DEVICES, Device

from ..space import AXES
from .estimates import calibration as estimate
from .estimates.estimator import UNCALIBRATED, Scaling
from .rates import Rates
from .run_figures import Row, combine, is_timed

__all__ = ["FIELDS", "TEXT_VALUES", "UNCALIBRATED", "Results", "Row", "blank_row"]

#: The fields that are text and no axis, with their values where those are few.
TEXT_VALUES: dict[str, tuple[str, ...]] = {
    "variant": (),
    "parameters": (),
    "status": ("ok", "no-fit", "failed"),
    "basis": ("routed", "synthesized", "estimated"),
    "traffic_basis": ("simulated", "interpolated"),
    "reason": (),
}
FIELDS = (
    *("variant", *AXES, "parameters", "status", "basis", "verified"),
    *("luts", "luts_low", "luts_high", "ffs", "brams", "ge"),
    *("fmax_mhz", "fmax_low", "fmax_high", "seeds", "trials", "cycles_per_byte"),
    *("gbps", "gbps_low", "gbps_high", "gbps_single", "gbps_mixed"),
    *("mbps_per_lut", "mbps_per_kge", "message_bytes", "mpps", "latency_ns", "traffic_basis"),
    *("power_w", "dynamic_power_w", "reason"),
)
BLANK: Row = dict.fromkeys(FIELDS)
#: With fewer routed multi-core designs than this, a device family is not calibrated.
LEAST_SAMPLES = 4
#: A long list is read in batches, which stay in the CPU's cache.
CORES_AT_ONCE = 100
CORES_IN_NAME = re.compile("-" + AXES["cores"].token.format(r"(\d+)"))

#: A variant's name, a target and a flow.
Identity = tuple[str, str, str]


class _Measured(NamedTuple):
    """A point's own row, if its runs give one, and what they counted."""

    row: Row | None
    counts: dict[str, Any] | None
    rates: Rates | None


class Results:
    """A database's rows. `message_bytes` sets the traffic for `gbps`, `mpps` and `latency_ns`."""

    def __init__(self, store: Store, message_bytes: int | None = None) -> None:
        self._store = store
        self._message_bytes = message_bytes
        #: The points that have runs.
        self.measured = {point.identity: point for point in store.points(measured=True)}
        self._relatives: dict[Identity, list[Point]] = {}
        for point in self.measured.values():
            self._relatives.setdefault(_core(point), []).append(point)
        self._runs: dict[Identity, list[Run]] = {}
        self._own: dict[Identity, _Measured] = {}
        self._scalings: dict[Identity, tuple[Row, Scaling | None, Rates | None]] = {}
        self._calibrations: dict[tuple[str, str], estimate.Calibration | None] = {}

    @cached_property
    def points(self) -> dict[Identity, Point]:
        """Those without runs too, which may be very many."""
        return {point.identity: point for point in self._store.points()}

    def rows(self, points: Iterable[Point] | None = None) -> list[Row]:
        """In the order of the axes. A point of which nothing is known yet has no row."""
        if points is None:
            return list(self.select({}, remember=True))
        rows = filter(None, map(self.row, points))
        return sorted(rows, key=lambda row: (_order(row), row["cores"]))

    def select(
        self, values: Mapping[str, Container[Any]], *, remember: bool = False
    ) -> Iterator[Row]:
        """The rows that have one of the `values` on each axis that is given.

        A caller that will go on to ask for their runs should have it `remember` them.
        """
        counts = values.get("cores", set(AXES["cores"].values))
        others = [(name, allowed) for name, allowed in values.items() if name != "cores"]
        chosen = []
        for core, points in self._relatives.items():
            axes = {**points[0].axes, "target": core[1], "flow": core[2]}
            if all(axes.get(name) in allowed for name, allowed in others):
                chosen.append((_order(axes), core))
        ordered = [core for _, core in sorted(chosen)]
        unmeasured = self._store.unmeasured_names()
        for start in range(0, len(ordered), CORES_AT_ONCE):
            if not remember:
                self._runs, self._own, self._scalings = {}, {}, {}
            batch = ordered[start : start + CORES_AT_ONCE]
            self._load([point for core in batch for point in self._relatives[core]])
            for core in batch:
                yield from self._rows_of(core, unmeasured.get(core, ""), counts)

    def _rows_of(self, core: Identity, unmeasured: str, counts: Container[int]) -> list[Row]:
        numbers = map(int, CORES_IN_NAME.findall(unmeasured))
        names = dict(zip(numbers, unmeasured.split(), strict=True))
        rows = []
        for point in self._relatives[core]:
            names.pop(cores := point.axes["cores"], None)
            if cores in counts and (row := self._row(point.variant, cores, core)):
                rows.append(row)
        rows += self._estimates(core, [item for item in names.items() if item[0] in counts])
        return sorted(rows, key=itemgetter("cores"))

    def row(self, point: Point) -> Row | None:
        return self._row(point.variant, point.axes["cores"], _core(point))

    def cycle_counts(self, point: Point) -> dict[str, Any] | None:
        """What the verification run counted, for the point or else for its single core."""
        counts = (self._measure(p).counts for p in (point, self.core_of(point)) if p)
        return next(filter(None, counts), None)

    def core_of(self, point: Point) -> Point | None:
        return self.measured.get(_core(point))

    def device(self, point: Point) -> Device:
        """The point's device, with the capacity that its synthesis reported, if that did."""
        for run in self.runs(point):
            if "capacity" in run.details:
                return replace(DEVICES[point.target], **run.details["capacity"])
        return DEVICES[point.target]

    def runs(self, point: Point) -> list[Run]:
        """The point's verification, synthesis and routes or trials, as far as they got."""
        if (identity := point.identity) not in self._runs and identity in self.measured:
            self._load([self.measured[identity]])
        return self._runs.get(identity, [])

    def _load(self, points: list[Point]) -> None:
        self._runs |= zip((p.identity for p in points), self._store.runs_of(points), strict=True)

    def _row(self, variant: str, cores: int, core: Identity) -> Row | None:
        if point := self.measured.get((variant, core[1], core[2])):
            own = self._measure(point).row
            # Where only the area is known, the core's clock still gives an estimate.
            only_area = own and own["status"] == "ok" and not is_timed(own)
            if own and not (only_area and core in self.measured and self._has_clock(core)):
                return own.copy()
        return next(iter(self._estimates(core, [(cores, variant)])), None)

    def _estimates(self, core: Identity, wanted: list[tuple[int, str]]) -> list[Row]:
        """A row for each number of cores and its variant's name, or none if the core has none."""
        if not (known := self._scalings.get(core)):
            if (
                not wanted
                or core not in self.measured
                or not self._measure(self.measured[core]).row
            ):
                return []
            known = self._scalings[core] = self._scaling(core)
        common, scaling, rates = known
        rows = []
        for cores, variant in wanted:
            rows.append(row := common.copy())
            row["variant"], row["cores"] = variant, cores
            if scaling:
                scaling.fill_in(row)
                if rates:
                    rates.fill_in(row)
        return rows

    def _has_clock(self, core: Identity) -> bool:
        row = self._measure(self.measured[core]).row
        return bool(row and row["fmax_mhz"])

    def _measure(self, point: Point) -> _Measured:
        if known := self._own.get(point.identity):
            return known
        figures, counts = combine(self.runs(point))
        row = rates = None
        if figures:
            row = blank_row(point) | figures
            if counts or row["cycles_per_byte"]:  # a user's claim is among the axes
                rates = Rates(counts or point.axes, row["length"], self._message_bytes)
                row |= rates.fixed
                rates.fill_in(row)
        self._own[point.identity] = measured = _Measured(row, counts, rates)
        return measured

    def _measured_rows(self, core: Identity) -> list[Row]:
        rows = (self._measure(point).row for point in self._relatives[core])
        return sorted(filter(None, rows), key=lambda row: row["cores"])

    def _scaling(self, core: Identity) -> tuple[Row, Scaling | None, Rates | None]:
        """What a core's estimates have in common, and what gives the rest."""
        point, rows = self.measured[core], self._measured_rows(core)
        common, scaling, rates = blank_row(point), None, self._own[core].rates
        if rows[0]["luts"] is None and rows[0]["ge"] is None:
            common |= {name: rows[0][name] for name in ("status", "reason")}
        else:
            device = self.device(point)
            fill = max(run.details.get("fill", 0) for run in self.runs(point))
            scaling = Scaling(rows, fill, device, self._calibration(device.family, point.flow))
            common |= scaling.fixed | (rates.fixed if rates else {})
        return common, scaling, rates

    def _calibration(self, family: str, flow: str) -> estimate.Calibration | None:
        """From the routes that come with the package, and the workspace's own."""
        if (family, flow) not in self._calibrations:
            samples = dict(estimate.shipped_samples().get((family, flow), {}))
            cores = [
                core
                for core, points in self._relatives.items()
                if len(points) > 1 and (DEVICES[core[1]].family, core[2]) == (family, flow)
            ]
            self._load([point for core in cores for point in self._relatives[core]])
            for core in cores:
                routed = [row for row in self._measured_rows(core) if row["basis"] == "routed"]
                if routed and routed[0]["cores"] == 1:
                    samples |= {
                        (row["variant"], row["target"]): estimate.Sample(row, routed[0])
                        for row in routed[1:]
                    }
            self._calibrations[family, flow] = (
                estimate.Calibration.fit(list(samples.values()))
                if len(samples) >= LEAST_SAMPLES
                else None
            )
        return self._calibrations[family, flow]


def blank_row(point: Point) -> Row:
    """Its name and axes, and no figure."""
    row = BLANK | point.axes
    row.pop("source", None)  # of a user's own design; `show` prints it
    row["variant"], row["target"], row["flow"] = point.identity
    # Only a user's own design is synthesized without being verified.
    row["verified"] = bool(point.verification or not point.synthesis)
    return row


def _core(point: Point) -> Identity:
    return point.core, point.target, point.flow


ORDER = [name for name in ("target", "flow", *AXES, "parameters") if name != "cores"]


def _order(axes: Mapping[str, Any]) -> list[tuple[bool, Any]]:
    order = [(value is not None, value) for value in map(axes.get, ORDER)]
    if parameters := axes.get("parameters"):  # W=4 before W=16
        order[-1] = True, re.sub(r"\d+", lambda number: number[0].zfill(20), parameters)
    return order
