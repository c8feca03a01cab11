"""The elaboration of a user's design into one flat module, `CORE`."""

import re
from collections.abc import Mapping

from ..plan import FlowError, Plan
from ..rtlil import script
from ..runner import Products
from . import Misnamed, listed
from .sources import Sources

CORE = "explore__core"
#: A module that instantiates the user's, so that parameters are set just as Verilog sets them.
ROOT = "explore__root"
DEFINES, ROOT_FILE = "explore-defines.v", "explore-root.v"
FILES_READ = "read.txt"
FLATTEN = (
    "setattr -mod -unset keep_hierarchy",
    "setattr -unset keep_hierarchy",
    "proc",
    "flatten -noscopeinfo",
    f"rename -top {CORE}",
    "setattr -mod -unset top",
    "chformal -remove",
    "delete t:$print",
    "opt_clean",
    "memory_collect",
    "write_rtlil -readable core.il",
    "write_json core.json",
)


class Unreadable(FlowError):
    """The sources do not parse, whatever the parameters."""


class Reader:
    """A `plan` that runs the Yosys commands `read`, and writes `CORE` as RTLIL and as JSON."""

    def __init__(self, files: Mapping[str, bytes], *read: str) -> None:
        self.plan = Plan(
            kind="generation",
            files={**files, "read.ys": script(*read, *FLATTEN)},
            commands=(("pinned-yosys", "-Q", "-T", "-E", FILES_READ, "read.ys"),),
            products=("core.il", "core.json", FILES_READ),
        )

    def accept(self, outcome: Products | FlowError) -> Products:
        """The plan's products. A failure is raised, in the user's terms."""
        if isinstance(outcome, FlowError):
            raise outcome
        return outcome

    def unaliased(self, text: str) -> str:
        """A tool's output with the user's own file names."""
        return text


class RtlilReader(Reader):
    def __init__(self, rtlil: bytes) -> None:
        super().__init__({"user.il": rtlil}, "read_rtlil user.il", f"hierarchy -top {CORE}")


class VerilogReader(Reader):
    """The caller checks that names are identifiers, parameters literals, and macros one line."""

    def __init__(
        self,
        sources: Sources,
        top: str,
        parameters: Mapping[str, str],
        defines: Mapping[str, str],
        slang: bool,
    ) -> None:
        self._top, self._parameters, self._slang = top, parameters, slang
        macros = "".join(f"`define {name} {text}\n" for name, text in defines.items())
        values = ", ".join(f".\\{name} ({value})" for name, value in parameters.items())
        root = f"module {ROOT}; \\{top} {values and f'#({values})'} core(); endmodule\n"
        self._sources = sources.with_text(DEFINES, macros).with_text(ROOT_FILE, root)
        order = [DEFINES, *self._sources.given, ROOT_FILE]
        if slang:
            options = f"-j 1 --single-unit --best-effort-hierarchy --top {ROOT}"
            read = [f"read_slang {options} --timescale 1ns/1ps {' '.join(order)}"]
        else:
            read = [f"read_verilog -defer {'-sv ' * name.endswith('.sv')}{name}" for name in order]
        super().__init__(
            self._sources.files,
            *read,
            "chparam -list",
            f"hierarchy -top {ROOT}",
            f"select -assert-any {ROOT}/core %M",
            f"setattr -mod -set top 1 {ROOT}/core %M",
            f"delete {ROOT}",
            "hierarchy",
        )

    def accept(self, outcome: Products | FlowError) -> Products:
        if isinstance(outcome, FlowError):
            raise self._explained(outcome)
        read = outcome.read(FILES_READ).decode(errors="replace").partition(": ")[2].split()
        if uncopied := set(read) - self.plan.files.keys():
            # No edit to such a file would be noticed, and no other machine would have it.
            raise FlowError(f"{min(uncopied)} is read under a computed name; write it as a string")
        return outcome

    def unaliased(self, text: str) -> str:
        return self._sources.unaliased(text)

    def _explained(self, failure: FlowError) -> FlowError:
        log = self.unaliased(failure.log)
        if not (found := re.search(r".*ERROR:.*", failure.log)):
            return FlowError(str(failure), log)
        line = self.unaliased(found[0].strip())
        if self._top not in (modules := self._sources.modules):
            return Misnamed(f"--top {self._top} is no module; the files have: {listed(modules)}")
        if self._slang:
            if line.startswith(ROOT_FILE):
                return Misnamed(line.partition("ERROR:")[2].strip(), log)
        elif f"{ROOT}:" not in failure.log:
            hint = "; if it is SystemVerilog, try --slang" * ("syntax error" in line)
            return Unreadable(line + hint, log)
        elif mistake := self._unknown_parameter(failure.log):
            return mistake
        if "Assertion failed: selection" in line:
            return Misnamed(f"--top {self._top} is empty, a black box, or left out by `ifdef", log)
        if "not open file" in line:
            line += " A file is found only where one string spells its whole name."
        return FlowError(line, log)

    def _unknown_parameter(self, log: str) -> Misnamed | None:
        listing = re.search(rf"^\$abstract\\{re.escape(self._top)}:\n((?:  .*\n)*)", log, re.M)
        if listing and (unknown := self._parameters.keys() - (known := listing[1].split())):
            return Misnamed(f"{self._top} has no parameter {min(unknown)}; it has: {listed(known)}")
        return None


def warnings_in(log: str) -> list[str]:
    """Yosys's warnings, without those about the unconnected ports of `ROOT`."""
    lines = re.findall(r".*Warning: .*", log)
    return [line for line in dict.fromkeys(lines) if not line.startswith(ROOT_FILE)]
