"""`explore doctor`."""

import tempfile
from collections.abc import Callable
from functools import partial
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
    "ghdl": "reads VHDL for explore measure; apt install ghdl",
    "vivado": "for --flow vivado, source its settings64.sh",
    "sta": f"for --target osu018 and --liberty; {TOOLS['sta'].absence}",
    **{
        name: f"routes {', '.join(family.devices)}; in the clone, pip install '.[{extra}]'"
        for name, family in ROUTERS.items()
        if (extra := TOOLS[name].extra)
    },
}


def doctor(workspace: WorkspaceOption = None) -> None:
    """Start each tool and open the workspace; say what is missing and how to get it."""
    note("A tool's first start compiles it, which takes up to a minute.")

    def count_rows() -> str:
        folder = Workspace(workspace)
        return f"{folder.path}, {len(folder.rows()):,} rows"

    checks: dict[str, Callable[[], str]] = {
        **{name: partial(_start, name) for name in (*REQUIRED, *OPTIONAL)},
        # These two do not take --version.
        "vivado": installed_release,
        "sta": lambda: TOOLS["sta"].version,
        "osu018": lambda: f"{len(library_of('osu018').cells)} cells",
        "simulator": lambda: f"{best_simulator()}; jobs at once: {default_jobs()}",
        "workspace": count_rows,
    }
    absent = {name: use for name, use in OPTIONAL.items() if not TOOLS[name].available}
    if reason := why_no_library("osu018"):
        absent["osu018"] = f"for --target osu018; {reason}"
    healthy = True
    for name, check in checks.items():
        if name in absent:
            print(f"absent  {name}: optional; {absent[name]}")
            continue
        try:
            print(f"ok      {name}: {check()}", flush=True)
        except (DatabaseError, FlowError, ToolError) as error:
            print(f"broken  {name}: {error}")
            healthy = False
    if not healthy:
        raise typer.Exit(1)


def _start(tool: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Runner(Path(folder)).run(Plan(kind="doctor", commands=((tool, "--version"),), products=()))
    return TOOLS[tool].version


COMMANDS = {"doctor": doctor}
