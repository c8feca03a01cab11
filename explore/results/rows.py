"""A database's rows. Estimates are made when they are read, so that every route improves them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from db import FIELDS, Identity, Point, Row, Run, Store
from flows.devices import DEVICES, Device

from ..measure.catalogue import flow_for, supports
from ..space import Space
from ..space.axes import AXES
from ..traffic import ETHERNET, Traffic
from .estimates.calibration import LEAST_SAMPLES, Calibration, Routed, Sample, shipped_samples
from .estimates.estimator import Estimator
from .measured import blank_row, cycle_counts, measured_row

#: The keys of a row as users get it, in their order.
COLUMNS = ("variant", *AXES, *FIELDS)


class Results:
    """One reading of a database.

    `message_bytes` sets the messages for `gbps`, `mpps` and `latency_ns`, and `traffic` the frames
    for `line_gbps`. With `current_only`, a stale point counts as one that was never measured.
    """

    def __init__(
        self,
        store: Store,
        message_bytes: int | None = None,
        *,
        traffic: Traffic = ETHERNET,
        current_only: bool = False,
    ) -> None:
        self._store = store
        points = known_points(store)
        #: The points that have runs.
        self.measured = {point.identity: point for point in points}
        self._runs = dict(zip(self.measured, store.runs_of(points), strict=True))
        self.stale: set[Identity] = set()
        self._rows: dict[Identity, Row] = {}
        #: By single core: the current rows of the same design with several.
        self._relatives: dict[Identity, list[Row]] = defaultdict(list)
        for point in sorted(points, key=lambda point: point.axes["cores"]):
            row = measured_row(point, self._runs[point.identity], message_bytes, traffic)
            if row.stale:
                self.stale.add(point.identity)
            if not (row.stale and current_only):
                self._rows[point.identity] = row
            if not row.stale and point.variant != point.core:
                self._relatives[point.core_identity].append(row)
        self._estimators: dict[Identity, Estimator] = {}
        self._evidence_by_place: dict[tuple[str, str], tuple[list[Sample], Calibration | None]] = {}

    @cached_property
    def points(self) -> dict[Identity, Point]:
        """Those without runs too, which may be very many."""
        return {point.identity: point for point in self._store.points()}

    def rows(self, points: Iterable[Point] | None = None) -> list[Row]:
        """In the order of the axes. A point of which nothing is known yet has no row."""
        return list(self._in_order(self.points.values() if points is None else points))

    def select(self, space: Space) -> Iterator[Row]:
        points = self.points.values()
        return self._in_order(p for p in points if not space.values or space.admits(p.all_axes))

    def _in_order(self, points: Iterable[Point]) -> Iterator[Row]:
        by_core: dict[Identity, list[Point]] = defaultdict(list)
        for point in points:
            by_core[point.core_identity].append(point)
        for relatives in sorted(by_core.values(), key=lambda relatives: _order(relatives[0])):
            relatives.sort(key=lambda point: point.axes["cores"])
            yield from filter(None, map(self.row, relatives))

    def row(self, point: Point) -> Row | None:
        own, single = self._rows.get(point.identity), self._rows.get(point.core_identity)
        # Where only the area of several cores is known, the clock of one still gives an estimate.
        only_area = own and own.status == "ok" and not own.is_timed and not own.stale
        if not single or (own and not (only_area and single.is_timed and not single.stale)):
            return own
        if point.core_identity not in self._estimators:
            self._estimators[point.core_identity] = self._estimator(single)
        return self._estimators[point.core_identity].row(point.variant, point.axes["cores"])

    def row_or_blank(self, point: Point) -> Row:
        return self.row(point) or blank_row(point)

    def source_of(self, point: Point) -> Point | None:
        """The measured point behind a point's row: its single core, if the row is an estimate."""
        is_measured = self.row(point) is self._rows.get(point.identity)
        return self.measured.get(point.identity if is_measured else point.core_identity)

    def runs(self, point: Point) -> list[Run]:
        """The point's verification, synthesis and routes or trials, as far as they got."""
        return self._runs.get(point.identity, [])

    def cycle_counts(self, point: Point) -> dict[str, Any] | None:
        source = self.source_of(point)
        return cycle_counts(self.runs(source)) if source else None

    def device(self, point: Point) -> Device:
        """The point's device, with the capacity that its synthesis reported, if that did."""
        for run in self.runs(point):
            if "capacity" in run.details:
                return replace(DEVICES[point.target], **run.details["capacity"])
        return DEVICES[point.target]

    def _estimator(self, single: Row) -> Estimator:
        point = self.measured[single.identity]
        device = self.device(point)
        fill = max(run.details.get("fill", 0) for run in self.runs(point))
        relatives = [] if single.stale else self._relatives.get(single.identity, [])
        samples, calibration = self._evidence(device.family, point.flow)
        alike = [s.several.cores for s in samples if s.single.arch == Routed.kind_of(single)]
        alike += [row["cores"] for row in relatives if row.basis == "routed"]
        may_congest = flow_for(point.target, point.flow).may_congest
        most_routed = max(alike, default=1) if may_congest else math.inf
        return Estimator(single, relatives, fill, device, calibration, most_routed)

    def _evidence(self, family: str, flow: str) -> tuple[list[Sample], Calibration | None]:
        """The routes of several cores in a family and flow, and the calibration that they give."""
        if (family, flow) not in self._evidence_by_place:
            own = {
                (row.variant, target): Sample.of(row, single)
                for (core, target, its_flow), relatives in self._relatives.items()
                if (DEVICES[target].family, its_flow) == (family, flow)
                and (single := self._rows.get((core, target, flow)))
                for row in relatives
                if row.basis == single.basis == "routed" and not single.stale
            }
            samples = list({**shipped_samples().get((family, flow), {}), **own}.values())
            calibration = Calibration.fit(samples) if len(samples) >= LEAST_SAMPLES else None
            self._evidence_by_place[family, flow] = samples, calibration
        return self._evidence_by_place[family, flow]


def known_points(store: Store) -> list[Point]:
    """The measured points, but for any on a target or in a flow that only a later version has."""
    return [point for point in store.points(measured=True) if supports(point.target, point.flow)]


ORDER = [name for name in ("target", "flow", *AXES) if name != "cores"]


def _order(point: Point) -> list[tuple[bool, Any]]:
    order = [(value is not None, value) for value in map(point.all_axes.get, ORDER)]
    # Numbers are padded, so that W=4 comes before W=16.
    parameters = re.sub(
        r"\d+", lambda number: number[0].zfill(20), point.axes.get("parameters", "")
    )
    return [*order, (True, parameters)]
