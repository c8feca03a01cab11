"""The ports of an exported variant."""

from typing import NamedTuple

from amaranth.lib.wiring import In

from amaranth_src import Variant
from amaranth_src.core import core_signature

#: Each interface's bus definition in Vivado, by the start of its ports' names, if it has one.
BUSES = {"s_axis": "axis", "m_axis": "axis", "s_axi": "aximm", "wb": None}


class Port(NamedTuple):
    name: str
    is_input: bool
    bits: int

    @property
    def interface(self) -> str | None:
        return next((start for start in BUSES if self.name.startswith(f"{start}_")), None)

    @property
    def signal(self) -> str:
        """Its name in the AXI specification."""
        return self.name.rpartition("_")[2].upper()

    @property
    def range(self) -> str:
        return f"[{self.bits - 1}:0] " if self.bits > 1 else ""


def ports_of(variant: Variant) -> list[Port]:
    """One core's ports, those of an interface together."""
    members = core_signature(variant).members
    ports = [Port(name, member.flow == In, member.shape) for name, member in members.items()]
    return sorted(ports, key=lambda port: [*BUSES, None].index(port.interface))
