"""`explore doctor`."""

import tempfile
from pathlib import Path

import typer

from db import DatabaseError
from flows.families import FAMILIES
from flows.plan import FlowError, Plan
from flows.runner import Runner
from flows.simulation import best_simulator
from flows.tools import TOOLS, ToolError
from flows.vivado.release import installed_release

from ...measure.libraries import library_of, why_no_library
from ...search.sweep import default_jobs
from ...workspace import Workspace
from ..options import WorkspaceOption, note

ROUTERS = {family.router: family for family in FAMILIES.values() if family.router}
REQUIRED = ("python", "yosys", *(name for name in ROUTERS if not TOOLS[name].extra))
#: What each optional tool is for, and how to get it.
OPTIONAL = {
    "verilator": "simulates far faster, and runs the vendor's carry cells; apt install verilator",
    "c++": "Verilator needs it; apt install g++",
    **{
        name: f"routes {', '.join(family.devices)}; in the clone, pip install '.[{extra}]'"
        for name, family in ROUTERS.items()
        if (extra := TOOLS[name].extra)
    },
}


def doctor(workspace: WorkspaceOption = None) -> None:
    """Start each tool and open the workspace; say what is missing and how to get it."""
    note("A tool's first start compiles it, which takes up to a minute.")
    healthy = True
    with tempfile.TemporaryDirectory() as folder:
        for name in (*REQUIRED, *OPTIONAL):
            if name in OPTIONAL and not TOOLS[name].available:
                print(f"absent  {name}: optional; {OPTIONAL[name]}")
                continue
            try:
                plan = Plan(kind="doctor", commands=((name, "--version"),), products=())
                Runner(Path(folder)).run(plan)
                print(f"ok      {name}: {TOOLS[name].version}", flush=True)
            except (FlowError, ToolError) as error:
                print(f"broken  {name}: {error}")
                healthy = False
    healthy &= _check_vivado() & _check_standard_cells()
    print(f"ok      simulator: {best_simulator()}; jobs at once: {default_jobs()}")
    try:
        folder_in_use = Workspace(workspace)
        print(f"ok      workspace: {folder_in_use.path}, {len(folder_in_use.rows()):,} rows")
    except DatabaseError as error:
        print(f"broken  workspace: {error}")
        healthy = False
    if not healthy:
        raise typer.Exit(1)


def _check_vivado() -> bool:
    if not TOOLS["vivado"].available:
        print("absent  vivado: optional; for --flow vivado, source its settings64.sh")
        return True
    try:
        print(f"ok      vivado: {installed_release()}")
    except ToolError as error:
        print(f"broken  vivado: {error}")
        return False
    return True


def _check_standard_cells() -> bool:
    if reason := why_no_library("osu018"):
        print(f"absent  osu018: optional, for --target osu018; {reason}")
    else:
        print(f"ok      osu018: {len(library_of('osu018').cells)} cells")
    if not TOOLS["sta"].available:
        print(f"absent  sta: optional, for --target osu018 and --liberty; {TOOLS['sta'].absence}")
        return True
    try:
        print(f"ok      sta: {TOOLS['sta'].version}")
    except ToolError as error:
        print(f"broken  sta: {error}")
        return False
    return True


COMMANDS = {"doctor": doctor}
