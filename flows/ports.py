"""The ports of a design, and their positions in a packed input word and a packed output word."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate
from typing import Any


@dataclass(frozen=True)
class Ports:
    """Widths by name. They include the reset `rst`, but not the clock `clk`.

    Each of `other_domains`, such as `bus`, adds a reset `bus_rst` and a clock `bus_clk` likewise.
    """

    inputs: dict[str, int]
    outputs: dict[str, int]
    other_domains: tuple[str, ...] = ()

    @classmethod
    def of(cls, component: Any) -> Ports:
        """The ports of an Amaranth component whose signature is flat."""
        from amaranth.lib.wiring import In

        domains = getattr(component, "other_domains", ())
        ports = cls({"rst": 1} | {f"{domain}_rst": 1 for domain in domains}, {}, domains)
        for name, member in component.signature.members.items():
            (ports.inputs if member.flow == In else ports.outputs)[name] = member.shape
        return ports

    @property
    def offsets(self) -> dict[str, int]:
        """Each port's lowest bit, in the input word or the output word."""
        return {
            name: offset
            for widths in (self.inputs, self.outputs)
            for name, offset in zip(widths, accumulate(widths.values(), initial=0), strict=False)
        }
