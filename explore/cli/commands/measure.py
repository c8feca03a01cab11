"""`explore measure`."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from amaranth_src import ChoiceError
from db import Store
from flows.fmax_search import DEFAULT_TRIALS
from flows.own_rtl import Misnamed
from reports.summary import summary

from ...design import AnyDesign, Design
from ...measure.catalogue import why_no_clock
from ...own_cores import OwnCore, values
from ...own_cores.project import Project
from ...own_cores.stored import points_called
from ...own_cores.trial import elaborate_any
from ...search.sweep import Route
from ...space import Space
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

SHOWN_WARNINGS = 8


def _repeated(*names: str, metavar: str, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=f"{help} May be repeated.")


@partial(with_axes, names=("target", "flow"))
def measure(
    space: Space,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Verilog, SystemVerilog, VHDL, file lists (.f) or a FuseSoC core (.core).",
        ),
    ],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What its rows are called.")],
    top: Annotated[
        str | None,
        typer.Option(metavar="MODULE", help="The module or entity, unless the files name it."),
    ] = None,
    clock: Annotated[
        list[str] | None,
        _repeated(metavar="PORT", help="The clock, unless it has none; several are joined."),
    ] = None,
    cycles_per_byte: Annotated[
        str | None,
        typer.Option(metavar="X", help="Your claim, for the rates: 0.5, 66/64, or 8/W with -P W."),
    ] = None,
    parameter: Annotated[
        list[str] | None,
        _repeated("--parameter", "-P", metavar="NAME=LIST", help="Or a generic: W=1,2,4..8."),
    ] = None,
    tie: Annotated[
        list[str] | None, _repeated(metavar="PORT=VALUE", help="Hold an input at a constant.")
    ] = None,
    include: Annotated[
        list[Path] | None,
        _repeated("--include", "-I", metavar="DIR", help="For `include and $readmemh."),
    ] = None,
    define: Annotated[
        list[str] | None, _repeated("--define", "-D", metavar="NAME[=TEXT]", help="A macro.")
    ] = None,
    cores_root: Annotated[
        list[Path] | None,
        _repeated(metavar="DIR", help="Where a FuseSoC core's dependencies are."),
    ] = None,
    core_target: Annotated[
        str, typer.Option(metavar="NAME", help="The FuseSoC core's target.")
    ] = "default",
    slang: Annotated[bool, typer.Option("--slang", hidden=True)] = False,
    route: Annotated[
        Route, typer.Option(case_sensitive=False, help="none only synthesizes.")
    ] = "auto",
    seeds: SeedsOption = 1,
    trials: TrialsOption = DEFAULT_TRIALS,
    jobs: JobsOption = None,
    time_limit: TimeLimitOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Measure your own RTL as the generated cores are measured. It is not verified."""
    from ...dashboard import write_dashboard

    limit = None if time_limit is None else parse_duration(time_limit, "--time-limit")
    project = Project.read(files, include or (), cores_root or (), core_target)
    top = top or project.only_top()
    is_vhdl = project.is_vhdl(top)
    core = partial(
        OwnCore.from_vhdl if is_vhdl else partial(OwnCore.from_verilog, slang=slang),
        project,
        top=top,
        clock=clock or (),
        name=name,
        ties=values.assignments(tie or (), "--tie"),
        cycles_per_byte=cycles_per_byte,
        defines=values.assignments(define or (), "-D", bare="1"),
    )
    places = _places(space)
    literal = values.vhdl_literal if is_vhdl else values.verilog_literal
    sets = values.parameter_sets(parameter or (), len(places), literal)
    cores = [core(parameters=parameters) for parameters in sets]
    if twins := [name for name, count in Counter(map(str, cores)).items() if count > 1]:
        raise ChoiceError(f"two values of -P would share the row {twins[0]}; measure them apart")
    designs: list[AnyDesign] = [Design(core, *place) for place in places for core in cores]

    folder = Workspace(workspace)
    effort: dict[str, Any] = {"route": route, "seeds": seeds, "trials": trials}
    with folder.plan(designs, **effort) as plan:
        if plan.remaining:
            _try_out(designs, folder, limit)
    progress = ShownProgress()
    folder.sweep(designs, **effort, jobs=jobs, time_limit=limit, observer=progress)
    rows = folder.rows_of(designs)
    print(summary(rows), end="")
    for row in rows:
        if row.reason:
            note(f"{row.variant} on {row['target']}: {row.reason}")
    if cycles_per_byte is None:
        note("With --cycles-per-byte it gets a throughput, and a place in the plots of it.")
    with folder.store() as store:
        _note_older_rows(store, cores[0])
    print(f"Dashboard: {write_dashboard(folder)}")
    if progress.failures or any(row.status == "failed" for row in rows):
        raise typer.Exit(1)


def _places(space: Space) -> list[tuple[str, str]]:
    places, unsupported = space.places()
    if not places:
        raise ChoiceError("; ".join(unsupported))
    for reason in unsupported:
        note(f"Skipped: {reason}.")
    return places


def _try_out(designs: list[AnyDesign], folder: Workspace, limit: float | None) -> None:
    try:
        warnings = elaborate_any(designs, folder.runner(), limit)
    except Misnamed as mistake:
        raise ChoiceError(str(mistake)) from None
    for warning in warnings[:SHOWN_WARNINGS]:
        note(warning)
    if len(warnings) > SHOWN_WARNINGS:
        note(f"There are {len(warnings) - SHOWN_WARNINGS:,} more warnings.")
    for target, reason in {design.target: why_no_clock(design) for design in designs}.items():
        if reason:
            note(f"No Fmax on {target}: {reason}.")


def _note_older_rows(store: Store, core: OwnCore) -> None:
    def design(axes: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in axes["source"].items() if key != "files"}

    older = [
        f"{point.variant} on {point.target}"
        for point in points_called(store.points(measured=True), core.axes["algo"])
        if design(point.axes) != design(core.axes)
    ]
    if older:
        note(f"From other sources or options under the same name: {', '.join(older)}.")


COMMANDS = {"measure": measure}
