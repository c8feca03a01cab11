"""The plans of the Vivado flow: its Verilog, one synthesis, and each trial of a clock."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..families import FAMILIES
from ..fmax_search import Trial
from ..plan import Plan
from ..rtlil import FORGET_INITIAL_VALUES, script
from ..templates import render

#: The directives of opt_design, place_design, phys_opt_design and route_design.
STRATEGIES = {
    "explore": ("Explore", "Explore", "Explore", "Explore"),
    "timing": ("Default", "ExtraTimingOpt", "Explore", "NoTimingRelaxation"),
    "net-delay": ("Default", "ExtraNetDelay_high", "AggressiveExplore", "NoTimingRelaxation"),
}
#: What Vivado needs for each family that it takes.
NEEDS = {name: family.vivado for name, family in FAMILIES.items() if family.vivado}
#: Picoseconds, for the synthesis that gives the area and the first trial's period.
SYNTHESIS_PERIOD = 4000
SCRIPT = "measure.tcl"
VERILOG = ("design.v", "harness.v")
OPTIONS = ("-mode", "batch", "-nojournal", "-nolog", "-notrace", "-source", SCRIPT, "-tclargs")


@dataclass(frozen=True, kw_only=True)
class VivadoPlan(Plan):
    """A plan that is given Vivado's release, because it may have run on another machine."""

    release: str

    @cached_property
    def versions(self) -> dict[str, str]:
        return {"vivado": self.release}


def measure_script(part: str, family: str) -> bytes:
    return render(
        __package__,
        SCRIPT,
        part=part,
        strategies=STRATEGIES,
        clock_buffer=NEEDS[family].clock_buffer,
    )


def verilog_plan(design: bytes, harness: bytes) -> Plan:
    """Verilog with the attributes that Vivado reads, and a boundary round the cell `core`."""
    tidy = ("proc -norom", "flatten -noscopeinfo", "pmuxtree", "opt_clean", "memory_collect")
    unlabel = "attrmap -remove src -remove hdlname"
    steps = script(
        "read_verilog -lib +/xilinx/cells_sim.v",
        "read_rtlil design.il",
        *FORGET_INITIAL_VALUES,
        "hierarchy -check -top top",
        *(*tidy, unlabel),
        'setattr -mod -set keep_hierarchy "yes" top',
        "write_verilog design.v",
        "blackbox top",
        "read_rtlil harness.il",
        *FORGET_INITIAL_VALUES,
        "hierarchy -check -top harness",
        *tidy,
        *("cd harness", "rename design core", "cd"),
        "write_verilog -noattr harness.v",
    )
    return Plan(
        kind="verilog",
        files={"design.il": design, "harness.il": harness, "verilog.ys": steps},
        commands=(("pinned-yosys", "-q", "verilog.ys"),),
        products=VERILOG,
    )


def arguments(trial: Trial | None) -> tuple[str, ...]:
    """What the script is told, for a trial or else for synthesis alone."""
    if trial is None:
        return (f"{SYNTHESIS_PERIOD / 1000:.3f}",)
    return f"{trial.period / 1000:.3f}", list(STRATEGIES)[trial.strategy]


def run_plan(sources: Mapping[str, bytes], release: str, trial: Trial | None) -> Plan:
    return VivadoPlan(
        kind="trial" if trial else "vivado-synthesis",
        files=sources,
        commands=(("vivado", *OPTIONS, *arguments(trial)),),
        products=("utilization.rpt", "timing.rpt", *(("route.rpt", "power.rpt") if trial else ())),
        release=release,
    )
