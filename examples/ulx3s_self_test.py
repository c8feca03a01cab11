"""A top level of your own round a core, built into a bitstream for the ULX3S.

    python examples/ulx3s_self_test.py

It hashes one message over and over. LED 0 lights once a digest is the software model's, and LED 1
if one ever is not. The bitstream is build/top.bit.
"""

import os
import sysconfig
from pathlib import Path
from typing import Any

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import Out
from amaranth_boards.ulx3s import ULX3S_12F_Platform

from amaranth_src import Variant

VARIANT = Variant.parse("siphash-2-4-serial-bare")
KEY, MESSAGE = bytes(range(16)), b"Hello, Amaranth"


def word(content: bytes) -> int:
    """Bytes as a core's ports carry them, with the first lowest."""
    return int.from_bytes(content, "little")


class Sender(wiring.Component):
    """A source that repeats `MESSAGE`."""

    def __init__(self, layout: data.StructLayout) -> None:
        super().__init__({"beats": Out(stream.Signature(layout))})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        size, beat = VARIANT.beat_bytes, self.beats.payload
        chunks = [MESSAGE[start : start + size] for start in range(0, len(MESSAGE), size)]
        index = Signal(range(len(chunks)))
        m.d.comb += [self.beats.valid.eq(1), beat.last.eq(index == len(chunks) - 1)]
        for number, chunk in enumerate(chunks):
            with m.If(index == number):
                m.d.comb += [beat.data.eq(word(chunk)), beat.keep.eq(2 ** len(chunk) - 1)]
        with m.If(self.beats.ready):
            m.d.sync += index.eq(index + 1)
            with m.If(beat.last):
                m.d.sync += index.eq(0)
        return m


class SelfTest(wiring.Component):
    passed: Out(1)
    failed: Out(1)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.core = core = VARIANT.create_with_streams()
        m.submodules.sender = sender = Sender(core.s_axis.payload.shape())
        wiring.connect(m, sender.beats, core.s_axis)
        m.d.comb += [core.key.eq(word(KEY)), core.m_axis.ready.eq(1)]
        with m.If(core.m_axis.valid):
            with m.If(core.m_axis.payload.data == word(VARIANT.compute(KEY, MESSAGE))):
                m.d.sync += self.passed.eq(1)
            with m.Else():
                m.d.sync += self.failed.eq(1)

        if platform is not None:  # a simulation has no LEDs
            for number, lit in enumerate((self.passed, self.failed | core.error)):
                m.d.comb += platform.request("led", number).o.eq(lit)
        return m


if __name__ == "__main__":
    # Amaranth finds its tools by these variables. The defaults are those that pip installed.
    for tool in ("yosys", "nextpnr-ecp5", "ecppack"):
        installed = Path(sysconfig.get_path("scripts"), f"yowasp-{tool}")
        os.environ.setdefault(tool.upper().replace("-", "_"), str(installed))
    # Run in two steps, the build does not ask for the board's programmer.
    ULX3S_12F_Platform().build(SelfTest(), do_build=False).execute_local("build")
    print("Wrote build/top.bit")
