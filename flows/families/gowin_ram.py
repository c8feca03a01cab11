"""Gowin's block RAM, of which Yosys has no behavioural model. This one is ours, not Gowin's."""

from collections.abc import Mapping
from typing import Any

from amaranth import ClockDomain, ClockSignal, Module
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

ADDRESS_BITS = 14


class GowinRam(wiring.Component):
    """Port A writes, and port B reads in one cycle. Above 9 bits, low address bits enable bytes."""

    def __init__(self, width: int) -> None:
        controls = dict.fromkeys(("CLKA", "CLKB", "CEA", "CEB", "WREA"), In(1))
        addresses = dict.fromkeys(("ADA", "ADB"), In(ADDRESS_BITS))
        super().__init__(controls | addresses | {"DI": In(width), "DO": Out(width)})

    @staticmethod
    def match(cell: Mapping[str, Any], cells: Mapping[str, Any]) -> tuple[int, Any] | None:
        """The width and the connections of a netlist's cell, if it is in the modelled mode."""
        parameters, pins = cell["parameters"], cell["connections"]
        if cell["type"].startswith("SP") or parameters["BIT_WIDTH_0"] != parameters["BIT_WIDTH_1"]:
            return None
        low = {"0", *(c["connections"]["G"][0] for c in cells.values() if c["type"] == "GND")}
        zeros = [
            bits for name, bits in parameters.items() if name.startswith(("INIT", "READ_MODE"))
        ]
        zeros += [pins.get(pin, ()) for pin in ("WREB", "RESETB", "BLKSELA", "BLKSELB")]
        if not all(map(low.issuperset, zeros)):
            return None
        width = int(parameters["BIT_WIDTH_0"], 2)
        return width, {pin: pins[pin] for pin in ("CLKA", "CLKB", "CEA", "CEB", "ADA", "ADB")} | {
            "WREA": pins.get("WREA", ["1"]),
            "DI": (pins.get("DI") or pins["DIA"])[:width],
            "DO": (pins.get("DO") or pins["DOB"])[:width],
        }

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        width = len(self.DI)
        unused, lanes = width.bit_length() - 1, max(1, width // 8)
        m.domains += [ClockDomain(name, reset_less=True, local=True) for name in ("a", "b")]
        m.submodules.storage = storage = memory.Memory(
            shape=width, depth=2 ** (ADDRESS_BITS - unused), init=[]
        )
        writer = storage.write_port(domain="a", granularity=width // lanes)
        reader = storage.read_port(domain="b")
        enables = self.ADA[:lanes] if lanes > 1 else 1
        m.d.comb += [
            ClockSignal("a").eq(self.CLKA),
            ClockSignal("b").eq(self.CLKB),
            writer.addr.eq(self.ADA[unused:]),
            writer.data.eq(self.DI),
            writer.en.eq((self.CEA & self.WREA).replicate(lanes) & enables),
            reader.addr.eq(self.ADB[unused:]),
            reader.en.eq(self.CEB),
            self.DO.eq(reader.data),
        ]
        return m
