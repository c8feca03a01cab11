"""`explore show`."""

import shlex
from dataclasses import replace
from typing import Annotated, Any

import typer

from db import Point, Row, Store
from db.board_fmax import BoardFmax, board_fmaxes
from db.fields import FIGURES
from reports.breakdown import blocks_text, path_text
from reports.floorplan import floorplan_text
from reports.summary import basis, figure, fmax_range
from reports.terminal import fitted

from ...measure.catalogue import flow_for
from ...measure.describe import describe_run
from ...measure.recipe import changes_since
from ...own_cores.stored import UNVERIFIED, points_called, provenance
from ...results.area_delay import Mapping, mappings
from ...results.breakdown import breakdown, floorplan
from ...results.measured import measured_row
from ...results.rates import add_rates, link_gbps
from ...results.rows import Results
from ...space.names import variant_named
from ...workspace import Workspace
from ..options import VariantArgument, WorkspaceOption, as_options, note


def show(
    name: VariantArgument,
    log: Annotated[bool, typer.Option("--log", help="Print the tools' logs too.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Print all that is known of a variant: figures, critical path, blocks, seeds and tools."""
    folder = Workspace(workspace)
    with folder.store() as store:
        results = Results(store)
        searches = []
        if points := points_called(results.measured.values(), name):
            print(UNVERIFIED)
        else:
            variant = variant_named(name)
            points = [point for point in results.points.values() if point.variant == variant.name]
            searches = board_fmaxes(store, variant.name)
            if not results.rows(points) and not searches:
                sweep = folder.command("sweep", variant)
                note(f"explore: {variant} is not measured yet; run: {sweep}")
                raise typer.Exit(1)
            print(variant, " ".join(as_options(variant.axes)), sep="\n")
            if variant.traits.lanes > 1:
                print(f"{variant.traits.lanes} lanes in each core")
            if variant.stream_count > 1:
                print(f"{variant.stream_count} separate streams, over which the rates are summed")
        for row in results.rows(points):
            _print_row(folder, store, results, row, log)
        if searches:
            _print_searches(searches)


def _print_row(folder: Workspace, store: Store, results: Results, row: Row, log: bool) -> None:
    point = results.points[row.identity]
    source = results.source_of(point) or point
    if row.is_own:
        print(f"\n{row.variant}", *provenance(point), sep="\n  ")
    print(f"\nOn {point.target}, {point.flow} flow: {basis(row)}")
    if row.stale:
        route = () if source.variant == source.core else ("--route", "all")
        place = as_options({"target": point.target, "flow": point.flow})
        sweep = folder.command("sweep", row.variant, *place, *route, "--no-references")
        print(f"Changed since it was measured: {', '.join(changes_since(source)) or 'its runs'}.")
        print(f"To measure it again: {'the same explore measure' if row.is_own else sweep}")
    _print_figures(row)
    if row.status == "failed" and row.stale:  # its runs may be damaged
        return
    if curve := mappings(results.runs(point)):
        _print_curve(row, curve)
    if counts := results.cycle_counts(point):
        _print_lengths(row, counts)
        _print_line_rates(row, counts)
    if source != point:
        print(f"\nFrom the runs of {source.variant}:")
    path, blocks = breakdown(results.runs(source))
    if path:
        print("\n" + path_text(path), end="")
    if plan := floorplan(results.runs(source)):
        print("\n" + floorplan_text(plan), end="")
    if blocks:
        print("\n" + blocks_text(blocks), end="")
    for run in results.runs(source):
        found = describe_run(run, flow_for(point.target, point.flow))
        print(f"\n{run.kind.capitalize()}, {run.finished_at}: {found}")
        if "form" in run.details:
            print(f"  form: {run.details['form']}")
        print(f"  tools: {'; '.join(dict.fromkeys(run.tools.values()))}")
        for command in run.commands:
            print(f"  command: {shlex.join(command)}")
        if log:
            print(store.log(run.key))
    _print_history(store, point)


def _print_figures(row: Row) -> None:
    if row.reason:
        print(row.reason)
    remarks = {"fmax_mhz": fmax_range(row)}
    if (row.seeds or 0) > 1:
        remarks["fmax_mhz"] += f", median of {row.seeds} seeds"
    if row.is_own:
        remarks |= {"cycles_per_byte": "your claim", "gbps": "by that claim"}
    if row.luts_low:
        remarks["luts"] = f"{row.luts_low:,}..{row.luts_high:,}"
    for name, field in FIGURES.items():
        if row[name] is not None and field.area in (None, row.area_field):
            # A figure that no estimate has is one tool's own, and needs its meaning beside it.
            remark = remarks.get(name, "" if field.scaling else field.meaning)
            remark = f"at {row.message_bytes:,} bytes" if field.per_message else remark
            print(f"  {field.label:14}{figure(row, name):>10} {field.unit:12}{remark}".rstrip())


def _print_lengths(row: Row, counts: dict[str, Any]) -> None:
    lines = []
    for entry in counts["lengths"]:
        add_rates(rates := replace(row), counts, entry["bytes"])
        cycles = [f"{entry['bytes']:,}", f"{entry['cycles']:,.1f}", f"{entry['latency']:,}"]
        lines.append([*cycles, figure(rates, "mpps"), figure(rates, "gbps")])
    header = ["message bytes", "cycles each", "latency, cycles", "Mpps", "Gb/s"]
    print("\n" + fitted(header, lines, left=0), end="")


def _print_line_rates(row: Row, counts: dict[str, Any]) -> None:
    for held in counts.get("line_rates", ()):
        rate = f"{8 * held['pace']:.4g} bits of link a cycle"
        if row.fmax_mhz:
            rate += (
                f", or {link_gbps(held['pace'], row.fmax_mhz):.2f} Gb/s at {row.fmax_mhz:.1f} MHz"
            )
        print(f"\nOn {held['traffic']}, one stream holds {rate}.")
        if "worst_mix" in held:
            print(f"  The worst mix found: {held['worst_mix']}.")


def _print_history(store: Store, point: Point) -> None:
    earlier = store.earlier_points(point.identity)
    names = (flow_for(point.target, point.flow).area, "ffs", "fmax_mhz", "gbps")
    lines = []
    for each, runs in zip(earlier, store.runs_of(earlier), strict=True):
        row = measured_row(each, runs)
        tools = dict.fromkeys(
            v for run in runs if run.kind != "verification" for v in run.tools.values()
        )
        when = max(run.finished_at or "" for run in runs)
        lines.append([when, "; ".join(tools), basis(row), *(figure(row, name) for name in names)])
    if lines:
        header = ["finished", "tools", "basis", *(FIGURES[name].unit for name in names)]
        print("\nEarlier measurements:\n" + fitted(header, lines, left=3), end="")


def _print_curve(row: Row, curve: list[Mapping]) -> None:
    lines = []
    for mapping in curve:
        target = "-" if mapping.target_ps is None else f"{mapping.target_ps / 1000:.3f}"
        reported = mapping.met and (mapping.ge, mapping.mhz) == (row.ge, row.fmax_mhz)
        outcome = "reported" if reported else {None: "-", True: "met", False: "missed"}[mapping.met]
        figures = f"{mapping.delay_ps / 1000:.3f}", f"{mapping.mhz:.1f}", f"{mapping.ge:,}"
        lines.append([mapping.strategy, outcome, target, *figures])
    header = ["strategy", "outcome", "target, ns", "delay, ns", "MHz", "GE"]
    print("\nArea against delay:\n" + fitted(header, lines, left=2), end="")


def _print_searches(searches: list[BoardFmax]) -> None:
    from ...bench.board_fmax import describe

    print("\nOn physical boards; each holds for that board on that day, and is no timing analysis:")
    for found in searches:
        print(f"  {found.finished_at}, {found.board}, build {found.build}: {describe(found)}")


COMMANDS = {"show": show}
