"""The catalogue of tools, by the names that plans use for them."""

import subprocess
from functools import cached_property

from .families import FAMILIES
from .tool import Tool, ToolError, yowasp

__all__ = ["TOOLS", "Tool", "ToolError"]

NO_VIVADO = (
    "Vivado is not found as {program}; source its settings64.sh, set {override} to its bin/vivado,"
    " or write jobs for another machine with explore sweep --emit DIR"
)
NO_GHDL = "VHDL needs GHDL, which is not found as {program}; apt install ghdl, or set {override}"
NO_OPENSTA = "OpenSTA is not found as {program}; apt install opensta, or set {override}"


class _Vivado(Tool):
    @cached_property
    def version(self) -> str:
        # The exit status is unreliable, and warnings about the system may come first.
        result = subprocess.run(
            [*self.argv, "-version"], capture_output=True, text=True, errors="replace", check=False
        )
        for line in result.stdout.splitlines():
            if line.lower().startswith("vivado v"):
                return line.strip()
        raise ToolError(f"{self._native} -version names no Vivado; correct {self.override}")


class _OpenSta(Tool):
    @cached_property
    def version(self) -> str:
        # Given --version, OpenSTA would wait at its prompt.
        return f"OpenSTA {self._first_line('-version')}"


TOOLS = {
    # Python's own version changes no figure, but Amaranth's does.
    "python": Tool(package="amaranth"),
    "pinned-yosys": yowasp("yosys"),
    "yosys": yowasp("yosys", override="EXPLORE_YOSYS"),
    **{name: tool for family in FAMILIES.values() for name, tool in family.tools.items()},
    "vivado": _Vivado(program="vivado", override="EXPLORE_VIVADO", missing=NO_VIVADO),
    "sta": _OpenSta(program="sta", override="EXPLORE_STA", missing=NO_OPENSTA),
    "ghdl": Tool(program="ghdl", override="EXPLORE_GHDL", missing=NO_GHDL),
    "verilator": Tool(program="verilator", override="EXPLORE_VERILATOR"),
    "c++": Tool(program="c++", override="EXPLORE_CXX"),
}
