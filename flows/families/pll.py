"""A PLL cell, and the clocks that it can make."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Setting(NamedTuple):
    mhz: float
    dividers: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Pll:
    cell: str
    #: Every valid setting for an oscillator's MHz. Of two that give one clock, the first is used.
    candidates: Callable[[float], Iterator[Setting]]
    #: The net of `ClockSource` on each of the cell's pins, and the level of each constant pin.
    inputs: Mapping[str, str]
    outputs: Mapping[str, str]
    tied: Mapping[str, int]
    parameters: Mapping[str, str]
    #: An output and the input that it drives, if the loop is closed outside the cell.
    feedback: tuple[str, ...] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)
    #: The width of each tied pin that is wider than one bit.
    widths: Mapping[str, int] = field(default_factory=dict)
    #: The parameters that take the oscillator's MHz, as text.
    oscillator_parameters: tuple[str, ...] = ()

    def settings(self, oscillator_mhz: float) -> list[Setting]:
        """One setting for each clock that the PLL can make, slowest first."""
        best: dict[float, Setting] = {}
        for setting in self.candidates(oscillator_mhz):
            best.setdefault(round(setting.mhz, 6), setting)
        return [best[mhz] for mhz in sorted(best)]
