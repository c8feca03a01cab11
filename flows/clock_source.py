"""A family's PLL as a component."""

from typing import Any

from amaranth import Const, Instance, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .families.pll import Pll, Setting


class ClockSource(wiring.Component):
    """Makes a board's two clocks from its oscillator, with `pll` at one `setting`.

    Members
    -------
    pin : In(1)
        The oscillator's pin, at `oscillator_mhz`.
    oscillator, core_clock : Out(1)
        The oscillator's clock as the fabric gets it, and the PLL's clock.
    locked : Out(1)
        High while `core_clock` is stable.
    """

    def __init__(self, pll: Pll, setting: Setting, oscillator_mhz: float) -> None:
        super().__init__(
            {"pin": In(1)} | dict.fromkeys(("oscillator", "core_clock", "locked"), Out(1))
        )
        self._pll = pll
        frequencies = dict.fromkeys(pll.oscillator_parameters, f"{oscillator_mhz:g}")
        self._parameters = {**pll.parameters, **setting.dividers, **frequencies}

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        pll = self._pll
        feedback = Signal()
        if "oscillator" not in pll.outputs.values():
            m.d.comb += self.oscillator.eq(self.pin)
        m.submodules.pll = Instance(
            pll.cell,
            *(("i", pin, getattr(self, net)) for pin, net in pll.inputs.items()),
            *(("i", pin, Const(level, pll.widths.get(pin, 1))) for pin, level in pll.tied.items()),
            *(("o", pin, getattr(self, net)) for pin, net in pll.outputs.items()),
            *((way, pin, feedback) for way, pin in zip("oi", pll.feedback, strict=False)),
            *(("p", *item) for item in self._parameters.items()),
            *(("a", *item) for item in pll.attributes.items()),
        )
        return m
