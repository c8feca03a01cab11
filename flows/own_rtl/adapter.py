"""The module `top` that gives a user's core the ports that the harness expects."""

from typing import Any

from amaranth import Const, Instance, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..ports import Ports
from .interface import Interface
from .reading import CORE


class Adapter(wiring.Component):
    """Wires that rename and tie the ports. A reset of any kind is an ordinary input."""

    def __init__(self, interface: Interface) -> None:
        self._interface = interface
        aliases = interface.aliases
        inputs, outputs = (
            {aliases[name]: width for name, width in widths.items() if name in aliases}
            for widths in (interface.inputs, interface.outputs)
        )
        self.ports = Ports(inputs, outputs)
        super().__init__(
            {name: In(width) for name, width in ({"clk": 1} | inputs).items()}
            | {name: Out(width) for name, width in outputs.items()}
        )

    def elaborate(self, platform: Any) -> Module:
        m, ports = Module(), self._interface
        m.submodules.core = Instance(
            CORE,
            *(("i", name, self.clk) for name in ports.clocks),
            *(("i", name, Const(value, ports.inputs[name])) for name, value in ports.ties.items()),
            *(
                ("i" if name in ports.inputs else "o", name, getattr(self, alias))
                for name, alias in ports.aliases.items()
            ),
        )
        return m
