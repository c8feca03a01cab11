"""An elaborated core inside its adapter, and the checks that the flows can measure it."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from .. import rtlil
from ..families import Family
from ..plan import FlowError, Plan
from ..runner import Products
from . import LATCH, Misnamed, listed, missing_module
from .interface import Interface, Netlist, clock_inputs, clock_nets, is_inferred
from .reading import CORE

LATCHES = ("$dlatch", "$adlatch", "$dlatchsr", "$sr")
INITIALIZED_WIRE = re.compile(rb"  attribute \\init (\S+)\n((?:  attribute .*\n)*  wire.* (\S+)\n)")
#: Standard cells power up at random. Read-only memories become logic, and keep their contents.
FORGET_INITIAL_STATE = ("setattr -unset init", "setparam -set INIT 1'x t:$mem_v2 r:WR_PORTS>0 %i")


class Wrapping:
    """The plan that wraps a core. `family` is `None` for a standard-cell target."""

    def __init__(
        self, read: Products, clocks: Sequence[str], ties: Mapping[str, int], family: Family | None
    ) -> None:
        from ..harness import TimingHarness
        from .adapter import Adapter

        core = json.loads(read.read("core.json"))["modules"][CORE]
        self._interface = Interface.of(core, clocks, ties)
        self.warnings = [
            f"Warning: {name} is a clock. Tied, its registers are undefined, and synthesis may"
            " remove whatever they feed."
            for name in clock_inputs(core)
            if name in ties
        ]
        adapter = Adapter(self._interface)
        has_primitives = not all(map(is_inferred, core["cells"].values()))
        steps = rtlil.script(
            "read_rtlil core.il",
            *(() if family else FORGET_INITIAL_STATE),
            "read_rtlil adapter.il",
            "hierarchy -top top",
            "flatten -noscopeinfo",
            "write_rtlil -readable design.il",
            # The first part of a synthesis script loads the vendor's cells.
            f"{family.synthesis} -top top -run begin:begin" if family and has_primitives else "",
            "hierarchy -check -top top",
            "proc",
            "check top",
            "opt top",
            "tee -q -o loops.txt check top",
            "json -o top.json top",
        )
        design = read.read("core.il")
        self.plan = Plan(
            kind="generation",
            files={
                "core.il": _keep_initial_values(design) if family else design,
                "adapter.il": rtlil.convert(adapter),
                "harness.il": rtlil.convert(TimingHarness(adapter.ports), name="harness"),
                "wrap.ys": steps,
            },
            commands=(("pinned-yosys", "-q", "wrap.ys"),),
            products=("design.il", "harness.il", "top.json", "loops.txt"),
        )

    def accept(self, outcome: Products | FlowError) -> Products:
        """The plan's products. Raises `FlowError` where a flow's figures would mislead."""
        if isinstance(outcome, FlowError):
            if missing := re.search(r"Module `\\?(\S+)' referenced .* not part of", outcome.log):
                raise FlowError(missing_module(missing[1]), outcome.log)
            raise outcome
        top = json.loads(outcome.read("top.json"))["modules"]["top"]
        if not top["cells"]:
            raise FlowError(
                "synthesis removes all of it: each output is a constant or a wire from an input"
                + "; check --tie" * bool(self._interface.ties)
            )
        if latches := _latches(top, outcome.read("loops.txt").decode(errors="replace")):
            raise FlowError(f"{_location(latches[0])}{LATCH}")
        self._check_clocks(top)
        return outcome

    def _check_clocks(self, top: Netlist) -> None:
        (clock,) = top["ports"]["clk"]["bits"]
        clocks = clock_inputs(top)
        ports = [name for name, alias in self._interface.aliases.items() if alias in clocks]
        if ports and "clk" in clocks:
            raise Misnamed(
                f"{listed(ports)} is a second clock, and the harness has one; give --clock"
                f" {ports[0]} as well, to drive both from it"
            )
        if ports:
            raise Misnamed(f"the module is clocked by {listed(ports)}; give that as --clock")
        if gated := [cell for bit, cell in clock_nets(top).items() if bit != clock]:
            raise FlowError(
                f"{_location(gated[0])}a gated or derived clock cannot be timed; use a clock enable"
            )
        for cell in filter(is_inferred, top["cells"].values()):
            pins = (pin for pin, bits in cell["connections"].items() if clock in bits)
            if not all(pin.endswith("CLK") for pin in pins):
                raise Misnamed(
                    f"{_location(cell)}--clock {listed(self._interface.clocks)} is used as data;"
                    " give no --clock for a module that has none"
                )


def _latches(top: Netlist, check: str) -> list[dict[str, Any]]:
    """The latch cells, and the multiplexers that hold their own value, as slang writes a latch."""
    latches = [cell for cell in top["cells"].values() if cell["type"] in LATCHES]
    for loop in check.split("found logic loop")[1:]:
        cells = [top["cells"][name] for name in re.findall(r"^ +cell (\S+)", loop, re.MULTILINE)]
        if all(cell["type"] in ("$mux", "$pmux") for cell in cells) and " S[" not in loop:
            latches += cells
    return latches


def _keep_initial_values(design: bytes) -> bytes:
    """The design with its `init` attributes rewritten as processes.

    The flows remove `init` attributes and `$meminit` cells, but a user's core may rely on initial
    values. Processes survive that, as do the contents of a collected memory.
    """
    process = rb"\2  process $init\3\n    sync init\n      update \3 \1\n  end\n"
    return INITIALIZED_WIRE.sub(process, design)


def _location(cell: dict[str, Any]) -> str:
    """The innermost file and line that define a cell, as a prefix for a message."""
    places = re.findall(r"([^|]+?:\d+)[^|]*", cell["attributes"].get("src", ""))
    return f"{places[-1]}: " if places else ""
