"""`explore reproduce`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from amaranth_src import ChoiceError
from db import FIELDS, Identity
from reports.formats import aligned, as_json

from ...paths import expand_home
from ...results.conditions import parse_conditions
from ...run.durations import rough_duration
from ...space import Space
from ...workspace import Workspace
from ..options import JobsOption, WhereOption, WorkspaceOption, note, with_axes
from ..progress import ShownProgress

if TYPE_CHECKING:
    from ...imports.reproduction import Difference, Outcome


@with_axes
def reproduce(
    space: Space,
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A colleague's results.sqlite, or its folder.")
    ],
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only so many rows, chosen at random.")
    ] = None,
    sample_seed: Annotated[
        int, typer.Option(metavar="N", help="Another number draws another sample.")
    ] = 1,
    where: WhereOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be measured, and stop.")
    ] = False,
    output_format: Annotated[
        Literal["table", "json"], typer.Option("--format", case_sensitive=False)
    ] = "table",
    jobs: JobsOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Measure a colleague's rows again, and report each difference.

    Their file is only read, and your own results are neither used nor changed.
    """
    from ...imports.reproduction import outcomes, place_for, read_claims, sampled, sweeps

    path = _database(expand_home(path))
    chosen, obstacles = read_claims(path, space, parse_conditions(where or ()))
    claims = sampled(chosen, sample, sample_seed) if sample else chosen
    for line in _obstacle_lines(obstacles):
        note(line)
    if not claims:
        note(f"explore: {path} has no matching row that can be measured here")
        raise typer.Exit(1)

    place, progress = place_for(path, Workspace(workspace)), ShownProgress()
    jobs = jobs or place.default_jobs(claim.design for claim in claims)
    with place.store(create=not dry_run) as store:
        plans = sweeps(claims, store)
        left = [measurement.design for plan in plans for measurement in plan.remaining]
        seconds = sum(plan.expected_seconds(jobs) for plan in plans)
        say = print if dry_run else note
        if dry_run:
            print("".join(f"{_named(design.identity)}\n" for design in left), end="")
        if done := len(claims) - len(left):
            say(f"Rows that were measured before: {done:,}. To start afresh, remove {place.path}.")
        if left:
            say(f"Rows to measure: {len(left):,}. About {rough_duration(seconds)}, {jobs} at once.")
        if dry_run:
            return
        for plan in plans:
            plan.run(place.runner(), jobs=jobs, observer=progress)
        results = list(outcomes(claims, store))
    place.clean()  # The runs and their logs are in its database.

    differing = sum(bool(outcome.differences) for outcome in results)
    if output_format == "json":
        print(as_json([*map(_record, results), *map(_skipped, obstacles.items())]), end="")
    else:
        print("".join(line for outcome in results for line in _report(outcome)))
        counts = {"the same": len(results) - differing, "different": differing}
        counts |= {
            "outside the sample": len(chosen) - len(claims),
            "not measurable": len(obstacles),
        }
        print(f"Rows: {', '.join(f'{count:,} {text}' for text, count in counts.items())}.")
    if differing:
        note(f"{place.command('show', 'VARIANT', '--log')} has the new runs.")
        raise typer.Exit(1)


def _database(path: Path) -> Path:
    file = Workspace(path).database if path.is_dir() else path
    if not file.is_file():
        raise ChoiceError(f"{file} does not exist; name a results.sqlite or its folder")
    return file


def _named(identity: Identity) -> str:
    return "{} on {} ({})".format(*identity)


def _obstacle_lines(obstacles: Mapping[Identity, str]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for identity, reason in obstacles.items():
        by_reason[reason].append(identity)
    for reason, (first, *others) in by_reason.items():
        more = f" and {len(others):,} more" * bool(others)
        yield f"Not measurable: {_named(first)}{more}: {reason}."


def _report(outcome: "Outcome") -> Iterator[str]:
    claim, ours, differences = outcome
    yield f"{'differs' if differences else 'same':7}  {_named(ours.identity)}\n"
    if not differences:
        return
    table = aligned(["field", "theirs", "ours", "change"], list(map(_cells, differences)))
    reasons = {"Their reason": claim.row.reason, "Our reason": ours.reason}
    if claim.row.reason == ours.reason:
        reasons = {}
    lines = [
        *table.splitlines(),
        *(f"{whose}: {reason}" for whose, reason in reasons.items() if reason),
        f"Not as on their machine: {', '.join(claim.changes)}."
        if claim.changes
        else "Their file names the same sources and tool versions as are here.",
    ]
    yield from (f"{'':9}{line}\n" for line in lines)


def _cells(difference: "Difference") -> list[str]:
    name, theirs, ours = difference
    is_number = FIELDS[name].kind in (int, float)
    texts = ["-" if x is None else f"{x:,.7g}" if is_number else str(x) for x in (theirs, ours)]
    has_ratio = is_number and theirs and ours is not None
    return [name, *texts, f"{ours / theirs - 1:+.2%}" if has_ratio else ""]


def _identity(identity: Identity) -> dict[str, str]:
    return dict(zip(("variant", "target", "flow"), identity, strict=True))


def _record(outcome: "Outcome") -> dict[str, Any]:
    claim, ours, differences = outcome
    return _identity(ours.identity) | {
        "outcome": "differs" if differences else "same",
        "differences": [difference._asdict() for difference in differences],
        "changes": claim.changes,
        "reason": ours.reason,
    }


def _skipped(obstacle: tuple[Identity, str]) -> dict[str, Any]:
    identity, reason = obstacle
    blank = {"outcome": "not measurable", "differences": [], "changes": [], "reason": reason}
    return _identity(identity) | blank


COMMANDS = {"reproduce": reproduce}
