"""A UART: eight data bits, no parity and one stop bit."""

from typing import Any

from amaranth import Cat, Const, Module, Signal
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

from ..protocol import BITS_PER_BYTE

#: With fewer, the receiver's synchronizer would move its samples too far from the middle of a bit.
MIN_CYCLES_PER_BIT = 8


def _checked(cycles_per_bit: int) -> int:
    if cycles_per_bit < MIN_CYCLES_PER_BIT:
        raise ValueError(f"cycles_per_bit takes {MIN_CYCLES_PER_BIT} or more, not {cycles_per_bit}")
    return cycles_per_bit


class Receiver(wiring.Component):
    """A receiver that offers each byte from the middle of its stop bit, which it does not check.

    Members
    -------
    line : In(1), received : Out(stream)
        The line may be asynchronous.
    overrun : Out(1)
        Pulses when a byte replaces one that was not taken.
    """

    def __init__(self, cycles_per_bit: int) -> None:
        super().__init__({"line": In(1), "received": Out(stream.Signature(8)), "overrun": Out(1)})
        self._cycles_per_bit = _checked(cycles_per_bit)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        level = Signal(init=1)
        shifted = Signal(8)
        m.submodules.synchronizer = cdc.FFSynchronizer(self.line, level, init=1)
        wait = Signal(range(self._cycles_per_bit))
        bits = Signal(range(BITS_PER_BYTE + 1))
        m.d.sync += self.overrun.eq(0)
        with m.If(self.received.ready):
            m.d.sync += self.received.valid.eq(0)

        with m.If(bits == 0):
            with m.If(~level):  # each bit is read in its middle
                m.d.sync += [bits.eq(BITS_PER_BYTE), wait.eq(self._cycles_per_bit // 2 - 1)]
        with m.Elif(wait != 0):
            m.d.sync += wait.eq(wait - 1)
        with m.Else():
            m.d.sync += [
                wait.eq(self._cycles_per_bit - 1),
                bits.eq(bits - 1),
                shifted.eq(Cat(shifted[1:], level)),
            ]
            with m.If((bits == BITS_PER_BYTE) & level):  # a glitch, not a start bit
                m.d.sync += bits.eq(0)
            with m.If(bits == 1):
                m.d.sync += [
                    self.received.payload.eq(shifted),
                    self.received.valid.eq(1),
                    self.overrun.eq(self.received.valid & ~self.received.ready),
                ]
        return m


class Transmitter(wiring.Component):
    """A transmitter whose `line` shows the start bit one cycle after it takes a byte of `sent`."""

    def __init__(self, cycles_per_bit: int) -> None:
        super().__init__({"line": Out(1, init=1), "sent": In(stream.Signature(8))})
        self._cycles_per_bit = _checked(cycles_per_bit)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        wait = Signal(range(self._cycles_per_bit))
        bits = Signal(range(BITS_PER_BYTE + 1))
        shifted = Signal(8)
        frame = Cat(self.line, shifted)
        m.d.comb += self.sent.ready.eq(bits == 0)
        m.d.sync += wait.eq(self._cycles_per_bit - 1)
        with m.If(self.sent.ready):
            with m.If(self.sent.valid):
                m.d.sync += [frame.eq(Cat(Const(0, 1), self.sent.payload)), bits.eq(BITS_PER_BYTE)]
        with m.Elif(wait != 0):
            m.d.sync += wait.eq(wait - 1)
        with m.Else():
            m.d.sync += [frame.eq(Cat(shifted, Const(1, 1))), bits.eq(bits - 1)]
        return m
