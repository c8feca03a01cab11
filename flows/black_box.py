"""A stand-in for a module that is synthesized separately."""

from typing import Any

from amaranth import ClockSignal, Instance, ResetSignal
from amaranth.lib import wiring
from amaranth.lib.wiring import In


class BlackBox(wiring.Component):
    """An instance of the module `name`, with a flat `signature` and, if `clocked`, clk and rst."""

    def __init__(self, name: str, signature: wiring.Signature, *, clocked: bool = True) -> None:
        super().__init__(signature)
        self._name = name
        self._clocked = clocked

    def elaborate(self, platform: Any) -> Instance:
        clocking = {"i_clk": ClockSignal(), "i_rst": ResetSignal()} if self._clocked else {}
        ports = (
            ("i" if member.flow == In else "o", name, getattr(self, name))
            for name, member in self.signature.members.items()
        )
        return Instance(self._name, *ports, **clocking)
