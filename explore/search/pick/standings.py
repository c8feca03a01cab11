"""Judges the candidates by what is stored: which wins, and which are still worth measuring."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from db import Point

from ...measure.measurement import unmeasured_point
from ...results.conditions import Condition
from ...results.estimates.bounds import FIGURES, Bounds, bounds_of
from ...results.rows import Results, Row, blank_row
from ...results.run_figures import area_of, is_timed
from ...space import Design
from .miss import missed, nearest_miss
from .question import Goal, Question

#: Sums over the cores. In any other figure, more copies of a core could win only by luck.
TOTALS = ("gbps", "gbps_mixed", "mpps")


class Contender(NamedTuple):
    """`hope` is the best score that measuring the design could lead to."""

    row: Row
    hope: float


@dataclass(frozen=True, kw_only=True)
class Pick:
    goal: Goal
    candidates: int
    #: The routed rows that meet the limits, best first.
    rows: list[Row]
    #: What must be measured before the winner is certain, most hopeful first.
    contenders: dict[Design, Contender]
    #: Rows whose verification or tools failed, and which therefore could not compete.
    failed: list[Row]
    #: With no winner: the row that comes nearest, and the limits that it misses.
    nearest_miss: Row | None
    binding: list[Condition]

    @property
    def winner(self) -> Row | None:
        return self.rows[0] if self.rows else None

    @property
    def unconfirmed(self) -> list[Row]:
        return [contender.row for contender in self.contenders.values()]


class Standings:
    """The candidates, with the points that stand for them, as one reading of the database."""

    def __init__(self, question: Question, points: dict[Design, Point], results: Results) -> None:
        self._goal, self._limits = question.goal, question.limits
        self._results = results
        self._points = points
        self._rows = {design: self._row(point) for design, point in self._points.items()}
        self._usable = {design: row for design, row in self._rows.items() if row["status"] == "ok"}
        self._qualified = {
            design: row
            for design, row in self._usable.items()
            if is_timed(row)
            and row[self._goal.field] is not None
            and all(limit(row) for limit in self._limits)
        }

    def pick(self) -> Pick:
        ranked = sorted(
            self._qualified.values(),
            key=lambda row: (-self._score(row), area_of(row), -(row["gbps"] or 0)),
        )
        miss = None if ranked else nearest_miss(self._usable.values(), self._limits)
        return Pick(
            goal=self._goal,
            candidates=len(self._rows),
            rows=ranked,
            contenders=self._contenders(self._score(ranked[0]) if ranked else -math.inf),
            failed=self._failed(),
            nearest_miss=miss,
            binding=missed(miss, self._limits) if miss else [],
        )

    def _score(self, row: Row) -> float:
        return float(self._goal.sign * row[self._goal.field])

    def _contenders(self, best: float) -> dict[Design, Contender]:
        hopes: dict[Design, float] = {}
        for design, row in self._usable.items():
            hope = -math.inf if is_timed(row) or not row["verified"] else self._hope(design)
            if hope > best and not self._fewer_cores_suffice(design):
                # With no clock to go by, one routed core tells of all its relatives.
                direct = row["fmax_mhz"] or row["basis"] == "synthesized"
                step = design if direct else design.single_core
                hopes[step] = max(hope, hopes.get(step, hope))
        return {
            design: Contender(self._row_of(design), hope)
            for design, hope in sorted(hopes.items(), key=lambda item: -item[1])
        }

    def _hope(self, design: Design) -> float:
        row, runs = self._rows[design], self._results.runs(self._points[design])
        bounds = bounds_of(row, next((run for run in runs if run.kind == "synthesis"), None))
        possible = all(_may_meet(limit, row, bounds) for limit in self._limits)
        ends = bounds.get(self._goal.field, ()) if possible else ()
        return max((self._goal.sign * end for end in ends), default=-math.inf)

    def _fewer_cores_suffice(self, design: Design) -> bool:
        return self._goal.field not in TOTALS and any(
            self._points[other].core == self._points[design].core
            and (other.target, other.flow) == (design.target, design.flow)
            and other.variant.cores < design.variant.cores
            for other in self._qualified
        )

    def _failed(self) -> list[Row]:
        """A core's failure is given once, and not for each relative that inherits it."""
        culprits = dict.fromkeys(
            design if self._results.runs(self._points[design]) else design.single_core
            for design, row in self._rows.items()
            if row["status"] == "failed"
        )
        return [self._row_of(design) for design in culprits]

    def _row_of(self, design: Design) -> Row:
        return self._row(unmeasured_point(design))

    def _row(self, point: Point) -> Row:
        """A design of which nothing is known has a row with no figures and no basis."""
        return self._results.row(point) or blank_row(point) | {"status": "ok"}


def _may_meet(limit: Condition, row: Row, bounds: Bounds) -> bool:
    if limit.field in FIGURES:
        return limit.field in bounds and limit.may_hold(*bounds[limit.field])
    # Thus a limit on `basis` or `seeds` keeps to rows that have them, and starts no tool.
    return limit(row)
