"""`explore table`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from amaranth_src import ChoiceError

from ...measure.libraries import add_library
from ...run.durations import rough_duration
from ...search.sweep import MAX_SEEDS
from ...space.axes import list_items
from ...workspace import Workspace
from ..options import WorkspaceOption, note

if TYPE_CHECKING:
    from reports.table import Table


def table(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, the tables are listed.")
    ] = None,
    joined_with: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="LIST", help="Add your rows to it: own, imported or both."),
    ] = None,
    measure: Annotated[
        bool,
        typer.Option("--measure", help="First run what is missing or stale."),
    ] = False,
    output_format: Annotated[
        Literal["md", "csv", "json", "latex"],
        typer.Option("--format", case_sensitive=False, help="latex is a whole document."),
    ] = "md",
    seeds: Annotated[
        int, typer.Option(min=1, max=MAX_SEEDS, help="With --measure: route seeds 1 to N.")
    ] = 1,
    jobs: Annotated[int | None, typer.Option(min=1, help="With --measure: tools at once.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what --measure would run, and stop.")
    ] = False,
    liberty: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own cell library, for Tillich's tables."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Print a paper's table with this toolkit's figures beside the published ones."""
    from reports.tables import FORMATS

    from ...tables import all_tables, build_table, index

    if joined_with and name is None:
        raise ChoiceError("--with needs the name of a table, as in: table welte-4 --with own")
    sources = list_items(joined_with) if joined_with else []
    library = add_library(liberty) if liberty else None
    folder = Workspace(workspace)

    def command(*words: str) -> str:
        return folder.command(*words, *(("--liberty", liberty) if liberty else ()))

    def tables() -> "list[Table]":
        with folder.store() as store:
            if name is None:
                return all_tables(store, library, command)
            return [build_table(store, name, library, command, joined_with=sources)]

    failed = (measure or dry_run) and _measure(folder, tables(), seeds, jobs, dry_run)
    if dry_run:
        return
    result = index(tables(), command) if name is None else tables()[0]
    if not result.rows:
        note(f"explore: {_no_rows(result.name, folder)}")
        raise typer.Exit(1)
    for source in sources:
        if not any(row.get("source") == source for row in result.rows):
            note(f"--with adds nothing: {_no_rows(source, folder)}.")
    print(FORMATS[output_format](result), end="")
    if output_format in ("csv", "json") and name is not None:
        for text in result.general_notes:
            note(text)
    if failed:
        raise typer.Exit(1)


def _no_rows(source: str, folder: Workspace) -> str:
    words = ("measure", "FILE.v") if source == "own" else ("import", "FILE.csv")
    return f"there are no {source} rows; {folder.command(*words)} adds some"


def _measure(
    folder: Workspace, tables: "list[Table]", seeds: int, jobs: int | None, dry_run: bool
) -> bool:
    """Prints the plan and then runs it. The result is true if a job failed."""
    from ...bench import software_rate
    from ...dashboard import write_dashboard
    from ..progress import ShownProgress

    rows = [row for table in tables for row in table.rows]
    wanted = {row["to_measure"]: row for row in rows if row.get("to_measure")}
    # Several cores are estimated from one, unless their own route is stale: it would stay so.
    designs = [d for d, row in wanted.items() if row.get("stale") and not row.get("estimated")]
    designs += [design.single_core for design in wanted]
    jobs, say = jobs or folder.default_jobs(designs), print if dry_run else note
    with folder.plan(designs, route="all", seeds=seeds) as plan:
        for measurement, kinds in plan.remaining.items():
            variant, target, flow = measurement.design
            say(f"{variant} on {target} ({flow}): {', '.join(kinds)}")
        if plan.remaining:
            say(f"About {rough_duration(plan.expected_seconds(jobs))}, running {jobs} at once.")
        else:
            say("No design is left that can be measured here.")
    if dry_run or not wanted:
        return False
    with folder.store(create=True) as store:
        store.add_points(design.point for design in wanted)
        # Software is timed before the tools start, so that they do not share its caches.
        if any("software_gbps" in row for row in rows):
            software_rate.measure_all(store)
    progress = ShownProgress()
    folder.sweep(designs, route="all", seeds=seeds, jobs=jobs, observer=progress)
    note(f"Dashboard: {write_dashboard(folder)}")
    return bool(progress.failures)


COMMANDS = {"table": table}
