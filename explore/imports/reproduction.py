"""A colleague's rows measured again, from nothing but their database, and the differences."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from amaranth_src import ChoiceError, Variant
from db import FIELDS, Identity, Point, Row, Run, Store
from db.fields import FIGURES
from db.merge import snapshot
from flows.fmax_search import MAX_TRIALS
from flows.tools import ToolError

from ..design import Design
from ..measure.catalogue import flow_for, why_no_clock
from ..measure.flow import Effort
from ..measure.ledger import Ledger
from ..measure.recipe import changes_since
from ..results.conditions import Condition
from ..results.measured import measured_row, read_row
from ..results.rows import known_points
from ..search.sweep import MAX_SEEDS, Sweep
from ..space import Space
from ..workspace import Workspace
from .checks import check_types
from .database import refusing_damage

COMPARED = ("status", "verified", *FIGURES, "fmax_low", "fmax_high")


class Claim(NamedTuple):
    """A row of theirs that went through the tools."""

    design: Design
    row: Row
    #: Their seeds or trials, which are repeated.
    effort: Effort
    #: The parts of their recipe that differ here, such as `design` or `yosys`.
    changes: list[str]


class Difference(NamedTuple):
    field: str
    theirs: Any
    ours: Any


class Outcome(NamedTuple):
    claim: Claim
    ours: Row
    differences: list[Difference]


def read_claims(
    path: Path, space: Space, conditions: Sequence[Condition] = ()
) -> tuple[list[Claim], dict[Identity, str]]:
    """The chosen rows that can be measured here, and why each of the others cannot."""
    claims, obstacles = [], {}
    # A flow's tools are looked for once, and not for each of its rows.
    missing: dict[tuple[str, str, bool], str | None] = {}
    with snapshot(path) as theirs, refusing_damage(path):
        points = [point for point in theirs.points(measured=True) if space.admits(point.all_axes)]
        points.sort(key=lambda point: point.identity)
        for point, runs in zip(points, theirs.runs_of(points), strict=True):
            try:
                claim = _claim(point, runs)
            except ChoiceError as error:
                obstacles[point.identity] = str(error)
                continue
            if all(condition(claim.row) for condition in conditions):
                needs = point.target, point.flow, bool(claim.effort.seeds)
                if needs not in missing:
                    missing[needs] = _missing_tool(claim)
                if reason := missing[needs]:
                    obstacles[point.identity] = reason
                else:
                    claims.append(claim)
    return claims, obstacles


def sampled(claims: Sequence[Claim], size: int, seed: int) -> list[Claim]:
    """A larger sample with the same seed holds the smaller one, so no work is done twice."""
    chosen = Random(seed).sample(range(len(claims)), len(claims))[:size]
    return [claims[index] for index in sorted(chosen)]


def place_for(path: Path, workspace: Workspace) -> Workspace:
    """A workspace for that file alone, in which no run of theirs can stand in for a new one."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return Workspace(workspace.path / "reproduced" / digest[:12])


def sweeps(claims: Iterable[Claim], store: Store) -> list[Sweep]:
    """A sweep for each effort among the claims. It measures every design, and estimates none."""
    by_effort = defaultdict(list)
    for claim in claims:
        by_effort[claim.effort].append(claim.design)
    return [Sweep(store, designs, "all", effort) for effort, designs in by_effort.items()]


def outcomes(claims: Iterable[Claim], store: Store) -> Iterator[Outcome]:
    """Each claim beside the row that its sweep has stored."""
    points = known_points(store)
    rows = {row.identity: row for row in map(measured_row, points, store.runs_of(points))}
    for claim in claims:
        theirs, ours = claim.row, rows[claim.design.identity]
        # A figure that their version did not measure is no claim.
        names = (name for name in COMPARED if theirs[name] is not None)
        differing = (name for name in names if not _agree(theirs[name], ours[name], name))
        yield Outcome(claim, ours, [Difference(n, theirs[n], ours[n]) for n in differing])


def _claim(point: Point, runs: Sequence[Run]) -> Claim:
    """Raises `ChoiceError` with the reason if no machine with this version can measure it."""
    if point.is_own:
        raise ChoiceError("the database does not hold the sources of their own RTL")
    try:
        design = Design(Variant.parse(point.variant), point.target, point.flow)
        flow = flow_for(point.target, point.flow)
    except ChoiceError:
        raise ChoiceError("this version does not know its variant, device or flow") from None
    check_types(row := read_row(point, runs))
    last = max((run.seed for run in runs if run.seed is not None), default=0)
    if row.status == "ok" and not row.is_timed:
        last = 0  # A search that has not ended claims no clock.
    effort = Effort(1, last) if flow.numbered == "trial" and last else Effort(last)
    if effort.seeds > MAX_SEEDS or effort.trials > MAX_TRIALS:
        raise ChoiceError("it has more seeds or trials than a sweep runs")
    return Claim(design, row, effort, changes_since(point))


def _missing_tool(claim: Claim) -> str | None:
    design = claim.design
    if claim.effort.seeds and (reason := why_no_clock(design)):
        return reason
    try:
        with Store(None) as scratch:  # A flow looks for its tools when it is made.
            flow_for(design.target, design.flow)(Ledger(design, scratch), claim.effort)
    except ToolError as error:
        return str(error)
    return None


def _agree(theirs: Any, ours: Any, name: str) -> bool:
    is_number = FIELDS[name].kind is float and ours is not None
    return math.isclose(theirs, ours, rel_tol=1e-6) if is_number else bool(theirs == ours)
