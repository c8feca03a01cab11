"""A script that prints a digest of the RTLIL of each variant named, and of what surrounds one."""

import hashlib
import sys

from amaranth_src import Variant
from amaranth_src.parts.family import Primitives
from boards.board import Board
from boards.top import BoardTop
from flows import rtlil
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
    board = Board.load("ulx3s-85f")
    clock = board.pll.settings(board.oscillator_mhz)[0]
    yield "board", rtlil.convert(BoardTop(board, clock, variant, variant.create()))


if __name__ == "__main__":
    for name, netlist in netlists(sys.argv[1:]):
        print(name, hashlib.sha256(netlist).hexdigest())
