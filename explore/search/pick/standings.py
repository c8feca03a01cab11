"""The candidates as the stored rows rank them: the winner, and those still worth measuring."""

import math
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from db import FIELDS, Identity, Point, Row
from db.fields import FIGURES, Scaling
from flows.devices import DEVICES
from flows.families.family import RESOURCES

from ...design import AnyDesign
from ...measure.cycles import line_rate_on, needs_simulation
from ...results.conditions import Condition
from ...results.estimates.bounds import Bounds, Margins, bounds_of
from ...results.rates import at_clock
from ...results.rows import Results
from ...traffic import Traffic
from .forecast import Forecaster
from .miss import missed, nearest_miss
from .question import Goal, Question


class Contender(NamedTuple):
    """A design worth measuring, with the best, the likeliest and the worst score it may lead to."""

    row: Row
    upper_bound: float
    expected: float
    lower_bound: float


class Alternative(NamedTuple):
    """The best design that is known with an easier interface, if any is."""

    option: str
    #: What the source of messages must then do.
    demand: str
    row: Row | None
    #: Whether the row's figures are the package's own survey's, and not of this workspace.
    is_surveyed: bool = False


@dataclass(frozen=True, kw_only=True)
class Pick:
    """The outcome of `pick`. Its properties give rows as dictionaries, for users' programs."""

    goal: Goal
    candidates: int
    #: The routed rows that meet the limits, best first.
    ranking: list[Row]
    #: The runners-up that are within the noise between seeds.
    tied: list[Row]
    #: What must be measured before the winner is certain, the most promising first.
    contenders: dict[AnyDesign, Contender]
    #: Rows whose verification or tools failed, and which therefore could not compete.
    failures: list[Row]
    #: The candidates whose stored rows are stale, and were not used.
    stale: list[AnyDesign]
    #: With no winner: the row that comes nearest, and the limits that it misses.
    nearest: Row | None
    binding: list[Condition]
    #: The frames of the link, if the question was about one, and the winner's worst mix of them.
    traffic: Traffic | None = None
    worst_mix: str | None = None
    #: Beside a winner: what the same question would give with an easier interface.
    easier: list[Alternative] = field(default_factory=list)

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [row.as_dict() for row in self.ranking]

    @property
    def winner(self) -> dict[str, Any] | None:
        return self.ranking[0].as_dict() if self.ranking else None

    @property
    def unconfirmed(self) -> list[dict[str, Any]]:
        return [contender.row.as_dict() for contender in self.contenders.values()]

    @property
    def failed(self) -> list[dict[str, Any]]:
        return [row.as_dict() for row in self.failures]

    @property
    def nearest_miss(self) -> dict[str, Any] | None:
        return self.nearest.as_dict() if self.nearest else None


class Standings:
    """The candidates in one reading of the database, which must leave out the stale rows."""

    def __init__(
        self, question: Question, points: dict[AnyDesign, Point], results: Results
    ) -> None:
        self._question, self._goal, self._limits = question, question.goal, question.limits
        self._results, self._points = results, points
        self._forecaster = Forecaster(results, question.message_bytes, question.traffic)
        rows = {design: results.row_or_blank(point) for design, point in points.items()}
        self._failed = [points[design] for design, row in rows.items() if row.status == "failed"]
        self._usable = {
            d: at_clock(row, question.clock_mhz) for d, row in rows.items() if row.status == "ok"
        }
        self._qualified = {
            d: row for d, row in self._usable.items() if row.is_timed and self.meets(row)
        }

    def meets(self, row: Row) -> bool:
        return row[self._goal.field] is not None and all(limit(row) for limit in self._limits)

    def pick(self) -> Pick:
        ranking = sorted(self._qualified.values(), key=self._goal.rank, reverse=True)
        unrouted = {
            d: self._outlook(d)
            for d, row in self._usable.items()
            if not row.is_own and (not row.is_timed or self._lacks_traffic(d))
        }
        contenders = self._contenders(unrouted, ranking[0] if ranking else None)
        nearest = None
        if not ranking and not contenders:
            nearest, contenders = self._nearest_miss(unrouted)
        # A core's failure is given once, and not for each relative that inherits it.
        failed = {
            point.identity: point for point in map(self._results.source_of, self._failed) if point
        }
        least_tied = self._goal.score(ranking[0]) - self._noise(ranking[0]) if ranking else 0
        return Pick(
            goal=self._goal,
            candidates=len(self._points),
            ranking=ranking,
            tied=[
                row
                for row in ranking[1:]
                if self._question.tie and self._goal.score(row) >= least_tied
            ],
            contenders=contenders,
            failures=self._results.rows(failed.values()),
            stale=[design for design in self._points if design.identity in self._results.stale],
            nearest=nearest,
            binding=missed(nearest, self._limits) if nearest else [],
            traffic=self._question.traffic,
            worst_mix=self._worst_mix(ranking[0]) if ranking else None,
        )

    def _worst_mix(self, row: Row) -> str | None:
        counts = self._results.cycle_counts(self._results.measured[row.identity])
        held = counts and self._question.traffic and line_rate_on(counts, self._question.traffic)
        return held.get("worst_mix") if held else None

    def known_rows(self, surveyed: Container[Identity]) -> list[Row]:
        """The routed rows, and the figures of the unrouted designs that are `surveyed`."""
        return [
            row if row.is_timed else self._outlook(design)[0]
            for design, row in self._usable.items()
            if row.is_timed or design.identity in surveyed
        ]

    def _outlook(self, design: AnyDesign) -> tuple[Row, Bounds]:
        """The likeliest figures of a design that is not fully measured, and their bounds."""
        row, point = self._usable[design], self._points[design]
        if self._lacks_traffic(design) and (counts := self._results.cycle_counts(point)):
            hoped = self._forecaster.on_traffic(self._results.row_or_blank(point), counts)
            row = at_clock(hoped, self._question.clock_mhz)
            return row, bounds_of(row, Margins(1, 1) if row.is_timed else Margins.of(row))
        if row.fmax_mhz is None and (forecast := self._forecaster.forecast(design, row)):
            row = at_clock(forecast.row, self._question.clock_mhz)
            return row, bounds_of(row, forecast.margins)
        return row, bounds_of(row)

    def _contenders(
        self, unrouted: dict[AnyDesign, tuple[Row, Bounds]], leader: Row | None
    ) -> dict[AnyDesign, Contender]:
        found = [
            (
                design if row.is_timed else design.single_core,
                Contender(row, math.inf, math.inf, -math.inf),
            )
            for design, row in self._usable.items()
            if self._lacks_length(design)
        ]
        for design, (row, bounds) in unrouted.items():
            contender = None if self._fewer_cores_suffice(design) else self._judge(row, bounds)
            if contender and (leader is None or self._may_beat(contender, bounds, leader)):
                found.append((self._next_step(design), contender))
        contenders: dict[AnyDesign, Contender] = {}
        for step, contender in sorted(
            found, key=lambda item: (-item[1].expected, -item[1].upper_bound)
        ):
            contenders.setdefault(step, contender._replace(row=self._row(step)))
        return contenders

    def _judge(self, row: Row, bounds: Bounds) -> Contender | None:
        """`None` if the design cannot meet the limits, or cannot fit its device."""
        device, goal = DEVICES[row["target"]], self._goal
        too_large = device.exceeded(
            **{name: bounds[name][0] for name in RESOURCES if name in bounds}
        )
        if (
            too_large
            or goal.field not in bounds
            or not all(_may_meet(x, row, bounds) for x in self._limits)
        ):
            return None
        lower, upper = sorted(goal.sign * end for end in bounds[goal.field])
        is_sure = all(_must_meet(limit, bounds) for limit in self._limits)
        expected = upper if row[goal.field] is None else goal.score(row)
        return Contender(row, upper, expected, lower if is_sure else -math.inf)

    def _may_beat(self, contender: Contender, bounds: Bounds, leader: Row) -> bool:
        """By more than a tie; or, where the figure has no noise, by matching it in less area."""
        lead = self._goal.score(leader) + self._noise(leader)
        if math.isclose(contender.upper_bound, lead):
            return bool(bounds[leader.area_field][0] < leader[leader.area_field])
        return contender.upper_bound > lead

    def _noise(self, row: Row) -> float:
        return self._question.tie * abs(self._goal.score(row))

    def _next_step(self, design: AnyDesign) -> AnyDesign:
        """Several cores wait for their single core, whose route tells of all its relatives."""
        if not self._usable[design].is_timed and self._lacks_traffic(design):
            return design.single_core
        has_clock = self._usable[design].fmax_mhz or self._row(design.single_core).is_timed
        return design if has_clock else design.single_core

    def _nearest_miss(
        self, unrouted: dict[AnyDesign, tuple[Row, Bounds]]
    ) -> tuple[Row | None, dict[AnyDesign, Contender]]:
        """The row that comes nearest; or, if only a forecast says so, what to measure to know."""
        rows = self._usable | {design: row for design, (row, _) in unrouted.items()}
        nearest = nearest_miss(rows.values(), self._limits)
        for design, row in rows.items():
            if row is nearest and not missed(self._usable[design], self._limits):
                step = self._next_step(design)
                return None, {step: Contender(self._row(step), math.inf, math.inf, -math.inf)}
            if row is nearest:
                return self._usable[design], {}
        return None, {}

    def _row(self, design: AnyDesign) -> Row:
        return self._usable.get(design) or self._results.row_or_blank(design.point)

    def _lacks_length(self, design: AnyDesign) -> bool:
        """Whether its rates wait for a simulation at the length that was asked for."""
        length = self._question.message_bytes
        if length is None or not self._usable[design].fmax_mhz:
            return False
        counts = self._results.cycle_counts(self._points[design])
        return bool(counts and needs_simulation(counts, length))

    def _lacks_traffic(self, design: AnyDesign) -> bool:
        """Whether it has a clock, but its rates wait for a simulation of the link's traffic."""
        row = self._usable[design]
        return bool(self._question.traffic and row.fmax_mhz and row.line_gbps is None)

    def _fewer_cores_suffice(self, design: AnyDesign) -> bool:
        """In any figure but a sum over the cores, more copies of a core could win only by luck."""
        return FIELDS[self._goal.field].scaling is not Scaling.TOTAL_RATE and any(
            self._points[other].core_identity == self._points[design].core_identity
            and other.variant.cores < design.variant.cores
            for other in self._qualified
        )


def _may_meet(limit: Condition, row: Row, bounds: Bounds) -> bool:
    if limit.field in FIGURES:
        return limit.field in bounds and limit.may_hold(*bounds[limit.field])
    if limit.field == "verified":  # it will be, if it is ever ranked
        return limit({"verified": True})
    # Thus a limit on `basis` or `seeds` keeps to rows that have them, and starts no tool.
    return limit(row)


def _must_meet(limit: Condition, bounds: Bounds) -> bool:
    return all(limit({limit.field: end}) for end in bounds.get(limit.field, ()))
