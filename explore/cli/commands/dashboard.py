"""`explore dashboard`."""

from pathlib import Path
from typing import Annotated

import typer

from ...workspace import Workspace
from ..options import ClockOption, WorkspaceOption


def dashboard(
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="By default dashboard.html in the workspace."
        ),
    ] = None,
    clock: ClockOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the results as one HTML page that works offline, and print its path."""
    from ...dashboard import write_dashboard

    print(write_dashboard(Workspace(workspace), output, clock))


COMMANDS = {"dashboard": dashboard}
