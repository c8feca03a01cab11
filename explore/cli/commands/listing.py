"""`explore list`."""

import gc
import sys
from itertools import chain, islice
from typing import Annotated, Literal

import typer

from reports.formats import write_csv, write_json
from reports.summary import summary

from ...results.rows import FIELDS
from ...space import Space
from ...workspace import Workspace
from ..options import MessageBytesOption, WhereOption, WorkspaceOption, note, with_axes


@with_axes
def list_rows(
    space: Space,
    where: WhereOption = None,
    message_bytes: MessageBytesOption = None,
    pareto: Annotated[bool, typer.Option("--pareto", help="Only the Pareto fronts.")] = False,
    output_format: Annotated[
        Literal["table", "csv", "json"],
        typer.Option("--format", case_sensitive=False, help="csv and json have every field."),
    ] = "table",
    workspace: WorkspaceOption = None,
) -> None:
    """Print stored results. An axis that is left out filters nothing."""
    gc.disable()  # it would only scan the same rows again and again
    folder = Workspace(workspace)
    rows = folder.each_row(space, where=where or (), message_bytes=message_bytes, pareto=pareto)
    first = list(islice(rows, 1))  # wrong options are refused before anything is printed
    rows = chain(first, rows)
    if output_format == "json":
        write_json(rows, sys.stdout)
    elif output_format == "csv":
        write_csv(rows, FIELDS, sys.stdout)
    elif first:
        print(summary(rows, traffic=message_bytes is not None), end="")
    if not first:
        note(f"explore: nothing in {folder.path} matches; explore sweep measures more designs")
        raise typer.Exit(1)


COMMANDS = {"list": list_rows}
