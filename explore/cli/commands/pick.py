"""`explore pick`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from db import Run
from reports.formats import as_json
from reports.summary import basis, figure, summary

from ...measure.measurement import Job, why_no_clock
from ...own_cores.stored import UNVERIFIED
from ...results.rows import Row
from ...run.scheduler import Observer
from ...search.pick import Pick
from ...search.pick.question import GOALS
from ...space import Space
from ...workspace import Workspace
from ..options import (
    JobsOption,
    MessageBytesOption,
    WhereOption,
    WorkspaceOption,
    note,
    parse_duration,
    with_axes,
)

#: The winner and the runners-up.
SHOWN = 5


@with_axes
def pick(
    space: Space,
    where: WhereOption = None,
    message_bytes: MessageBytesOption = None,
    maximize: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help=f"By default the first of: {', '.join(GOALS)}."),
    ] = None,
    minimize: Annotated[
        str | None, typer.Option(metavar="FIELD", help="Instead of --maximize.")
    ] = None,
    budget: Annotated[
        str, typer.Option(metavar="TIME", help="Stop the tools after this long; 0 starts none.")
    ] = "10m",
    jobs: JobsOption = None,
    output_format: Annotated[
        Literal["table", "json"],
        typer.Option("--format", case_sensitive=False, help="json has every field."),
    ] = "table",
    workspace: WorkspaceOption = None,
) -> None:
    """Find the best design within limits, routing candidates until the winner is certain.

    Unless told otherwise it picks among SipHash-2-4 cores that take an ordinary stream.
    """
    progress = _Progress()
    result = Workspace(workspace).pick(
        space,
        where=where or (),
        message_bytes=message_bytes,
        maximize=maximize,
        minimize=minimize,
        budget=parse_duration(budget, "--budget", may_be_zero=True),
        jobs=jobs,
        observer=progress,
    )
    shown = result.rows[:SHOWN]
    if output_format == "json":
        more = {"unconfirmed": [row["variant"] for row in result.unconfirmed]}
        rows = [row | {"export_command": _export_command(row, workspace)} | more for row in shown]
        print(as_json(rows), end="")
    elif shown:
        traffic = message_bytes is not None or result.goal.field in ("mpps", "latency_ns")
        print(_verdict(result), summary(shown, traffic=traffic), sep="\n\n")
        print(_export_command(shown[0], workspace) or f"{shown[0]['variant']}: {UNVERIFIED}")
    _print_doubts(result, budget)
    if not shown or progress.failures:
        raise typer.Exit(1)


class _Progress(Observer):
    failures = 0

    def started(self, job: Job) -> None:
        if job.plan.kind in ("verification", "route", "trial"):
            note(f"{job.design.variant}: {job.plan.kind}...")

    def finished(self, job: Job, run: Run | None) -> None:
        from ..progress import describe_run

        if run:
            self.failures += run.status == "failed"
            note(f"{job.design.variant}: {describe_run(run)}")


def _verdict(result: Pick) -> str:
    winner, goal = result.rows[0], result.goal
    title = "Best so far" if result.contenders else "Winner"
    title += "" if winner["verified"] else ", unverified"
    text = (
        f"{title}: {winner['variant']} on {winner['target']}, with the {goal}"
        f" ({_value(winner, goal.field)}) of {result.candidates:,} candidates."
    )
    if winner["cores"] > 1:
        text += f"\nIts {winner['cores']} cores need a stream each; --cores 1 keeps to one stream."
    return text


def _print_doubts(result: Pick, budget: str) -> None:
    for row in result.failed:
        note(f"{row['variant']} is left out until explore sweep tries it again: {row['reason']}")
    obstacles = {why_no_clock(design) for design in result.contenders}
    if obstacles and None not in obstacles:
        note(f"{len(result.contenders):,} designs that could win cannot be routed here:")
        note("; ".join(sorted(map(str, obstacles))) + ".")
    elif result.contenders:
        found = "could still win" if result.winner else "could meet the limits, and none is routed"
        note(
            f"The budget of {budget} ran out; the same command goes on. Unconfirmed, these {found}:"
        )
        for row in result.unconfirmed:
            note(f"  {row['variant']} on {row['target']}: {_standing(row, result.goal.field)}")
    elif miss := result.nearest_miss:
        limits = " and ".join(limit.text for limit in result.binding)
        figures = ", ".join(f"{x.field} {_value(miss, x.field)}" for x in result.binding)
        note(f"explore: none of {result.candidates:,} candidates fits; what binds is {limits}.")
        note(f"Nearest miss: {miss['variant']} ({basis(miss)}), with {figures}.")
        note("Naming an axis, as in --arch all or --depth all, widens the search.")
    elif not result.winner:
        note(
            f"explore: none of {result.candidates:,} candidates is routed on the device with a"
            f" figure for {result.goal.field} and for each limit; explore list shows what they have"
        )


def _standing(row: Row, field: str) -> str:
    known = "" if row[field] is None else f", {field} {_value(row, field)}"
    return f"{row['basis'] or 'not measured'}{known}"


def _value(row: Row, field: str) -> str:
    if isinstance(row[field], str):
        return str(row[field])
    return figure(row, field, ",.0f" if row[field] >= 1000 else ".4g")


def _export_command(row: Row, workspace: Path | None) -> str | None:
    if not row["verified"]:
        return None
    words = ["explore", "export", row["variant"], "--rtl", "--target", row["target"]]
    words += ["-o", row["variant"], *(["--workspace", str(workspace)] if workspace else [])]
    return shlex.join(words)


COMMANDS = {"pick": pick}
