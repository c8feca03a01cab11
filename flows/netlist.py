"""Edits to a synthesized netlist, and its conversion for simulation."""

import json
from collections import Counter
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from . import rtlil
from .families.family import Family, Footprint
from .plan import Plan

TOP = "harness"
GATES = "gates.il"


class NoModel(Exception):
    """A netlist has a cell that cannot be simulated."""


def cell_counts(netlist: bytes) -> Counter[str]:
    return Counter(cell["type"] for cell in json.loads(netlist)["modules"][TOP]["cells"].values())


def with_parameters(
    netlist: bytes, cell_type: str, parameters: Mapping[str, int], module: str = TOP
) -> bytes:
    """The netlist with new `parameters` on its only cell of `cell_type`, without a synthesis."""
    design = json.loads(netlist)
    cells = design["modules"][module]["cells"]
    present = cells[_only(cells, cell_type)]["parameters"]
    for name, value in parameters.items():
        present[name] = f"{value:0{len(present[name])}b}"
    return json.dumps(design).encode()


def gates_plan(family: Family, netlist: bytes, cell_type: str, outputs: Mapping[str, str]) -> Plan:
    """Writes the module `TOP` as `GATES`, with each cell replaced by its behaviour.

    The only cell of `cell_type` is removed, and its `outputs` become input ports with those names.
    """
    assert family.bitstream
    ram_model = family.bitstream.ram_model
    top = json.loads(netlist)["modules"][TOP]
    removed = top["cells"].pop(_only(top["cells"], cell_type))
    for pin, port in outputs.items():
        top["ports"][port] = {"direction": "input", "bits": removed["connections"][pin]}
    top["netnames"] = {}
    rams = _block_ram_models(family, resolve_name(ram_model), top["cells"]) if ram_model else {}
    steps = rtlil.script(
        "read_json netlist.json",
        *(f"read_rtlil {name}" for name in rams),
        *family.bitstream.netlist_models,
        f"hierarchy -check -top {TOP}",
        "proc -norom",
        "flatten -wb -noscopeinfo",
        f"hierarchy -purge_lib -top {TOP}",
        "opt_expr -fine",
        "memory_collect",
        # Verilator stops at an undefined address, even if the write is disabled.
        "setundef -undriven -zero",
        "opt_merge",
        "opt_clean -purge",
        "rename -hide",
        "setattr -mod -unset top",
        f"write_rtlil {GATES}",
    )
    return Plan(
        kind="gates",
        files={"netlist.json": json.dumps({"modules": {TOP: top}}).encode(), "gates.ys": steps}
        | rams,
        commands=(("pinned-yosys", "-q", "gates.ys"),),
        products=(GATES,),
    )


def _block_ram_models(family: Family, model: Any, cells: dict[str, Any]) -> dict[str, bytes]:
    """Replaces each block RAM by our model of its width, and returns the models as RTLIL files."""
    widths = set()
    for cell in cells.values():
        if family.cells.get(cell["type"], Footprint()).brams:
            if not (match := model.match(cell, cells)):
                raise NoModel(f"it has a {cell['type']} block RAM in a mode that has no model")
            width, connections = match
            cell |= {"type": f"ram{width}", "parameters": {}, "connections": connections}
            widths.add(width)
    return {f"ram{w}.il": rtlil.convert(model(w), name=f"ram{w}") for w in sorted(widths)}


def _only(cells: dict[str, Any], cell_type: str) -> str:
    (name,) = (name for name, cell in cells.items() if cell["type"] == cell_type)
    return name
