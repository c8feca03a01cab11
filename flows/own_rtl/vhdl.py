"""The reading of VHDL: GHDL elaborates it, and Yosys reads GHDL's netlist as Verilog."""

import re
from collections.abc import Mapping
from itertools import chain

from ..families import Family
from ..plan import FlowError, Plan
from ..runner import Products
from . import LATCH, Misnamed, Unreadable, ghdl_gates, ghdl_netlist, listed, vhdl_text
from .buffers import VENDOR_PACKAGES, vhdl_package
from .reading import Reader, Reading, RunPlan, Steps, warnings_in
from .sources import Sources
from .syntax import VHDL
from .verilog import VerilogReader

PACKAGES_FILE, NETLIST_FILE = "explore-packages.vhd", "explore-netlist.v"
#: Older code may have names, such as `default`, that are keywords in the first.
STANDARDS = ("08", "93c")
#: As lenient as the vendors' tools, whose users write `std_logic_unsigned` and UTF-8 comments.
GHDL_OPTIONS = ("-frelaxed", "-fsynopsys", "-fexplicit", "--mb-comments", "--no-formal")
QUIET = ("-fno-caret-diagnostics", "-Wno-binding", "-Wno-hide", "-Wno-shared")
LIBRARY_UNIT = re.compile(r"\b(?:entity|package)\s+(\w+)\s+is\b", re.IGNORECASE)
ERROR = re.compile(r"^(?!.*:(?:warning|note):|.*\((?:\w+ )(?:warning|note)\))\S+: ?\S.*", re.M)


class VhdlReader(Reader):
    """The caller checks that names are identifiers, and generics literals.

    `defines` are for any Verilog modules that the VHDL has as components.
    """

    def __init__(
        self, sources: Sources, top: str, generics: Mapping[str, str], defines: Mapping[str, str]
    ) -> None:
        self._sources, self._top, self._defines = sources, top, defines
        self._generics = generics
        values = {name.lower(): value for name, value in generics.items()}
        code = sources.code(VHDL)
        libraries = vhdl_text.libraries(code)
        for alias in sources.vhdl:
            text = vhdl_text.in_one_library(sources.files[alias], libraries)
            sources = sources.with_text(alias, vhdl_text.with_defaults(text, top, values))
        defined = map(str.lower, LIBRARY_UNIT.findall(code))
        packages = map(vhdl_package, sorted(set(VENDOR_PACKAGES).difference(defined)))
        self._edited = sources.with_text(PACKAGES_FILE, "".join(packages).encode())
        self.plan = self._ghdl_plan(STANDARDS[0])

    def read(self, run: RunPlan, family: Family | None) -> Steps[Reading]:
        self._check_names()
        dump = (yield from self._synthesize(run)).log
        try:
            modules = ghdl_netlist.parse(dump)
            verilog = ghdl_gates.verilog(modules, self._sources.files)
        except FlowError as error:
            raise FlowError(self.unaliased(str(error)), self.unaliased(error.log)) from None
        sources = self._sources.with_verilog(NETLIST_FILE, verilog.encode())
        reader = VerilogReader(sources, ghdl_gates.plain_name(modules[0].name), {}, self._defines)
        products, warnings = yield from reader.read(run, family)
        return Reading(products, warnings_in(self.unaliased(dump)) + warnings)

    def unaliased(self, text: str) -> str:
        return self._edited.unaliased(text)

    def port(self, name: str) -> str:
        return ghdl_gates.plain_name(name)

    def _check_names(self) -> None:
        sources, top = self._sources, self._top
        if not sources.has_entity(top):
            raise Misnamed(f"--top {top} is no entity; the files have: {listed(sources.entities)}")
        homes: dict[str, str] = {}
        for alias in sources.vhdl:
            for unit in LIBRARY_UNIT.findall(VHDL.code(sources.files[alias])):
                # GHDL would take the later one, which need not be the one that is meant.
                if (home := homes.setdefault(unit.lower(), alias)) != alias:
                    both = self.unaliased(f"{home} and {alias}")
                    raise Unreadable(f"{unit} is in both {both}; give one of them")
        clauses = (vhdl_text.generics(sources.files[alias], top) for alias in sources.vhdl)
        known = [name for generic in chain(*clauses) for name in generic.names]
        for name in self._generics:
            if name.lower() not in map(str.lower, known):
                raise Misnamed(f"{top} has no generic {name}; it has: {listed(known)}")

    def _synthesize(self, run: RunPlan) -> Steps[Products]:
        failures = []
        for standard in STANDARDS:
            outcome = yield from run(self._ghdl_plan(standard))
            if isinstance(outcome, Products):
                return outcome
            failures.append(outcome)
        raise self._explained(min(failures, key=lambda failure: len(ERROR.findall(failure.log))))

    def _ghdl_plan(self, standard: str) -> Plan:
        options = (f"--std={standard}", *GHDL_OPTIONS, *QUIET, "--out=dump")
        # GHDL finds the order of the files itself.
        files = (PACKAGES_FILE, *self._sources.vhdl)
        return Plan(
            kind="generation",
            files=self._edited.files,
            commands=(("ghdl", "synth", *options, *files, "-e", self._top),),
            products=(),
        )

    def _explained(self, failure: FlowError) -> FlowError:
        log = self.unaliased(failure.log)
        messages, crashed, _ = failure.log.partition("GHDL Bug occurred")
        if error := ERROR.search(messages):
            line = self.unaliased(re.sub(r"^\S*ghdl[\w-]*:\s*", "GHDL: ", error[0]))
            if latch := re.match(r'(.*)latch infered for net (".*")', line):
                line = f"{latch[1]}{latch[2]}: {LATCH}"
            return FlowError(line, log)
        if crashed:
            return FlowError("GHDL crashed on this design; a later version may read it", log)
        return FlowError(str(failure), log)
