"""The wrapper in which designs are routed."""

from typing import Any

from amaranth import Cat, ClockSignal, Const, Instance, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .ports import Ports


class TimingHarness(wiring.Component):
    """A register on every port of the module `top`, reset included, behind two pins.

    Inputs come from one shift register. Outputs are registered and then XORed into a second, so
    that synthesis can remove none of them and every path through the design ends at a flip-flop.
    One clock drives all of the design's, so that the Fmax holds for each and for what crosses.
    """

    def __init__(self, ports: Ports) -> None:
        self._ports = ports
        super().__init__({"serial_in": In(1), "serial_out": Out(1)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        connections = {"i_clk": ClockSignal()}
        connections |= {f"i_{domain}_clk": ClockSignal() for domain in self._ports.other_domains}
        # Ports are chained in order, which keeps the registers of each core together.
        stimulus, tail = _spaced(m, self.serial_in), Const(0)
        for direction, widths in (("i", self._ports.inputs), ("o", self._ports.outputs)):
            for name, width in widths.items():
                register = Signal(width, name=name, reset_less=True)
                if direction == "i":
                    m.d.sync += register.eq(Cat(stimulus, register))
                    stimulus = register[-1]
                    connections[f"i_{name}"] = register
                else:
                    output = connections[f"o_{name}"] = Signal(width, name=f"{name}_out")
                    folded = Signal(width, name=f"{name}_folded", reset_less=True)
                    m.d.sync += [register.eq(output), folded.eq(Cat(tail, folded) ^ register)]
                    tail = folded[-1]
        m.submodules.design = Instance("top", **connections)
        m.d.comb += self.serial_out.eq(_spaced(m, tail))
        return m


def _spaced(m: Module, bit: Value) -> Value:
    """`bit` after eight flip-flops, which keep a pin from pulling the design to the edge."""
    spacer = Signal(8, reset_less=True)
    m.d.sync += spacer.eq(Cat(bit, spacer))
    return spacer[-1]
