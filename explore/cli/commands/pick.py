"""`explore pick`."""

from typing import Annotated, Literal

import typer

from db import FIELDS, Row
from db.fields import FIGURES
from reports.formats import as_json
from reports.summary import basis, figure, summary

from ...measure.catalogue import why_no_clock
from ...own_cores.stored import UNVERIFIED
from ...search.pick.standings import Pick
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
from ..progress import ShownProgress

#: The winner and the runners-up.
SHOWN = 5


@with_axes
def pick(
    space: Space,
    where: WhereOption = None,
    message_bytes: MessageBytesOption = None,
    maximize: Annotated[
        str | None,
        typer.Option(
            metavar="FIELD", help=f"One of {', '.join(FIGURES)}; by default, rate per area."
        ),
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
    folder, seconds = Workspace(workspace), parse_duration(budget, "--budget", may_be_zero=True)
    with ShownProgress() as progress:
        result = folder.pick(
            space,
            where=where or (),
            message_bytes=message_bytes,
            maximize=maximize,
            minimize=minimize,
            budget=seconds,
            jobs=jobs,
            observer=progress,
        )
    shown = result.ranking[:SHOWN]
    if output_format == "json":
        more = {"unconfirmed": [design.variant.name for design in result.contenders]}
        rows = [
            row.as_dict() | {"export_command": folder.export_command(row)} | more for row in shown
        ]
        print(as_json(rows), end="")
    elif shown:
        traffic = message_bytes is not None or FIELDS[result.goal.field].per_message
        print(_verdict(result), summary(shown, traffic=traffic), sep="\n\n")
        print(folder.export_command(shown[0]) or f"{shown[0].variant}: {UNVERIFIED}")
    _print_left_out(result)
    _print_open_questions(result, budget, folder)
    if not shown or progress.failures:
        raise typer.Exit(1)


def _verdict(result: Pick) -> str:
    winner, goal = result.ranking[0], result.goal
    title = "Best so far" if result.contenders else "Winner"
    title += ", unverified" if winner.is_own else ""
    text = (
        f"{title}: {winner.variant} on {winner['target']}, with the {goal}"
        f" ({_value(winner, goal.field)}) of {result.candidates:,} candidates."
    )
    if winner["cores"] > 1:
        text += f"\nIts {winner['cores']} cores need a stream each; --cores 1 keeps to one stream."
    return text


def _print_left_out(result: Pick) -> None:
    for row in result.failures:
        note(f"{row.variant} is left out until a sweep tries it again: {row.reason}")
    for design in result.stale:
        if design.point.is_own:
            note(f"{design.variant} is stale, and left out until you measure it again.")


def _print_open_questions(result: Pick, budget: str, folder: Workspace) -> None:
    obstacles = {why_no_clock(design) for design in result.contenders}
    if obstacles and None not in obstacles:
        note(f"{len(result.contenders):,} designs that could win cannot be routed here:")
        note("; ".join(sorted(map(str, obstacles))) + ".")
    elif result.contenders:
        found = "could still win" if result.ranking else "could meet the limits, and none is routed"
        note(
            f"The budget of {budget} ran out; the same command goes on. Unconfirmed, these {found}:"
        )
        for design, (row, _) in result.contenders.items():
            field = result.goal.field
            known = "" if row[field] is None else f", {field} {_value(row, field)}"
            standing = row.basis or ("stale" if design in result.stale else "not measured")
            note(f"  {row.variant} on {design.target}: {standing}{known}")
    elif miss := result.nearest:
        limits = " and ".join(limit.text for limit in result.binding)
        figures = ", ".join(f"{x.field} {_value(miss, x.field)}" for x in result.binding)
        note(f"explore: none of {result.candidates:,} candidates fits; what binds is {limits}.")
        note(f"Nearest miss: {miss.variant} ({basis(miss)}), with {figures}.")
        note("Naming an axis, as in --arch all or --depth all, widens the search.")
    elif not result.ranking:
        note(
            f"explore: none of {result.candidates:,} candidates is routed on the device with a"
            f" figure for {result.goal.field} and for each limit;"
            f" {folder.command('list')} shows what they have"
        )


def _value(row: Row, name: str) -> str:
    return figure(row, name) if name in FIGURES else str(row[name])


COMMANDS = {"pick": pick}
