"""The top level of a board's bitstream."""

from typing import Any

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from amaranth_src import Variant

from .board import Board
from .testbed.top import Testbed


class BoardTop(wiring.Component):
    """The test bed on a board's pins and clocks. Its members are the keys of `Board.pins`.

    Parameters
    ----------
    clocks : wiring.Component
        Takes the oscillator's `pin`, and gives `oscillator`, `core_clock` and `locked`.
    cores : wiring.Component
        Has the members of `variant.create()`.
    """

    def __init__(
        self, board: Board, clocks: wiring.Component, variant: Variant, cores: wiring.Component
    ) -> None:
        members = {"oscillator": In(1), "rx": In(1), "tx": Out(1)}
        self._held_high = {name: Out(1) for name in board.pins if name not in members}
        super().__init__(members | self._held_high)
        self._clocks = clocks
        self._testbed = Testbed(variant, cores, oscillator_mhz=board.oscillator_mhz)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.testbed = testbed = self._testbed
        m.submodules.clocks = clocks = self._clocks
        m.d.comb += [
            clocks.pin.eq(self.oscillator),
            testbed.oscillator.eq(clocks.oscillator),
            testbed.core_clock.eq(clocks.core_clock),
            testbed.locked.eq(clocks.locked),
            testbed.rx.eq(self.rx),
            self.tx.eq(testbed.tx),
            *(getattr(self, name).eq(1) for name in self._held_high),
        ]
        return m
