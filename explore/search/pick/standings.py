"""The candidates as the stored rows rank them: the winner, and those still worth measuring."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from db import FIELDS, Point, Row
from db.fields import FIGURES, Scaling

from ...design import AnyDesign
from ...measure.cycles import needs_simulation
from ...results.conditions import Condition
from ...results.estimates.bounds import Bounds, bounds_of
from ...results.rows import Results
from .miss import missed, nearest_miss
from .question import Goal, Question


class Contender(NamedTuple):
    row: Row
    #: The best score that measuring the design could lead to.
    upper_bound: float


@dataclass(frozen=True, kw_only=True)
class Pick:
    """The outcome of `pick`. Its properties give rows as dictionaries, for users' programs."""

    goal: Goal
    candidates: int
    #: The routed rows that meet the limits, best first.
    ranking: list[Row]
    #: What must be measured before the winner is certain, the most promising first.
    contenders: dict[AnyDesign, Contender]
    #: Rows whose verification or tools failed, and which therefore could not compete.
    failures: list[Row]
    #: The candidates whose stored rows are stale, and were not used.
    stale: list[AnyDesign]
    #: With no winner: the row that comes nearest, and the limits that it misses.
    nearest: Row | None
    binding: list[Condition]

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
        self._goal, self._limits, self._length = (
            question.goal,
            question.limits,
            question.message_bytes,
        )
        self._results, self._points = results, points
        self._rows = {design: results.row_or_blank(point) for design, point in points.items()}
        self._usable = {design: row for design, row in self._rows.items() if row.status == "ok"}
        self._qualified = {
            design: row
            for design, row in self._usable.items()
            if row.is_timed
            and row[self._goal.field] is not None
            and all(limit(row) for limit in self._limits)
        }

    def pick(self) -> Pick:
        ranking = sorted(
            self._qualified.values(),
            key=lambda row: (-self._goal.score(row), row.area, -(row.gbps or 0)),
        )
        nearest = None if ranking else nearest_miss(self._usable.values(), self._limits)
        return Pick(
            goal=self._goal,
            candidates=len(self._rows),
            ranking=ranking,
            contenders=self._contenders(self._goal.score(ranking[0]) if ranking else -math.inf),
            failures=self._failures(),
            stale=[design for design in self._points if design.identity in self._results.stale],
            nearest=nearest,
            binding=missed(nearest, self._limits) if nearest else [],
        )

    def _contenders(self, best: float) -> dict[AnyDesign, Contender]:
        bounds: dict[AnyDesign, float] = {}
        for design, row in self._usable.items():
            if self._lacks_length(design):
                bounds[design if row.is_timed else design.single_core] = math.inf
            elif not (row.is_timed or row.is_own) and (bound := self._upper_bound(row)) > best:
                # With no clock to go by, one routed core tells of all its relatives.
                step = design if row.fmax_mhz or row.basis == "synthesized" else design.single_core
                if not self._fewer_cores_suffice(design):
                    bounds[step] = max(bound, bounds.get(step, bound))
        return {
            design: Contender(self._results.row_or_blank(design.point), bound)
            for design, bound in sorted(bounds.items(), key=lambda item: -item[1])
        }

    def _lacks_length(self, design: AnyDesign) -> bool:
        """Whether its rates wait for a simulation at the length that was asked for."""
        if self._length is None or not self._rows[design].fmax_mhz:
            return False
        counts = self._results.cycle_counts(self._points[design])
        return bool(counts and needs_simulation(counts, self._length))

    def _upper_bound(self, row: Row) -> float:
        bounds = bounds_of(row)
        possible = all(_may_meet(limit, row, bounds) for limit in self._limits)
        ends = bounds.get(self._goal.field, ()) if possible else ()
        return max((self._goal.sign * end for end in ends), default=-math.inf)

    def _fewer_cores_suffice(self, design: AnyDesign) -> bool:
        """In any figure but a sum over the cores, more copies of a core could win only by luck."""
        return FIELDS[self._goal.field].scaling is not Scaling.TOTAL_RATE and any(
            self._points[other].core_identity == self._points[design].core_identity
            and other.variant.cores < design.variant.cores
            for other in self._qualified
        )

    def _failures(self) -> list[Row]:
        """A core's failure is given once, and not for each relative that inherits it."""
        failed = (
            self._points[design] for design, row in self._rows.items() if row.status == "failed"
        )
        sources = {p.identity: p for p in map(self._results.source_of, failed) if p}
        return self._results.rows(sources.values())


def _may_meet(limit: Condition, row: Row, bounds: Bounds) -> bool:
    if limit.field in FIGURES:
        return limit.field in bounds and limit.may_hold(*bounds[limit.field])
    if limit.field == "verified":  # it will be, if it is ever ranked
        return limit({"verified": True})
    # Thus a limit on `basis` or `seeds` keeps to rows that have them, and starts no tool.
    return limit(row)
