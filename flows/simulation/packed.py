"""A wrapper that packs a design's ports into two words."""

from typing import Any

from amaranth import Cat, ClockDomain, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..ports import Ports


class Packed(wiring.Component):
    """`inputs` and `outputs` are laid out as `Ports.offsets` says. `clock` drives every domain."""

    def __init__(self, design: Any) -> None:
        self._design = design
        self.ports = Ports.of(design)
        super().__init__(
            {
                "clock": In(1),
                "inputs": In(sum(self.ports.inputs.values())),
                "outputs": Out(sum(self.ports.outputs.values())),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.design = design = self._design
        resets = {}
        for name in ("sync", *self.ports.other_domains):
            m.domains += (domain := ClockDomain(name))
            m.d.comb += domain.clk.eq(self.clock)
            resets[domain.rst.name] = domain.rst
        inputs = [resets[n] if n in resets else getattr(design, n) for n in self.ports.inputs]
        m.d.comb += [
            Cat(inputs).eq(self.inputs),
            self.outputs.eq(Cat(getattr(design, name) for name in self.ports.outputs)),
        ]
        return m
