"""A script that prints a digest of the RTLIL of each variant named, and of what surrounds one."""

import hashlib
import sys

from amaranth_src import Variant
from amaranth_src.parts.family import Primitives
from boards.board import Board
from boards.top import BoardTop
from flows import bitstream, rtlil
from flows.black_box import BlackBox
from flows.clock_source import ClockSource
from flows.harness import TimingHarness
from flows.ports import Ports
from flows.simulation.packed import Packed


def netlists(names):
    for name in names:
        cores = Variant.parse(name).create()
        yield name, rtlil.convert(cores, platform=Primitives(carry="ecp5", ram="ecp5"))
    variant = Variant.parse(names[0])
    yield "packed", rtlil.convert(Packed(cores := variant.create()))
    yield "harness", rtlil.convert(TimingHarness(Ports.of(cores)))
    for name in ("ulx3s-85f", "icebreaker", "tang-nano-9k"):
        board = Board.load(name)
        pll = bitstream.chip_on(
            board.platform, board.pins["oscillator"][0], board.oscillator_mhz
        ).pll
        clocks = ClockSource(pll, pll.settings(board.oscillator_mhz)[0], board.oscillator_mhz)
        stand_in = BlackBox("top", cores.signature)
        yield name, rtlil.convert(BoardTop(board, clocks, variant, stand_in))


if __name__ == "__main__":
    for name, netlist in netlists(sys.argv[1:]):
        print(name, hashlib.sha256(netlist).hexdigest())
