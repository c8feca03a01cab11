"""The netlist that `ghdl synth --out=dump` prints: modules of word-wide gates."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ..plan import FlowError

#: A net's number and width, which follow the name of its driver, as in `%6.$o{n12w2}`.
NET = re.compile(r"\{n(\d+)w(\d+)\}")
MODULE = re.compile(r"module \{m\d+\} (.*)")
PORT = re.compile(r"(input|output) \\(.*?)(?:\[(?:(\d+):0|(\?))\])?;")
INSTANCE = re.compile(r"instance (.*)\{i\d+\}: (.*)")
INPUT = re.compile(r"input .*\{p\d+\} <-(.*)")
LOCATION = re.compile(r"# (.*):(\d+):\d+")
#: Lines that repeat what others say, or that only describe.
IGNORED = ("connect ", "attribute ", "parameter ", "input $", "output $", "input *", "output *")


class Net(NamedTuple):
    number: int
    width: int


@dataclass(eq=False)
class Gate:
    name: str
    #: One of GHDL's own, such as `$mux2`, or a module, such as `\\adder`.
    kind: str
    #: The file's alias and the line.
    location: tuple[str, str] | None
    parameters: list[str] = field(default_factory=list)
    #: In the order of the pins, with `None` for one that nothing drives.
    inputs: list[Net | None] = field(default_factory=list)
    outputs: list[Net] = field(default_factory=list)


@dataclass
class Module:
    name: str
    #: The widths of the ports, in their order.
    inputs: dict[str, int] = field(default_factory=dict)
    outputs: dict[str, int] = field(default_factory=dict)
    #: The first stands for the module's ports: it drives the inputs, and takes the outputs.
    #: A component that no entity implements has no gates.
    gates: list[Gate] = field(default_factory=list)


def parse(dump: str) -> list[Module]:
    """The user's modules, with the top one first. Messages may come before the netlist."""
    modules: list[Module] = []
    start = re.search(r"^module \{m\d+\} \$top\n", dump, re.MULTILINE)
    location = None
    for line in dump[start.end() :].splitlines() if start else ():
        if not line.startswith("  ") or (line := line.strip()).startswith(IGNORED):
            continue
        if found := MODULE.fullmatch(line):
            modules.append(Module(found[1]))
        elif found := LOCATION.fullmatch(line):
            location = found[1], found[2]
        elif found := INSTANCE.fullmatch(line):
            if found[2] != "$top":
                modules[-1].gates.append(Gate(found[1], found[2], location))
            location = None
        elif found := INPUT.fullmatch(line):
            modules[-1].gates[-1].inputs.append(next(iter(_nets(found[1])), None))
        elif line.startswith("outputs "):
            modules[-1].gates[-1].outputs = _nets(line)
        elif line.startswith("parameters "):
            values = [word.rpartition("=")[2] for word in line.split()[1:]]
            modules[-1].gates[-1].parameters = values
        elif found := PORT.fullmatch(line):
            ports = modules[-1].inputs if found[1] == "input" else modules[-1].outputs
            ports[found[2]] = 0 if found[4] else int(found[3] or 0) + 1
        else:
            raise FlowError(f"this GHDL's netlist has a line of an unknown form: {line[:60]}")
    if not (modules := [module for module in modules if not module.name.startswith("$")]):
        raise FlowError("GHDL printed no netlist", dump)
    return modules


def _nets(text: str) -> list[Net]:
    return [Net(int(number), int(width)) for number, width in NET.findall(text)]
