"""A netlist that nextpnr has packed into the device's own cells."""

from functools import cached_property
from typing import Any, NamedTuple

import orjson

from ..families.ecp5_die import PFU_SLOTS, Site

LUT, FLIP_FLOP, RAM_WRITE_PORT = "TRELLIS_COMB", "TRELLIS_FF", "TRELLIS_RAMW"
LOGIC = (LUT, FLIP_FLOP, RAM_WRITE_PORT)
BLOCKS = {"DP16KD": "block RAMs", "MULT18X18D": "multipliers"}
#: Inputs on a wire of their own, which fixes where the cell is beside its driver.
DEDICATED_PINS = frozenset({"FCI", "DI", "F1", "FXA", "FXB", "WD", "WAD0", "WAD1", "WAD2", "WAD3"})


class Cell(NamedTuple):
    name: str
    type: str
    parameters: dict[str, str]
    #: The net on each connected pin.
    inputs: dict[str, int]
    outputs: dict[str, int]

    @property
    def mode(self) -> str:
        """What a LUT is used as: LOGIC, CCU2 (an adder's bit), DPRAM or RAMW_BLOCK."""
        return self.parameters.get("MODE", "LOGIC")

    def at_slot(self, slot: int, y: int) -> Site:
        """A logic cell's site, given its place along a row, counted in LUTs."""
        x, index = divmod(slot, PFU_SLOTS)
        name = {LUT: f"K{index % 2}", FLIP_FLOP: f"FF{index % 2}"}.get(self.type, "RAMW")
        return Site(x, y, f"SLICE{'ABCD'[index // 2]}.{name}")


class Wire(NamedTuple):
    """The connection from an output of the cell numbered `driver` to a pin of `sink`."""

    net: int
    driver: int
    sink: int
    pin: str


class Packed:
    def __init__(self, text: bytes) -> None:
        self.json: dict[str, Any] = orjson.loads(text)
        (self.module,) = self.json["modules"].values()
        #: The cells of a tile. Pads, PLLs and clock buffers are not among them.
        self.cells = [
            _read_cell(name, cell)
            for name, cell in self.module["cells"].items()
            if cell["type"] in (*LOGIC, *BLOCKS)
        ]

    def without_sources(self) -> bytes:
        """The netlist without the source's paths and line numbers, which are most of its size."""
        for item in (*self.module["cells"].values(), *self.module["netnames"].values()):
            for name in ("src", "hdlname", "module_not_derived"):
                item["attributes"].pop(name, None)
        return orjson.dumps(self.json)

    @cached_property
    def wires(self) -> list[Wire]:
        drivers = {net: i for i, cell in enumerate(self.cells) for net in cell.outputs.values()}
        return [
            Wire(net, drivers[net], sink, pin)
            for sink, cell in enumerate(self.cells)
            for pin, net in cell.inputs.items()
            if net in drivers
        ]

    @cached_property
    def routed_wires(self) -> list[Wire]:
        """Those that go through the general routing."""
        return [wire for wire in self.wires if wire.pin not in DEDICATED_PINS]


def _read_cell(name: str, cell: dict[str, Any]) -> Cell:
    pins: dict[str, dict[str, int]] = {"input": {}, "output": {}}
    for pin, nets in cell["connections"].items():
        if nets:
            pins[cell["port_directions"][pin]][pin] = nets[0]
    return Cell(name, cell["type"], cell["parameters"], pins["input"], pins["output"])
