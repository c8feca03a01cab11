"""The roles of a user's ports: clocks, tied inputs, and those that go to the harness."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..plan import FlowError
from . import Misnamed, listed

#: A module as Yosys writes it in JSON.
Netlist = dict[str, Any]
CLOCK_PINS = ("CLK", "RD_CLK", "WR_CLK")


@dataclass(frozen=True)
class Interface:
    #: Widths by the user's names.
    inputs: dict[str, int]
    outputs: dict[str, int]
    clocks: Sequence[str]
    ties: Mapping[str, int]

    @classmethod
    def of(cls, core: Netlist, clocks: Sequence[str], ties: Mapping[str, int]) -> "Interface":
        """Raises `FlowError` if the harness cannot take the module with these options."""
        inputs, outputs, inouts = (
            {
                name: len(port["bits"])
                for name, port in core["ports"].items()
                if port["direction"] == direction and port["bits"]
            }
            for direction in ("input", "output", "inout")
        )
        for clock in clocks:
            if inputs.get(clock) != 1:
                single = [name for name, width in inputs.items() if width == 1]
                likely = listed(clock_inputs(core) or single)
                raise Misnamed(f"--clock {clock} is no one-bit input; try: {likely}")
        free = [name for name in inputs if name not in clocks]
        for name, value in ties.items():
            if name not in free:
                raise Misnamed(f"--tie {name} is not among the inputs to tie: {listed(free)}")
            if not -(1 << inputs[name] - 1) <= value < 1 << inputs[name]:
                raise Misnamed(f"--tie {name}={value} does not fit in its {inputs[name]} bits")
        if inouts:
            raise FlowError(
                f"the harness cannot drive the inout {listed(inouts)}; measure the module inside"
                " the pads, with an input, an output and an enable for each"
            )
        if not outputs:
            raise FlowError("the module has no output, so synthesis would remove all of it")
        return cls(inputs, outputs, clocks, ties)

    @property
    def aliases(self) -> dict[str, str]:
        """For each port that goes to the harness, a name that the harness itself does not use."""
        return {
            name: f"p{number}_{re.sub(r'[^A-Za-z0-9]', '_', name)}"
            for number, name in enumerate(self.inputs | self.outputs)
            if name not in self.clocks and name not in self.ties
        }


def clock_nets(module: Netlist) -> dict[int, dict[str, Any]]:
    """Each net that clocks a flip-flop or a memory, with one such cell."""
    return {
        bit: cell
        for cell in module["cells"].values()
        if is_inferred(cell)
        for pin in CLOCK_PINS
        for bit in cell["connections"].get(pin, ())
        if isinstance(bit, int)
    }


def clock_inputs(module: Netlist) -> list[str]:
    nets = clock_nets(module).keys()
    return [
        name
        for name, port in module["ports"].items()
        if port["direction"] == "input" and nets & port["bits"]
    ]


def is_inferred(cell: dict[str, Any]) -> bool:
    """Whether this is one of Yosys's own cells, and not a vendor primitive or a missing module."""
    return bool(cell["type"].startswith("$"))
