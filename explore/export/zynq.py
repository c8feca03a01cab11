"""`explore export --board zedboard|zcu106`: a Vivado project, built if Vivado is here."""

import hashlib
import json
import shlex
from pathlib import Path
from typing import Any

from boards.protocol import BAUD
from boards.zynq import System
from flows.devices import DEVICES
from flows.plan import FlowError
from flows.runner import Runner
from flows.tools import TOOLS
from flows.vivado import reports
from flows.vivado.plans import VivadoPlan
from flows.vivado.release import installed_release
from flows.vivado.results import explain

from ..design import Design
from ..workspace import Workspace
from .folder import exporting, write_files
from .verified import verified
from .zynq_project import Project

#: The ends of the names of what the project's script leaves.
PRODUCTS = (".bit", ".hwh", ".xsa", "-timing.rpt", "-route.rpt", "-utilization.rpt")
#: A guess, on the generous side: Vivado has not been timed.
TIME_LIMIT_SECONDS = 8 * 3600


def export_system(system: System, folder: Path, workspace: Workspace) -> str:
    """Write the system into `folder`, and give the text to print."""
    name, runner = system.name, workspace.runner()
    release = installed_release() if TOOLS["vivado"].available else None
    project = Project(system)
    # The products count even without Vivado, or an old bitstream could lie beside new sources.
    with exporting(folder, name, [*project.names, *(name + end for end in (*PRODUCTS, ".json"))]):
        verification = verified(Design(system.variant, system.board.target), workspace).details
        files = project.files()
        built, findings = _build(name, files, release, runner) if release else ({}, {})

    manifest = {
        "variant": system.variant.name,
        "board": system.board.name,
        "part": DEVICES[system.board.target].part,
        "testbed": system.testbed,
        "requested_mhz": system.clock_mhz,
        "baud": system.board.baud,
        "addresses": project.addresses,
        "verification": f"passed in {verification['simulator']} (form: {verification['form']})",
        "built": findings or None,
        "sha256": {file: hashlib.sha256(built[file]).hexdigest() for file in built},
    }
    text = json.dumps(manifest, indent=2) + "\n"
    write_files(folder, name, files | built | {f"{name}.json": text.encode()})
    return _summary(system, folder, findings, workspace)


def _build(
    name: str, files: dict[str, bytes], release: str, runner: Runner
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """Vivado's products, and what its reports say of them."""
    plan = VivadoPlan(
        kind="zynq",
        files=files,
        commands=(("vivado", "-mode", "batch", "-nojournal", "-nolog", "-source", f"{name}.tcl"),),
        products=tuple(name + ending for ending in PRODUCTS),
        release=release,
    )

    def report(kind: str) -> str:
        return built[f"{name}-{kind}.rpt"].decode(errors="replace")

    try:
        products = runner.run(plan, TIME_LIMIT_SECONDS)
        built = {file: products.read(file) for file in plan.products}
        timing = reports.read_timing(report("timing"))
        if missed := reports.missed_checks(timing, reports.read_route_status(report("route"))):
            raise FlowError(f"Vivado's reports show that {name} fails in {', '.join(missed)}")
        area = reports.read_utilization(report("utilization")).used
    except FlowError as error:
        runner.forget(plan)
        reason = f"{explain(error)}; the project and log are in {runner.folder(plan)}"
        raise FlowError(reason, error.log) from None
    return built, {
        "vivado": release,
        "clocks_mhz": {clock: round(1000 / c.period_ns, 2) for clock, c in timing.clocks.items()},
        "slacks_ns": timing.slacks_ns,
        "whole_system": area._asdict(),
    }


def _summary(system: System, folder: Path, findings: dict[str, Any], workspace: Workspace) -> str:
    def path(ending: str) -> str:
        return shlex.quote(str(folder / (system.name + ending)))

    if findings:
        clocks = ", ".join(f"{name} {mhz:g} MHz" for name, mhz in findings["clocks_mhz"].items())
        built = (
            f"Bitstream: {path('.bit')}, with .hwh and .xsa\n"
            f"Clocks:    {clocks}; slack {findings['slacks_ns']['setup']:.3f} ns\n"
        )
    else:
        built = (
            "Vivado is not found, so the project is written but not built.\n"
            f"Build:     vivado -mode batch -source {path('.tcl')}\n"
        )
    port = "PORT" if system.board.baud == BAUD else f"PORT@{system.board.baud}"
    search = ["--find-fmax"] if system.testbed else []  # its result is stored in the workspace
    return (
        f"{built}Manifest:  {path('.json')}\n"
        f"Load:      xsdb {path('-load.tcl')}  # xsct before Vitis 2023.2\n"
        f"Measure:   {workspace.command('bench', system.variant, '--on', port, *search)}"
    )
