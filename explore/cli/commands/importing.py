"""`explore import`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import typer

from amaranth_src import ChoiceError

from ...paths import expand_home
from ...workspace import Workspace
from ..options import WorkspaceOption, note
from ..progress import ShownProgress

SQLITE_MARK = b"SQLite format 3\0"
KINDS_BY_SUFFIX = {
    **dict.fromkeys((".sqlite", ".sqlite3", ".db"), "database"),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "workbook"),
}


class Options(NamedTuple):
    decimal: str | None
    replace: bool


def import_path(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="Another workspace or its results.sqlite, a CSV file of figures,"
            " or a folder from sweep --emit.",
        ),
    ],
    decimal: Annotated[
        Literal["point", "comma"] | None,
        typer.Option(case_sensitive=False, help="The decimal mark, if the file leaves it open."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop all the rows that were imported before.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Add a colleague's results, other people's figures, or Vivado jobs that ran elsewhere."""
    path = expand_home(path)
    if not path.exists():
        raise ChoiceError(f"{path} does not exist")
    kind = _kind(path)
    if kind not in IMPORTERS:
        raise ChoiceError(f"{path} is a {kind}; save the figures as a CSV file and import that")
    if kind != "text" and (decimal or replace):
        raise ChoiceError(f"--decimal and --replace are for CSV files, not {kind}s")
    IMPORTERS[kind](path, Workspace(workspace), Options(decimal, replace))


def _kind(path: Path) -> str:
    from ...imports.vivado_batch import MANIFEST

    if path.is_dir():
        is_workspace = Workspace(path).database.exists() and not (path / MANIFEST).exists()
        return "database" if is_workspace else "folder"
    if path.is_file():  # a pipe can be read only once
        with path.open("rb") as file:
            if file.read(len(SQLITE_MARK)) == SQLITE_MARK:
                return "database"
    return KINDS_BY_SUFFIX.get(path.suffix.lower(), "text")


def _import_database(path: Path, folder: Workspace, options: Options) -> None:
    from ...dashboard import write_dashboard
    from ...imports.database import merge_into

    summary, remarks = merge_into(folder, Workspace(path).database if path.is_dir() else path)
    for remark in remarks:
        note(remark)
    print(f"{summary}\nDashboard: {write_dashboard(folder)}")


def _import_csv(path: Path, folder: Workspace, options: Options) -> None:
    from db.imported import RATE, add_imported

    from ...dashboard import write_dashboard
    from ...imports.csv_file import read_figures

    rows, ignored = read_figures(path, options.decimal)
    with folder.store(create=True) as store:
        new = add_imported(store, rows, replace=options.replace)
    if ignored:
        note(f"Columns that are not known, and were left out: {', '.join(map(repr, ignored))}")
    for row in rows:
        if flag := RATE(row):
            note(f"{row['label']} does not add up: {flag}")
    shown_by = folder.command("table", "imported")
    print(f"Rows: {new:,} new, {len(rows) - new:,} updated. {shown_by} shows them.")
    print(f"Dashboard: {write_dashboard(folder)}")


def _import_jobs(path: Path, folder: Workspace, options: Options) -> None:
    from reports.summary import summary

    from ...dashboard import write_dashboard
    from ...imports.vivado_batch import bring_back

    progress = ShownProgress()
    rows, waiting = bring_back(path, folder, progress)
    print(f"{summary(rows)}Dashboard: {write_dashboard(folder)}")
    for design in waiting:
        note(f"{design.variant} on {design.target} has not run yet.")
    if progress.failures:
        logs = folder.command("show", "VARIANT", "--log")
        note(f"{logs} has the logs. run.tcl tries failed runs again.")
        raise typer.Exit(1)


IMPORTERS: dict[str, Callable[[Path, Workspace, Options], None]] = {
    "text": _import_csv,
    "folder": _import_jobs,
    "database": _import_database,
}
COMMANDS = {"import": import_path}
