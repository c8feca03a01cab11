"""`explore pick`."""

from typing import Annotated, Any, Literal

import typer

from amaranth_src.axes import stream_count
from db import FIELDS, Row
from db.fields import FIGURES
from reports.formats import as_json
from reports.summary import basis, figure, summary

from ...measure.catalogue import why_no_clock
from ...own_cores.stored import UNVERIFIED
from ...results.rates import several_streams
from ...search.pick.question import LINE_RATE
from ...search.pick.standings import Alternative, Pick
from ...space import Space
from ...workspace import Workspace
from ..options import (
    ClockOption,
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
#: How many of the unconfirmed designs are named.
NAMED = 3


@with_axes
def pick(
    space: Space,
    where: WhereOption = None,
    message_bytes: MessageBytesOption = None,
    clock: ClockOption = None,
    line_rate: Annotated[
        str | None,
        typer.Option(
            metavar="RATE", help="Only what holds one such link, as in 10G, with no stall."
        ),
    ] = None,
    frame_bytes: Annotated[
        str | None,
        typer.Option(metavar="RANGE", help="The link's frames, in any mix; by default 64..1518."),
    ] = None,
    traffic: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Your own frames: pcap, pcapng, or a size on each line."),
    ] = None,
    gap_bytes: Annotated[
        int | None,
        typer.Option(metavar="N", help="Link time between frames; by default Ethernet's 20."),
    ] = None,
    unhashed_bytes: Annotated[
        int | None,
        typer.Option(metavar="N", help="Of each frame, not hashed; by default the FCS's 4."),
    ] = None,
    board: Annotated[
        str | None,
        typer.Option(
            "--board", metavar="BOARD", help="Only what fits this board with its test bed."
        ),
    ] = None,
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
    """Find the best design within limits, routing only what could still win.

    Unless told otherwise it picks among all SipHash-2-4 cores that take an ordinary stream.
    """
    folder, seconds = Workspace(workspace), parse_duration(budget, "--budget", may_be_zero=True)
    question: dict[str, Any] = {
        "where": where or [],
        "message_bytes": message_bytes,
        "clock": clock,
        "line_rate": line_rate,
        "frame_bytes": frame_bytes,
        "traffic": traffic,
        "gap_bytes": gap_bytes,
        "unhashed_bytes": unhashed_bytes,
    }
    question |= {"maximize": maximize, "minimize": minimize, "budget": seconds, "jobs": jobs}
    progress = ShownProgress()
    if board is None:
        result, is_confirmed = folder.pick(space, **question, observer=progress), True
    else:
        from ...export.board_pick import pick_for_board

        result, is_confirmed = pick_for_board(
            board, space, folder, tell=note, **question, observer=progress
        )

    def export_command(row: Row) -> str | None:
        if board is None:
            return folder.export_command(row)
        at = () if clock is None else ("--clock", f"{clock:g}")
        return folder.command("export", row.variant, "--board", board, *at, "-o", row.variant)

    shown = result.ranking[:SHOWN]
    if output_format == "json":
        more = {"unconfirmed": [design.variant.name for design in result.contenders]}
        more["tied"] = [row.variant for row in result.tied]
        rows = [row.as_dict() | {"export_command": export_command(row)} | more for row in shown]
        print(as_json(rows), end="")
    elif shown:
        per_message = message_bytes is not None or FIELDS[result.goal.field].per_message
        table = summary(shown, traffic=per_message, also=[LINE_RATE] if result.traffic else [])
        print(_verdict(result, is_confirmed, folder), table, sep="\n\n")
        if easier := [_easier(each, result) for each in result.easier]:
            print(*easier, "", sep="\n")
        print(export_command(shown[0]) or f"{shown[0].variant}: {UNVERIFIED}")
    if shown and not is_confirmed:
        note("The budget left no time to route it with the test bed, so it may not fit the board.")
    _print_left_out(result)
    _print_open_questions(result, budget, folder)
    if not shown or progress.failures:
        raise typer.Exit(1)


def _verdict(result: Pick, is_confirmed: bool, folder: Workspace) -> str:
    winner, goal = result.ranking[0], result.goal
    title = "Winner" if is_confirmed and not result.contenders else "Best so far"
    title += ", unverified" if winner.is_own else ""
    text = (
        f"{title}: {winner.variant} on {winner['target']}, with the {goal}"
        f" ({_value(winner, goal.field)}) of {result.candidates:,} candidates."
    )
    if (streams := stream_count(winner.axes)) > 1:
        text += f"\nIts {streams} cores need a stream each; --streams one keeps to one stream."
    elif caution := several_streams(result.ranking[:SHOWN]):
        text += f"\n{caution}"
    if winner.clock_mhz:
        text += f"\nThe rates are at your clock of {winner.clock_mhz:g} MHz."
    if result.traffic and winner.line_gbps:
        each = "Each stream" if streams > 1 else "It"
        text += (
            f"\n{each} holds a link of {_value(winner, LINE_RATE)} Gb/s on {result.traffic.name}."
        )
    if result.worst_mix:
        text += f"\nThe worst mix found: {result.worst_mix}."
    if result.tied:
        names = [row.variant for row in result.tied]
        text += f"\nIt is a tie with {' and '.join(names)}, within the noise between seeds."
        if not any(row.is_own for row in result.ranking) and winner.seeds == 1:
            place = "--target", winner["target"], "--flow", winner["flow"]
            options = *place, "--route", "all", "--seeds", 5, "--no-references"
            text += f"\nTo settle it: {folder.command('sweep', winner.variant, *names, *options)}"
    return text


def _easier(alternative: Alternative, result: Pick) -> str:
    row, field = alternative.row, result.goal.field
    if row is None:
        return f"If {alternative.demand}: add {alternative.option} to see what that gives."
    change = f", {row[field] / best - 1:+.0%}" if (best := result.ranking[0][field]) else ""
    source = " in our survey" if alternative.is_surveyed else ""
    return (
        f"If {alternative.demand} ({alternative.option}): {field} {_value(row, field)}{change},"
        f" for {row.variant}{source}."
    )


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
        note(f"The budget of {budget} ran out; the same command goes on.")
        note(f"Unconfirmed: {len(result.contenders):,} {found}. The most promising:")
        for design, (row, *_) in list(result.contenders.items())[:NAMED]:
            field = result.goal.field
            known = "" if row[field] is None else f", {field} {_value(row, field)}"
            standing = row.basis or ("stale" if design in result.stale else "not measured")
            note(f"  {row.variant} on {design.target}: {standing}{known}")
    elif miss := result.nearest:
        limits = " and ".join(limit.text for limit in result.binding)
        figures = ", ".join(f"{x.field} {_value(miss, x.field)}" for x in result.binding)
        note(
            f"explore: none of {result.candidates:,} candidates fits; what binds is {limits}."
            f" Nearest miss: {miss.variant} ({basis(miss)}), with {figures}."
        )
    elif not result.ranking:
        note(
            f"explore: none of {result.candidates:,} candidates is routed on the device with a"
            f" figure for {result.goal.field} and for each limit;"
            f" {folder.command('list')} shows what they have"
        )


def _value(row: Row, name: str) -> str:
    return figure(row, name) if name in FIGURES else str(row[name])


COMMANDS = {"pick": pick}
