"""`explore sweep`."""

import shlex
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from amaranth_src import ChoiceError
from flows.fmax_search import DEFAULT_TRIALS
from reports.summary import summary

from ...measure.measurement import why_no_clock
from ...paths import expand_home
from ...results.pareto import pareto_fronts
from ...results.rows import Row
from ...run.durations import spoken
from ...search.refinement import doubts
from ...search.sweep import Route, Sweep, measured_designs
from ...space import Design, Space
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


@with_axes
def sweep(
    space: Space,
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
    designs, skipped = space.designs()
    if not designs:
        raise ChoiceError(f"no design is left: {'; '.join(skipped)}")
    folder = Workspace(workspace)
    landmarks = [] if no_references else reference_designs(measured_designs(designs, route))
    if emit and budget:
        raise ChoiceError("--emit starts no route that --budget could stop; drop one of them")
    if emit and scheduler:
        raise ChoiceError("--emit writes jobs for a machine without Dask; drop it or --scheduler")
    if emit:
        for reason, count in skipped.items():
            note(f"Skipped {count:,}: {reason}.")
        _emit([*designs, *landmarks], expand_home(emit), folder, route, trials, jobs, dry_run)
        return
    with folder.on_cluster(scheduler), folder.store(create=not dry_run) as store:
        jobs = jobs or folder.default_jobs(designs)
        at_once = min(jobs, folder.runner().slots)
        plan = Sweep(store, designs, route=route, seeds=seeds, trials=trials)
        references = Sweep(store, landmarks, route=route, seeds=seeds, trials=trials)
        (print if dry_run else note)(_describe(plan, references, skipped, at_once))
        if budget:
            (print if dry_run else note)(f"It stops after {budget}; spare time checks estimates.")
        if dry_run:
            return
        from ...dashboard import write_dashboard

        failed = _run(plan, folder, jobs, limit, deadline, _print_fronts)
        if references.remaining:
            note(f"Now the reference points. Your own are in {write_dashboard(folder)} already.")
        if landmarks:
            failed |= _run(references, folder, jobs, limit, deadline, _print_references)
    print(f"Dashboard: {write_dashboard(folder)}")
    if failed:
        raise typer.Exit(1)


def _emit(
    designs: list[Design],
    path: Path,
    folder: Workspace,
    route: Route,
    trials: int,
    jobs: int | None,
    dry_run: bool,
) -> None:
    from ...imports import vivado_batch
    from ..progress import SweepProgress

    vivado_batch.check(designs, path)
    count = len(measured_designs(designs, route))
    trials *= route != "none"
    print(f"Jobs for {path}: {count:,}, each one synthesis and {trials} trials.", flush=True)
    if dry_run:
        return
    with SweepProgress() as progress:
        vivado_batch.emit(
            designs, path, folder, route=route, trials=trials, jobs=jobs, observer=progress
        )
    print("In that folder, on a machine with Vivado: vivado -mode batch -source run.tcl")
    print(f"Then bring it back: explore import {shlex.quote(str(path))}")


def _run(
    plan: Sweep,
    folder: Workspace,
    jobs: int,
    limit: float | None,
    deadline: float | None,
    print_rows: Callable[[list[Row]], None],
) -> bool:
    """Runs a plan and prints its results; true if anything failed."""
    from ..progress import SweepProgress

    try:
        with SweepProgress(plan) as progress:
            rows = plan.run(
                folder.runner(), jobs=jobs, time_limit=limit, deadline=deadline, observer=progress
            )
    except KeyboardInterrupt:
        note("Stopped. What had finished is stored; the same command goes on from there.")
        raise
    if rows:
        print_rows(rows)
    if deadline is not None:
        _report_budget(plan, rows)
    sys.stdout.flush()  # a pipe would hold the results back until the references are done
    return _report_misfits(rows) or bool(progress.failures)


def _print_fronts(rows: list[Row]) -> None:
    front = pareto_fronts(rows)
    if front:
        print("Pareto fronts of area against Gb/s, for each (c, d) and feed; ~ marks an estimate:")
    print(summary(front or rows), end="")


def _print_references(rows: list[Row]) -> None:
    print("\nReference points, which are unkeyed 256-bit hashes:")
    print(summary(rows), end="")


def _describe(plan: Sweep, references: Sweep, skipped: Counter[str], jobs: int) -> str:
    points, measured = len(plan.designs), len(plan.measured)
    estimated = len(set(plan.designs) - set(plan.measured))
    noun = "point" if points == 1 else "points"
    lines = [f"{points:,} {noun}: {measured:,} to measure, {estimated:,} to estimate."]
    lines += [f"Skipped {count:,}: {reason}." for reason, count in skipped.items()]
    unrouted = {design.target: why_no_clock(design) for design in plan.measured}
    lines += [f"No Fmax on {target}: {reason}." for target, reason in unrouted.items() if reason]
    lines.append(_work(plan, jobs))
    if references.remaining:
        names = " and ".join(dict.fromkeys(m.design.variant.name for m in references.remaining))
        lines.append(f"Then {names} for reference, unless you give --no-references.")
        lines.append(_work(references, jobs))
    return "\n".join(lines)


def _work(plan: Sweep, jobs: int) -> str:
    kinds = Counter(kind for kinds in plan.remaining.values() for kind in kinds)
    if not kinds:
        return "All are in the workspace already."
    work = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    return f"Jobs: {work}. About {spoken(plan.expected_seconds(jobs))}, running {jobs} at once."


def _report_budget(plan: Sweep, rows: list[Row]) -> None:
    failed = {row["variant"] for row in rows if row["status"] == "failed"}
    cut = [m.design.variant.name for m in plan.remaining if m.remaining()]
    if cut := [name for name in cut if name not in failed]:
        more = f" and {len(cut) - 3:,} more" if len(cut) > 3 else ""
        note(f"The budget left no time for {', '.join(cut[:3])}{more}; the same command goes on.")
    if unsettled := len(doubts(rows)):
        note(f"Estimates that may be on a front, and were not routed in the budget: {unsettled:,}.")


def _report_misfits(rows: list[Row]) -> bool:
    """Says what did not fit and what failed; true if anything failed."""
    if misfits := sum(row["status"] == "no-fit" for row in rows):
        note(f"Too large for the device: {misfits:,}. See explore list --where status=no-fit")
    failed = [row for row in rows if row["status"] == "failed" and row["basis"] != "estimated"]
    for row in failed:
        note(f"{row['variant']} failed: {row['reason']}")
    if failed:
        note("explore show VARIANT --log has the logs. The same command tries them again.")
    return bool(failed)


COMMANDS = {"sweep": sweep}
