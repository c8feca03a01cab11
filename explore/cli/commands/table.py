"""`explore table`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ...measure.flow import Effort
from ...measure.libraries import add_library
from ...run.durations import rough_duration
from ...search.sweep import MAX_SEEDS, Sweep, default_jobs
from ...workspace import Workspace
from ..options import WorkspaceOption, note

if TYPE_CHECKING:
    from ...tables import Recipe


def table(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, the tables are listed.")
    ] = None,
    measure: Annotated[
        bool, typer.Option("--measure", help="First run what is missing; with no NAME, for all.")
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

    from ...tables import RECIPES, build_table, find_recipe, index

    library = add_library(liberty) if liberty else None
    recipes = [find_recipe(each, library) for each in (RECIPES if name is None else [name])]
    folder = Workspace(workspace)
    failed = (measure or dry_run) and _measure(folder, recipes, seeds, jobs, dry_run)
    if dry_run:
        return
    with folder.store() as store:
        result = index(store, library) if name is None else build_table(store, name, library)
    if not result.rows:
        command = "measure FILE.v" if result.name == "own" else "import FILE.csv"
        note(f"explore: {folder.path} has no {result.name} rows; explore {command} adds some")
        raise typer.Exit(1)
    print(FORMATS[output_format](result), end="")
    if output_format in ("csv", "json") and name is not None:
        for text in result.general_notes:
            note(text)
    if failed:
        raise typer.Exit(1)


def _measure(
    folder: Workspace, recipes: "list[Recipe]", seeds: int, jobs: int | None, dry_run: bool
) -> bool:
    """Says what it will run before it does; true if a job failed."""
    from ...bench.software_rate import measure_all
    from ...dashboard import write_dashboard
    from ...tables.welte_system import SystemThroughput
    from ..progress import ShownProgress

    wanted = dict.fromkeys(design for recipe in recipes for design in recipe.counterparts())
    designs = [counterpart.design() for counterpart in wanted if not counterpart.obstacle]
    jobs, say = jobs or default_jobs(designs), print if dry_run else note
    with folder.store(create=bool(designs) and not dry_run) as store:
        plan = Sweep(store, designs, "auto", Effort(seeds))
        for measurement, kinds in plan.remaining.items():
            variant, target, flow = measurement.design
            say(f"{variant} on {target} ({flow}): {', '.join(kinds)}")
        if plan.remaining:
            say(f"About {rough_duration(plan.expected_seconds(jobs))}, running {jobs} at once.")
        else:
            say("No design is left that can be measured here.")
        if dry_run:
            return False
        # Before the tools start, so that they do not share the CPU's caches with it.
        if any(isinstance(recipe, SystemThroughput) for recipe in recipes):
            measure_all(store)
        with ShownProgress() as progress:
            plan.run(folder.runner(), jobs=jobs, observer=progress)
    note(f"Dashboard: {write_dashboard(folder)}")
    return bool(progress.failures)


COMMANDS = {"table": table}
