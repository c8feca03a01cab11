"""The standard-cell plans: one synthesis for each design, and a cheap mapping for each trial.

Synthesis splits the design into its flip-flops (`SHELL`) and the logic between them, which it
optimises as an and-inverter graph. A trial maps, buffers and sizes that graph (`GATES`), and times
the two together inside the harness.
"""

from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

from ..fmax_search import Trial
from ..plan import Plan
from ..rtlil import FORGET_INITIAL_VALUES, script
from .liberty import Library

LIBRARY, SHELL, GATES = "cells.lib", "shell.v", "gates.v"
#: The products of the synthesis that each trial reads.
HANDED_ON = ("gates.aig", SHELL, "harness.v")
REPORTS = (GATES, "path.txt", "checks.txt", "constants.txt")
#: Latches and falling-edge flip-flops, which one rising clock edge cannot time.
UNTIMED = "t:$_DLATCH* t:$_SR_* t:$_*DFF*_N*"


class Strategy(NamedTuple):
    name: str
    #: The load at which ABC's mapper takes a gate's delay, in percent of the gate's own input
    #: capacitance. With `None` the mapper counts levels of gates.
    gain: int | None
    #: The percentage by which the mapper may exceed its shortest delay to save area. With a gain,
    #: ABC overflows and ignores it once (100 + relaxation) times the delay in ns passes 2,147.
    relaxation: int
    #: The most loads on one net.
    fan_out: int


SMALLEST = Strategy("least area", None, 1000, 10)
STRATEGIES = (
    Strategy("balanced", 250, 20, 5),
    Strategy("fewest levels", None, 0, 4),
    Strategy("least delay", 250, 0, 4),
)
#: The first mapping's period in picoseconds. Any design meets it, and the slack gives the delay.
LOOSE_PERIOD = 1_000_000

READ_LIBRARY = f"read_liberty -lib -ignore_miss_func {LIBRARY}"
SPLIT_DESIGN = (
    READ_LIBRARY,
    "read_rtlil design.il",
    *FORGET_INITIAL_VALUES,
    "synth -flatten -top top -nofsm -noshare -nordff -run :fine",
    "delete t:$scopeinfo",
    "memory_map",
    "opt -fast -full",
    "techmap -map +/choices/sklansky.v -map +/techmap.v",
    "opt -fast -purge",
    f"select -assert-none {UNTIMED}",
    f"dfflibmap -liberty {LIBRARY}",
    "setundef -zero -undriven",
    # Buffers separate the ports from the logic, because ABC needs ports of single bits.
    "iopadmap -bits -inpad $_BUF_ Y:A -outpad $_BUF_ A:Y top",
    "rename -hide w:* x:* %d",
    "splitnets",
    "submod -name gates t:$_* t:$_BUF_ %d",
    "select top",
    "tee -q -o shell.json stat -json",
    f"write_verilog -selected -noattr -simple-lhs {SHELL}",
    "select -clear",
    "delete top",
    "hierarchy -top gates",
    "aigmap",
    "write_aiger -symbols logic.aig",
)
MAP_HARNESS = (
    "design -reset",
    READ_LIBRARY,
    "read_rtlil harness.il",
    "proc",
    "techmap",
    f"dfflibmap -liberty {LIBRARY}",
    f"abc -liberty {LIBRARY} -script +strash;map",
    "opt_clean -purge",
    "write_verilog -noattr -simple-lhs harness.v",
)
OPTIMISE_LOGIC = (
    f"read_lib {LIBRARY}",
    "read_truth 7; strash; map -a; write_verilog nand2.v",
    "&r logic.aig; &st; &dch; &w gates.aig",
)
# ABC is built into the pinned Yosys, and only this pass runs a script of it on files. The pass
# demands the dummy `ABC_FILES`. Once ABC has started, Yosys prints nothing more.
RUN_ABC = (
    "scratchpad -set abc9.verify false",
    "abc9_exe -cwd . -lut 4 -box unused.box -script logic.abc",
)
ABC_FILES = {"input.xaig": b"aig 0 0 0 0 0\n", "unused.box": b"(unused) 1 0 0 0\n"}


def synthesis_plan(library: Library, design: bytes, harness: bytes) -> Plan:
    """The synthesis and the smallest mapping, whose delay is where the search starts."""
    return _plan(
        "synthesis",
        library,
        {"design.il": design, "harness.il": harness},
        yosys=(*SPLIT_DESIGN, *MAP_HARNESS),
        abc=(*OPTIMISE_LOGIC, *_mapping(SMALLEST, 0)),
        period=LOOSE_PERIOD,
        products=(*HANDED_ON, "shell.json", "nand2.v"),
    )


def mapping_plan(
    library: Library, synthesized: Mapping[str, bytes], trial: Trial, *, overhead: int
) -> Plan:
    """One trial. `overhead` is the flip-flops' own delay and setup time, in picoseconds."""
    steps = _mapping(STRATEGIES[trial.strategy], max(0, trial.period - overhead))
    return _plan("mapping", library, synthesized, yosys=(), abc=steps, period=trial.period)


def _mapping(strategy: Strategy, logic_delay: int) -> tuple[str, ...]:
    gain = f"-G {strategy.gain} " if strategy.gain else ""
    return (
        f"read_lib {gain}{LIBRARY}",
        f"&r gates.aig; &nf -R {strategy.relaxation}; &put; write_blif mapped.blif",
        # With a gain ABC knows only one size of each gate, and sizing needs them all.
        f"read_lib {LIBRARY}; read_constr surroundings.txt; read mapped.blif; topo",
        f"buffer -p -N {strategy.fan_out}; upsize -D {logic_delay}; dnsize -D {logic_delay}",
        f"write_verilog {GATES}",
    )


def _plan(
    kind: str,
    library: Library,
    inputs: Mapping[str, bytes],
    *,
    yosys: tuple[str, ...],
    abc: tuple[str, ...],
    period: int,
    products: tuple[str, ...] = (),
) -> Plan:
    driver, load = library.surroundings
    timing = files(__package__).joinpath("timing.tcl").read_bytes()
    scripts = {
        "cells.ys": script(*yosys, *RUN_ABC),
        "logic.abc": script(*abc),
        "surroundings.txt": script(f"set_driving_cell {driver}", f"set_load {load:.3f}"),
        "timing.tcl": script(f"set period {period / 1000:.3f}") + timing,
    }
    return Plan(
        kind=kind,
        files={LIBRARY: library.text, **inputs, **ABC_FILES, **scripts},
        commands=(
            ("pinned-yosys", "-Q", "-T", "cells.ys"),
            ("sta", "-no_init", "-no_splash", "-exit", "timing.tcl"),
        ),
        products=(*products, *REPORTS),
    )
