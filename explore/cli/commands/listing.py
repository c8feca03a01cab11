"""`explore list`."""

import sys
from typing import Annotated, Literal

import typer

from db import Row
from reports.formats import write_csv, write_json
from reports.summary import summary, summary_table

from ...results.rates import several_streams
from ...results.rows import COLUMNS
from ...space import Space
from ...workspace import Workspace
from ..documents import as_document
from ..options import (
    ClockOption,
    MessageBytesOption,
    ParetoOption,
    WhereOption,
    WorkspaceOption,
    note,
    with_axes,
)
from ..progress import ShownProgress


@with_axes
def list_rows(
    space: Space,
    where: WhereOption = None,
    message_bytes: MessageBytesOption = None,
    clock: ClockOption = None,
    pareto: ParetoOption = False,
    output_format: Annotated[
        Literal["table", "csv", "json", "md", "latex"],
        typer.Option("--format", case_sensitive=False, help="csv and json have every field."),
    ] = "table",
    workspace: WorkspaceOption = None,
) -> None:
    """Print stored results. An axis that is left out filters nothing."""
    folder = Workspace(workspace)
    progress, traffic = ShownProgress(), message_bytes is not None
    rows = list(
        folder.select(
            space,
            where=where or (),
            message_bytes=message_bytes,
            clock=clock,
            pareto=pareto,
            observer=progress,
        )
    )
    if output_format == "json":
        write_json(map(Row.as_dict, rows), sys.stdout)
    elif output_format == "csv":
        write_csv(map(Row.as_dict, rows), COLUMNS, sys.stdout)
    elif rows and output_format == "table":
        print(summary(rows, traffic=traffic), end="")
    elif rows:
        print(
            as_document(summary_table(rows, traffic=traffic), rows, folder, output_format), end=""
        )
    if rows and clock and output_format == "table":
        note(f"The rates are at {clock:g} MHz, which each of these designs reaches.")
    if output_format == "table" and (caution := several_streams(rows)):
        note(caution)
    if stale := sum(row.stale for row in rows):
        note(
            f"Stale rows: {stale:,}. {folder.command('show', 'VARIANT')} says why, and what to run."
        )
    if not rows:
        note(f"explore: nothing in {folder.path} matches; {folder.command('sweep')} measures more")
    if not rows or progress.failures:
        raise typer.Exit(1)


COMMANDS = {"list": list_rows}
