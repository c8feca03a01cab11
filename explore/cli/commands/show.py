"""`explore show`."""

import shlex
from typing import Annotated, Any

import typer

from amaranth_src import AXES, Variant
from db import Point, Store
from db.board_fmax import BoardFmax, board_fmaxes
from reports.formats import aligned
from reports.summary import basis, figure, fmax_range

from ...own_cores.stored import UNVERIFIED, points_called, provenance
from ...results.area_delay import Mapping, mappings
from ...results.rates import Rates
from ...results.rows import Results, Row
from ...workspace import Workspace
from ..options import VariantArgument, WorkspaceOption, note

FIGURES = (
    ("LUTs", "luts", ",.0f"),
    ("Gate equivalents", "ge", ",.0f"),
    ("FFs", "ffs", ",.0f"),
    ("Block RAMs", "brams", ".0f"),
    ("Fmax, MHz", "fmax_mhz", ".1f"),
    ("Cycles per byte", "cycles_per_byte", ".4g"),
    ("Gb/s at best", "gbps", ".2f"),
    ("Gb/s on mixed sizes", "gbps_mixed", ".2f"),
    ("Gb/s, one message", "gbps_single", ".2f"),
    ("Mb/s per LUT", "mbps_per_lut", ".2f"),
    ("Mb/s per kGE", "mbps_per_kge", ".1f"),
    ("Power, W", "power_w", ".3f"),
    ("Dynamic power, W", "dynamic_power_w", ".3f"),
)


def show(
    name: VariantArgument,
    log: Annotated[bool, typer.Option("--log", help="Print the tools' logs too.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Print all that is known of a variant: parameters, figures, seeds and tool versions."""
    with Workspace(workspace).store() as store:
        results = Results(store)
        if own := points_called(results.measured.values(), name):
            _show_own(store, results, own, log)
            return
        variant = Variant.parse(name)
        options = " ".join(f"--{a} {variant.axes[a]}" for a in AXES if variant.axes[a] is not None)
        points = [point for point in results.points.values() if point.variant == variant.name]
        known = [(point, row) for point in points if (row := results.row(point))]
        searches = board_fmaxes(store, variant.name)
        if not known and not searches:
            note(f"explore: {variant} is not measured yet; run: explore sweep {options}")
            raise typer.Exit(1)
        print(f"{variant}\n{options}")
        if variant.traits.lanes > 1:
            print(f"{variant.traits.lanes} lanes in each core")
        for point, row in known:
            _print_figures(row)
            if curve := mappings(results.runs(point)):
                _print_curve(row, curve)
            if counts := results.cycle_counts(point):
                _print_lengths(row, counts)
            _print_runs(store, results, point, row, log)
        if searches:
            _print_searches(searches)


def _show_own(store: Store, results: Results, points: list[Point], log: bool) -> None:
    print(UNVERIFIED)
    for row in results.rows(points):
        point = results.measured[row["variant"], row["target"], row["flow"]]
        print(f"\n{point.variant}", *provenance(point), sep="\n  ")
        _print_figures(row)
        _print_runs(store, results, point, row, log)


def _print_searches(searches: list[BoardFmax]) -> None:
    from ...bench.board_fmax import describe

    print("\nOn physical boards; each holds for that board on that day, and is no timing analysis:")
    for found in searches:
        print(f"  {found.finished_at}, {found.board}, build {found.build}: {describe(found)}")


def _print_figures(row: Row) -> None:
    print(f"\nOn {row['target']}, {row['flow']} flow: {basis(row)}")
    if row["reason"]:
        print(row["reason"])
    remarks = {
        "fmax_mhz": fmax_range(row),
        "power_w": "the tool's estimate for the whole part, harness included, at default activity",
    }
    if (row["seeds"] or 0) > 1:
        remarks["fmax_mhz"] += f", median of {row['seeds']} seeds"
    if not row["verified"]:
        remarks |= {"cycles_per_byte": "your claim", "gbps": "by that claim"}
    if row["luts_low"]:
        remarks["luts"] = f"{row['luts_low']:,}..{row['luts_high']:,}"
    for label, name, spec in FIGURES:
        if row[name] is not None and not (name == "brams" and row["ge"]):
            print(f"  {label:20}{figure(row, name, spec):>10}  {remarks.get(name, '')}".rstrip())


def _print_curve(row: Row, curve: list[Mapping]) -> None:
    lines = []
    for mapping in curve:
        target = "-" if mapping.target_ps is None else f"{mapping.target_ps / 1000:.3f}"
        reported = mapping.met and (mapping.ge, mapping.mhz) == (row["ge"], row["fmax_mhz"])
        outcome = "reported" if reported else {None: "-", True: "met", False: "missed"}[mapping.met]
        figures = f"{mapping.delay_ps / 1000:.3f}", f"{mapping.mhz:.1f}", f"{mapping.ge:,}"
        lines.append([mapping.strategy, outcome, target, *figures])
    header = ["strategy", "outcome", "target, ns", "delay, ns", "MHz", "GE"]
    print("\nArea against delay:\n" + aligned(header, lines, left=2), end="")


def _print_lengths(row: Row, counts: dict[str, Any]) -> None:
    lines = []
    for point in counts["lengths"]:
        rates = row.copy()
        Rates(counts, row["length"], point["bytes"]).fill_in(rates)
        cycles = [f"{point['bytes']:,}", f"{point['cycles']:,.1f}", f"{point['latency']:,}"]
        lines.append([*cycles, figure(rates, "mpps", ".2f"), figure(rates, "gbps", ".2f")])
    header = ["message bytes", "cycles each", "latency, cycles", "Mpps", "Gb/s"]
    print("\n" + aligned(header, lines, left=0), end="")


def _print_runs(store: Store, results: Results, point: Point, row: Row, log: bool) -> None:
    from ..progress import describe_run

    runs = results.runs(point)
    if (row["basis"] == "estimated" or not runs) and (core := results.core_of(point)):
        print(f"\nFrom the runs of {core.variant}:")
        runs = results.runs(core)
    for run in runs:
        print(f"\n{run.kind.capitalize()}, {run.finished_at}: {describe_run(run)}")
        if "form" in run.details:
            print(f"  form: {run.details['form']}")
        print(f"  tools: {'; '.join(dict.fromkeys(run.tools.values()))}")
        for command in run.commands:
            print(f"  command: {shlex.join(command)}")
        if log:
            print(store.log(run.key))


COMMANDS = {"show": show}
