"""The reading of Verilog and SystemVerilog, by whichever of Yosys's two front ends suits them.

Yosys's own can give a smaller area, because synthesis recognizes more state machines in its
netlists. slang knows all of SystemVerilog, and is far quicker at loops. The choice depends only on
the sources and never on a timer, so that every machine gets the same figures.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ..families import Family
from ..plan import FlowError, Plan
from ..runner import Products
from . import Misnamed
from . import verilog_errors as errors
from .buffers import BUFFERS, verilog_models
from .reading import FILES_READ, Reader, Reading, RunPlan, Steps, warnings_in, yosys_plan
from .sources import Sources
from .syntax import VERILOG, has_nested_loops
from .verilog_errors import ROOT_FILE

#: A module that instantiates the user's, so that parameters are set just as Verilog sets them.
ROOT = "explore__root"
#: A package of the same values, for a module that must itself be the top.
VALUES = "explore__values"
DEFINES_FILE, BUFFERS_FILE = "explore-defines.v", "explore-buffers.v"
VALUES_FILE = "explore-values.sv"
#: Where Yosys has its own files, such as the vendors' cells.
YOSYS_FILES = "/share/"
#: The design as slang gives it, before anything is optimized away.
SLANG_NETLIST = "slang.json"
DROP_ROOT = (
    f"hierarchy -top {ROOT}",
    f"select -assert-any {ROOT}/core %M",
    f"setattr -mod -set top 1 {ROOT}/core %M",
    f"delete {ROOT}",
    "hierarchy",
)

#: Signs of the SystemVerilog that Yosys's own front end reads only in part.
NEEDS_SLANG = {"endinterface", "endpackage", "struct", "union"}
MAX_ITERATIONS = 100_000
SLANG_OPTIONS = (
    "-j 1 --single-unit --timescale 1ns/1ps --ignore-timing"
    " --ignore-assertions --allow-use-before-declare --relax-enum-conversions"
    f" --allow-toplevel-iface-ports --unroll-limit {MAX_ITERATIONS}"
    f" --max-constexpr-steps {100 * MAX_ITERATIONS}"
)


class VerilogReader(Reader):
    """The caller checks that names are identifiers, parameters literals, and macros one line.

    `slang` puts that front end first, whatever the sources.
    """

    def __init__(
        self,
        sources: Sources,
        top: str,
        parameters: Mapping[str, str],
        defines: Mapping[str, str],
        slang: bool = False,
    ) -> None:
        self._top, self._parameters = top, parameters
        words = sources.undefined_words
        nested = has_nested_loops(sources.code(VERILOG))
        self._slang_first = slang or nested or bool(words & NEEDS_SLANG)
        overrides = ", ".join(f".\\{name} ({value})" for name, value in parameters.items())
        overrides = overrides and f"#({overrides})"
        values = "".join(f"localparam \\{name} = {value}; " for name, value in parameters.items())
        added = {
            DEFINES_FILE: "".join(f"`define {name} {text}\n" for name, text in defines.items()),
            BUFFERS_FILE: verilog_models(words & BUFFERS.keys()),
            ROOT_FILE: f"module {ROOT}; \\{top} {overrides} core(); endmodule",
            VALUES_FILE: f"package {VALUES}; {values}endpackage",
        }
        for alias, text in added.items():
            sources = sources.with_text(alias, os.fsencode(f"{text}\n"))
        self._sources = sources
        self._order = [DEFINES_FILE, BUFFERS_FILE, *sources.verilog]
        self.plan = self._slang_plan() if self._slang_first else self._yosys_plan()

    def read(self, run: RunPlan, family: Family | None) -> Steps[Reading]:
        yosys = [partial(self._read_with_yosys, run, all_sv=False)]
        slang = [partial(self._read_with_slang, run, family, all_sv=True)]
        # A `.v` file may be SystemVerilog, or Verilog with SystemVerilog's keywords as its names.
        if any(alias.endswith(".v") for alias in self._sources.verilog):
            slang.append(partial(self._read_with_slang, run, family, all_sv=False))
            yosys.append(partial(self._read_with_yosys, run, all_sv=True))
        failures = []
        for attempt in [*slang, *yosys] if self._slang_first else [yosys[0], *slang, *yosys[1:]]:
            outcome = yield from attempt()
            if isinstance(outcome, Products):
                return self._accept(outcome)
            failure = self._explained(outcome)
            if isinstance(failure, Misnamed) or errors.is_conclusive(outcome):
                raise failure
            failures.append(outcome)
        raise self._explained(max(failures, key=errors.progress))

    def unaliased(self, text: str) -> str:
        return self._sources.unaliased(text)

    def _read_with_yosys(self, run: RunPlan, *, all_sv: bool) -> Steps[Products | FlowError]:
        outcome = yield from run(self._yosys_plan(all_sv=all_sv))
        return errors.misreading(outcome.log) or outcome

    def _read_with_slang(
        self, run: RunPlan, family: Family | None, *, all_sv: bool
    ) -> Steps[Products | FlowError]:
        plan = partial(self._slang_plan, all_sv=all_sv)
        outcome = yield from run(plan())
        if family and errors.UNKNOWN_MODULE.search(outcome.log):
            plan = partial(plan, family)
            outcome = yield from run(plan())
        # slang ignores a misspelt parameter of the top module, so `ROOT` is always tried first.
        if errors.needs_to_be_top(outcome.log):
            outcome = yield from run(plan(in_root=False))
        return outcome

    def _yosys_plan(self, *, all_sv: bool = False) -> Plan:
        read = [
            f"read_verilog -defer {'-sv ' * (all_sv or name.endswith('.sv'))}{name}"
            for name in (*self._order, ROOT_FILE)
        ]
        return yosys_plan(self._sources.files, *read, "chparam -list", *DROP_ROOT)

    def _slang_plan(
        self, family: Family | None = None, *, all_sv: bool = True, in_root: bool = True
    ) -> Plan:
        keywords = "" if all_sv else " --map-keyword-version 1364-2001-noconfig+*.v"
        read = f"read_slang {SLANG_OPTIONS}{keywords} {' '.join(self._order)}"
        if in_root:
            steps = [f"{read} --best-effort-hierarchy {ROOT_FILE} --top {ROOT}", *DROP_ROOT]
        else:
            values = "".join(f" -G {name}={VALUES}::{name}" for name in self._parameters)
            steps = [
                f"{read} {VALUES_FILE} --top {self._top}{values}",
                f"hierarchy -top {self._top}",
            ]
        if family:
            # slang needs the ports of the vendor's cells, which the start of a synthesis loads.
            steps = [
                f"{family.synthesis} -run begin:begin",
                *steps,
                "delete =A:blackbox =A:whitebox",
            ]
        plan = yosys_plan(self._sources.files, *steps, f"write_json {SLANG_NETLIST}")
        return replace(plan, products=(*plan.products, SLANG_NETLIST))

    def _accept(self, products: Products) -> Reading:
        read = products.read(FILES_READ).decode(errors="replace").partition(": ")[2].split()
        users = {name for name in read if not name.startswith(YOSYS_FILES)}
        if uncopied := users - self.plan.files.keys():
            # No edit to such a file would be noticed, and no other machine would have it.
            raise FlowError(f"{min(uncopied)} is read under a computed name; write it as a string")
        warnings = warnings_in(self.unaliased(products.log))
        if errors.is_from_slang(products):
            warnings += _undriven(products.read(SLANG_NETLIST))
        return Reading(products, warnings)

    def _explained(self, failure: FlowError) -> FlowError:
        return errors.explained(failure, self._sources, self._top, self._parameters)


def _undriven(netlist: bytes) -> list[str]:
    """Warnings of the wires that are used and never driven, which slang silently makes `x`."""
    warnings = []
    for module in json.loads(netlist)["modules"].values():
        undefined: set[int | str] = set()
        used: set[int | str] = set()
        for cell in module["cells"].values():
            pins = cell["connections"]
            if cell["type"] == "$buf" and set(pins["A"]) == {"x"}:
                undefined.update(pins["Y"])
            else:
                used.update(*pins.values())
        undefined &= used.union(*(port["bits"] for port in module["ports"].values()))
        warnings += [
            f"Warning: Wire {name} is used but has no driver."
            for name, wire in module["netnames"].items()
            if undefined.intersection(wire["bits"]) and not wire["hide_name"]
        ]
    return list(dict.fromkeys(warnings))
