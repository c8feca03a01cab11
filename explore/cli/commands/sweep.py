"""`explore sweep`."""

import sys
import time
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from amaranth_src import ChoiceError
from db import Row
from flows.fmax_search import DEFAULT_TRIALS
from reports.summary import summary

from ...design import AnyDesign
from ...measure.catalogue import why_no_clock
from ...paths import expand_home
from ...results.pareto import pareto_fronts
from ...results.rates import several_streams
from ...run.durations import rough_duration
from ...search.refinement import estimates_near_a_front
from ...search.sweep import Route, Sweep, measured_designs
from ...space import Space
from ...space.names import variant_named
from ...space.references import reference_designs
from ...workspace import Workspace
from ..options import (
    JobsOption,
    SeedsOption,
    TimeLimitOption,
    TrialsOption,
    WorkspaceOption,
    note,
    parse_duration,
    with_axes,
)
from ..progress import ShownProgress


@with_axes
def sweep(
    space: Space,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[VARIANT]...", help="Only these; the axes then change them."),
    ] = None,
    route: Annotated[
        Route,
        typer.Option(
            case_sensitive=False,
            help="auto: route each distinct core and estimate its multi-core relatives."
            " all: route every point. none: only synthesize each core.",
        ),
    ] = "auto",
    seeds: SeedsOption = 1,
    trials: TrialsOption = DEFAULT_TRIALS,
    budget: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Stop after this long, as in 30m. Time that the single cores leave goes to"
            " routing the least certain estimates that may be on a Pareto front.",
        ),
    ] = None,
    jobs: JobsOption = None,
    time_limit: TimeLimitOption = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the tools on this Dask scheduler's workers."),
    ] = None,
    no_references: Annotated[
        bool, typer.Option("--no-references", help="Do not measure SHA-256 and SHA3-256 as well.")
    ] = False,
    emit: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write Vivado's jobs here, to run on another machine."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the plan and stop.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Verify and measure a part of the design space. Run it again to go on after a stop."""
    limit = None if time_limit is None else parse_duration(time_limit, "--time-limit")
    deadline = None if budget is None else time.monotonic() + parse_duration(budget, "--budget")
    designs, skipped = space.designs([variant_named(name) for name in names or ()])
    if not designs:
        raise ChoiceError(f"no design is left: {'; '.join(skipped)}")
    folder, say = Workspace(workspace), print if dry_run and not emit else note
    references = [] if no_references else reference_designs(measured_designs(designs, route))
    effort: dict[str, Any] = {"route": route, "seeds": seeds, "trials": trials}
    for reason, count in skipped.items():
        say(f"Skipped {count:,}: {reason}.")
    if emit:
        if budget or scheduler:
            raise ChoiceError(
                "--emit starts no route, so it takes neither --budget nor --scheduler"
            )
        _emit([*designs, *references], expand_home(emit), folder, route, trials, jobs, dry_run)
        return

    def run(designs: list[AnyDesign]) -> tuple[list[Row], bool]:
        """Gives the rows, and whether a job failed."""
        left = None if deadline is None else max(0, deadline - time.monotonic())
        progress = ShownProgress()
        try:
            folder.sweep(
                designs, **effort, jobs=jobs, time_limit=limit, budget=left, observer=progress
            )
        except KeyboardInterrupt:
            note("Stopped. What had finished is stored; the same command goes on from there.")
            raise
        rows = folder.rows_of([*designs, *measured_designs(designs, route)])
        if budget:
            with folder.plan(designs, **effort) as rest:
                _report_budget(rest, rows)
        return rows, _report_problems(rows, folder) or bool(progress.failures)

    with folder.on_cluster(scheduler):
        at_once = min(jobs or folder.default_jobs(designs), folder.runner().slots)
        with folder.plan(designs, **effort) as plan, folder.plan(references, **effort) as after:
            say(_describe(plan, after, at_once))
        if budget:
            say(f"It stops after {budget}; spare time checks estimates.")
        if dry_run:
            return
        from ...dashboard import write_dashboard

        rows, failed = run(designs)
        _print_fronts(rows)
        if after.remaining:
            note(f"Now the reference points. Your own are in {write_dashboard(folder)} already.")
        if references:
            rows, references_failed = run(references)
            failed |= references_failed
            if rows:
                print(
                    f"\nReference points, which are unkeyed 256-bit hashes:\n{summary(rows)}",
                    end="",
                )
    print(f"Dashboard: {write_dashboard(folder)}")
    if failed:
        raise typer.Exit(1)


def _emit(
    designs: list[AnyDesign],
    path: Path,
    folder: Workspace,
    route: Route,
    trials: int,
    jobs: int | None,
    dry_run: bool,
) -> None:
    from ...imports import vivado_batch

    vivado_batch.check(designs, path)
    count = len(measured_designs(designs, route))
    trials *= route != "none"
    print(f"Jobs for {path}: {count:,}, each one synthesis and {trials} trials.", flush=True)
    if dry_run:
        return
    progress = ShownProgress()
    vivado_batch.emit(
        designs, path, folder, route=route, trials=trials, jobs=jobs, observer=progress
    )
    print("In that folder, on a machine with Vivado: vivado -mode batch -source run.tcl")
    print(f"Then bring it back: {folder.command('import', path)}")


def _print_fronts(rows: list[Row]) -> None:
    if front := pareto_fronts(rows):
        print("Pareto fronts of area against Gb/s, for each (c, d) and feed; ~ marks an estimate:")
    if rows:
        print(summary(front or rows), end="")
    sys.stdout.flush()  # a pipe would hold the results back until the references are done
    if caution := several_streams(front or rows):
        note(caution)


def _describe(plan: Sweep, references: Sweep, jobs: int) -> str:
    points, measured = len(plan.designs), len(plan.measured)
    estimated = len(set(plan.designs) - set(plan.measured))
    noun = "point" if points == 1 else "points"
    lines = [f"{points:,} {noun}: {measured:,} to measure, {estimated:,} to estimate."]
    unrouted = {design.target: why_no_clock(design) for design in plan.measured}
    lines += [f"No Fmax on {target}: {reason}." for target, reason in unrouted.items() if reason]
    lines.append(_work(plan, jobs))
    if references.remaining:
        names = " and ".join(dict.fromkeys(m.design.variant.name for m in references.remaining))
        lines.append(f"Then {names} for reference, unless you give --no-references.")
        lines.append(_work(references, jobs))
    return "\n".join(lines)


def _work(plan: Sweep, jobs: int) -> str:
    kinds = Counter(kind for kind, _ in plan.work.elements())
    if not kinds:
        return "All are in the workspace already."
    work = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    duration = rough_duration(plan.expected_seconds(jobs))
    return f"Jobs: {work}. About {duration}, running {jobs} at once."


def _report_budget(rest: Sweep, rows: list[Row]) -> None:
    failed = {row.identity for row in rows if row.status == "failed"}
    if cut := [m.design.variant.name for m in rest.remaining if m.design.identity not in failed]:
        more = f" and {len(cut) - 3:,} more" if len(cut) > 3 else ""
        note(f"The budget left no time for {', '.join(cut[:3])}{more}; the same command goes on.")
    if unsettled := len(estimates_near_a_front(rows)):
        note(f"Estimates that may be on a front, and were not routed in the budget: {unsettled:,}.")


def _report_problems(rows: list[Row], folder: Workspace) -> bool:
    """Says what did not fit, is stale or failed; true if anything failed."""
    if misfits := sum(row.status == "no-fit" for row in rows):
        listing = folder.command("list", "--where", "status=no-fit")
        note(f"Too large for the device: {misfits:,}. See {listing}")
    if stale := sum(row.stale for row in rows):
        note(f"Still stale: {stale:,}. With --route all, a sweep routes several cores again too.")
    failed = [row for row in rows if row.status == "failed" and row.basis != "estimated"]
    for row in failed:
        note(f"{row.variant} failed: {row.reason}")
    if failed:
        logs = folder.command("show", "VARIANT", "--log")
        note(f"{logs} has the logs. The same command tries them again.")
    return bool(failed)


COMMANDS = {"sweep": sweep}
