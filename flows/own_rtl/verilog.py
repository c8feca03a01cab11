"""The reading of Verilog and SystemVerilog, by whichever of Yosys's two front ends suits them.

Yosys's own gives the smaller netlists, because synthesis finds the state machines in them. slang
knows all of SystemVerilog, and is far quicker at loops. The choice depends only on the sources and
never on a timer, so that every machine gets the same figures.
"""

import os
import re
from collections.abc import Mapping
from functools import partial

from ..families import Family
from ..plan import FlowError, Plan
from ..runner import Products
from . import Misnamed, Unreadable, listed
from .buffers import BUFFERS, verilog_models
from .reading import FILES_READ, Reader, Reading, RunPlan, Steps, warnings_in, yosys_plan
from .sources import Sources
from .syntax import VERILOG, has_nested_loops

#: A module that instantiates the user's, so that parameters are set just as Verilog sets them.
ROOT = "explore__root"
#: A package of the same values, for a module that must itself be the top.
VALUES = "explore__values"
DEFINES_FILE, BUFFERS_FILE = "explore-defines.v", "explore-buffers.v"
ROOT_FILE, VALUES_FILE = "explore-root.v", "explore-values.sv"
#: Where Yosys has its own files, such as the vendors' cells.
YOSYS_FILES = "/share/"
DROP_ROOT = (
    f"hierarchy -top {ROOT}",
    f"select -assert-any {ROOT}/core %M",
    f"setattr -mod -set top 1 {ROOT}/core %M",
    f"delete {ROOT}",
    "hierarchy",
)

#: Signs of the SystemVerilog that Yosys's own front end reads only in part.
NEEDS_SLANG = {"endinterface", "endpackage", "struct", "union"}
MAX_ITERATIONS = 1_000_000
SLANG_OPTIONS = (
    "-j 1 --single-unit --timescale 1ns/1ps --ignore-timing"
    " --ignore-assertions --allow-use-before-declare --relax-enum-conversions"
    f" --allow-toplevel-iface-ports --unroll-limit {MAX_ITERATIONS}"
    f" --max-constexpr-steps {10 * MAX_ITERATIONS}"
)
LIMIT_REACHED = re.compile(r"unroll limit of|maximum step limit")
PARSE_ERROR = re.compile(
    r"ERROR: (syntax error|expected |unknown macro|Can't open include|'.*': No)"
)
#: What slang reads only where the user's module is the top one, and is flattened at once.
NEEDS_NO_ROOT = re.compile(r"interface port '.*' not connected|across preserved module boundary")
#: Yosys takes a name inside another module for a new wire, which nothing drives.
MISREAD_NAME = re.compile(r"(.*)Warning: Identifier `\\(\S+\.\S+)' is implicitly declared")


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
        self._modules, self._words = sources.modules, sources.undefined_words
        nested = has_nested_loops(sources.code(VERILOG))
        self._slang_first = slang or nested or bool(self._words & NEEDS_SLANG)
        overrides = ", ".join(f".\\{name} ({value})" for name, value in parameters.items())
        overrides = overrides and f"#({overrides})"
        values = "".join(f"localparam \\{name} = {value}; " for name, value in parameters.items())
        added = {
            DEFINES_FILE: "".join(f"`define {name} {text}\n" for name, text in defines.items()),
            BUFFERS_FILE: verilog_models(self._words & BUFFERS.keys()),
            ROOT_FILE: f"module {ROOT}; \\{top} {overrides} core(); endmodule",
            VALUES_FILE: f"package {VALUES}; {values}endpackage",
        }
        for alias, text in added.items():
            sources = sources.with_text(alias, os.fsencode(f"{text}\n"))
        self._sources = sources
        self._order = [DEFINES_FILE, BUFFERS_FILE, *sources.verilog]
        self.plan = self._slang_plan(None) if self._slang_first else self._yosys_plan()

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
            if isinstance(failure, Misnamed) or _is_too_long(outcome):
                raise failure
            failures.append(outcome)
        raise self._explained(max(failures, key=_progress))

    def unaliased(self, text: str) -> str:
        return self._sources.unaliased(text)

    def _read_with_yosys(self, run: RunPlan, *, all_sv: bool) -> Steps[Products | FlowError]:
        outcome = yield from run(self._yosys_plan(all_sv=all_sv))
        if misread := MISREAD_NAME.search(outcome.log):
            reason = f"{misread[1]}ERROR: the hierarchical name {misread[2]} is not found"
            return FlowError(reason, f"{reason}\n{outcome.log}")
        return outcome

    def _read_with_slang(
        self, run: RunPlan, family: Family | None, *, all_sv: bool
    ) -> Steps[Products | FlowError]:
        plan = partial(self._slang_plan, family, all_sv=all_sv)
        outcome = yield from run(plan())
        # slang ignores a misspelt parameter of the top module, so `ROOT` is always tried first.
        if NEEDS_NO_ROOT.search(outcome.log) and not _mistakes_in_root(outcome.log):
            outcome = yield from run(plan(in_root=False))
        return outcome

    def _yosys_plan(self, *, all_sv: bool = False) -> Plan:
        read = [
            f"read_verilog -defer {'-sv ' * (all_sv or name.endswith('.sv'))}{name}"
            for name in (*self._order, ROOT_FILE)
        ]
        return yosys_plan(self._sources.files, *read, "chparam -list", *DROP_ROOT)

    def _slang_plan(
        self, family: Family | None, *, all_sv: bool = True, in_root: bool = True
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
        if family and self._words & family.cells.keys():
            # slang needs the ports of the vendor's cells, which the start of a synthesis loads.
            steps = [
                f"{family.synthesis} -run begin:begin",
                *steps,
                "delete =A:blackbox =A:whitebox",
            ]
        return yosys_plan(self._sources.files, *steps)

    def _accept(self, products: Products) -> Reading:
        read = products.read(FILES_READ).decode(errors="replace").partition(": ")[2].split()
        users = {name for name in read if not name.startswith(YOSYS_FILES)}
        if uncopied := users - self.plan.files.keys():
            # No edit to such a file would be noticed, and no other machine would have it.
            raise FlowError(f"{min(uncopied)} is read under a computed name; write it as a string")
        return Reading(products, warnings_in(self.unaliased(products.log)))

    def _explained(self, failure: FlowError) -> FlowError:
        log = self.unaliased(failure.log)
        if not (errors := _errors(log)):
            return FlowError(str(failure), log)
        line = errors[0]
        if self._top not in self._modules:
            known = listed(self._modules + self._sources.entities)
            return Misnamed(f"--top {self._top} is no module; the files have: {known}")
        if PARSE_ERROR.search(line):
            hint = "; give its folder with -I" * ("No such file" in line)
            return Unreadable(line + hint, log)
        if "Assertion failed: selection" in line or f"unknown module '{self._top}'" in line:
            return Misnamed(f"--top {self._top} is empty, a black box, or left out by `ifdef", log)
        if mistake := self._unknown_parameter(log):
            return mistake
        if mistakes := _mistakes_in_root(log):
            return Misnamed(mistakes[0].partition("ERROR:")[2].strip(), log)
        if LIMIT_REACHED.search(log):
            place = line.partition("ERROR:")[0]
            line = f"{place}a loop does not end in {MAX_ITERATIONS:,} steps; give it a fixed bound"
        if "not open file" in line:
            line += " A file is found only where one string spells its whole name."
        return FlowError(line, log)

    def _unknown_parameter(self, log: str) -> Misnamed | None:
        listing = re.search(rf"^\$abstract\\{re.escape(self._top)}:\n((?:  .*\n)*)", log, re.M)
        if listing and (unknown := self._parameters.keys() - (known := listing[1].split())):
            return Misnamed(f"{self._top} has no parameter {min(unknown)}; it has: {listed(known)}")
        return None


def _errors(log: str) -> list[str]:
    return [line.strip() for line in re.findall(r"^.*ERROR:.*", log, re.MULTILINE)]


def _mistakes_in_root(log: str) -> list[str]:
    """The errors in the parameters that the user gave."""
    ours = (line for line in _errors(log) if line.startswith(ROOT_FILE))
    return [line for line in ours if not NEEDS_NO_ROOT.search(line)]


def _is_too_long(failure: FlowError) -> bool:
    """Whether another front end could only keep the user waiting."""
    return "time limit" in str(failure) or bool(LIMIT_REACHED.search(failure.log))


def _progress(failure: FlowError) -> tuple[int, ...]:
    """How far a front end got. The one that got furthest says best what is wrong."""
    if not (errors := _errors(failure.log)):
        return (0,)
    if not PARSE_ERROR.search(errors[0]):
        return (2,)
    place = re.match(r"user-(\d+)\.s?v:(\d+)", errors[0])
    is_slang = "SLANG frontend" in failure.log
    return (1, int(place[1]), int(place[2]), is_slang) if place else (1,)
