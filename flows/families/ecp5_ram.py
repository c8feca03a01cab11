"""ECP5's block RAM, of which Yosys has no behavioural model. This one is ours, not Lattice's."""

from collections.abc import Mapping
from typing import Any

from amaranth import Cat, ClockDomain, ClockSignal, Module
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

ADDRESS_BITS = 14
#: Data bits, by the low address bits that a word of that width leaves unused.
WIDTHS = (1, 2, 4, 9, 18, 36)
BUSES = {"AD": In(ADDRESS_BITS), "DI": In(18), "CS": In(3), "DO": Out(18)}
CONTROLS = ("CLK", "CE", "OCE", "WE", "RST")


class Dp16kd(wiring.Component):
    """Port A writes, and port B reads through its output register.

    Above 9 bits the low address bits enable the bytes; at 36 each port borrows the other's data.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        members = {name + port: In(1) for name in CONTROLS for port in "AB"}
        for name, bus in BUSES.items():
            members |= {f"{name}{p}{bit}": bus.flow(1) for p in "AB" for bit in range(bus.shape)}
        super().__init__(members)

    @staticmethod
    def match(cell: Mapping[str, Any], cells: Mapping[str, Any]) -> tuple[int, Any] | None:
        """The width and the connections of a netlist's cell, if it is in the modelled mode."""
        parameters, pins = cell["parameters"], cell["connections"]
        width = parameters.get("DATA_WIDTH_A", "0")
        mode = {f"DATA_WIDTH_{port}": width for port in "AB"}
        mode |= {f"REGMODE_{port}": "OUTREG" for port in "AB"}
        low = ["WEB", "RSTB", *(f"CS{port}{bit}" for port in "AB" for bit in range(3))]
        modelled = parameters == mode and all(pins.get(pin) == ["0"] for pin in low)
        return (int(width, 2), pins) if modelled else None

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        width, unused = self._width, WIDTHS.index(self._width)
        m.domains += [ClockDomain(name, reset_less=True, local=True) for name in ("a", "b")]
        m.submodules.storage = storage = memory.Memory(
            shape=width, depth=2 ** (ADDRESS_BITS - unused), init=[]
        )
        writer = storage.write_port(domain="a", granularity=min(width, 9))
        reader = storage.read_port(domain="b")
        enables = self._bus("AD", "A")[: width // 9] if width > 9 else 1
        m.d.comb += [
            ClockSignal("a").eq(self.CLKA),
            ClockSignal("b").eq(self.CLKB),
            writer.addr.eq(self._bus("AD", "A")[unused:]),
            writer.data.eq(self._bus("DI", "AB")),
            writer.en.eq((self.CEA & self.WEA).replicate(len(writer.en)) & enables),
            reader.addr.eq(self._bus("AD", "B")[unused:]),
            reader.en.eq(self.CEB),
        ]
        with m.If(self.OCEB):
            m.d.b += self._bus("DO", "AB" if width == 36 else "B").eq(reader.data)
        return m

    def _bus(self, name: str, ports: str) -> Any:
        bits = range(BUSES[name].shape)
        return Cat(getattr(self, f"{name}{port}{bit}") for port in ports for bit in bits)
