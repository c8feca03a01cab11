"""A Gowin bitstream from the real tools. `benchmarks/export_boards.py` makes a whole export."""

import pytest
from amaranth import ClockDomain, ClockSignal, Fragment, Module, Signal
from amaranth.lib import wiring

from amaranth_src import Variant
from boards import top
from boards.board import Board
from explore.export.board import check_netlist
from explore.export.board_build import BoardBuild
from flows.families import gowin
from flows.plan import FlowError
from flows.runner import Runner

gowin_pack = pytest.importorskip("apycula.gowin_pack")

PORTS = top.Testbed.PORTS


class Counters(wiring.Component):
    """In the place of the test bed, which is slow to route: a long sum on the core's clock."""

    def __init__(self, variant, cores, oscillator_mhz):
        super().__init__(PORTS)
        Fragment.get(cores, None)  # or Amaranth warns that they are left out

    def elaborate(self, platform):
        m = Module()
        link, core = Signal(4), Signal(48)
        for name, clock in (("link", self.oscillator), ("core", self.core_clock)):
            m.domains += ClockDomain(name, reset_less=True, local=True)
            m.d.comb += ClockSignal(name).eq(clock)
        m.d.link += [link.eq(link + (self.rx & self.locked)), self.tx.eq(core[-1])]
        m.d.core += core.eq(core + (core.rotate_left(7) ^ link))
        return m


def test_a_bitstream_meets_its_clocks_and_is_the_same_again(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(top, "Testbed", Counters)
    variant, board = Variant.parse("halfsiphash-1-1-serial-bare"), Board.load("tang-nano-9k")
    assert [pin for pin, _ in board.pins.values()] == ["52", "18", "17"]
    build = BoardBuild(variant, board, runner)
    layout = build.route_fastest()
    core, link = layout.timings["core"], layout.timings["link"]
    assert core.fmax_mhz < link.fmax_mhz
    clocks = [setting.mhz for setting in gowin.PLL.settings(27)]
    assert core.mhz == max(mhz for mhz in clocks if mhz <= 0.8 * core.fmax_mhz)
    bitstream = build.pack(layout)

    fresh = BoardBuild(variant, board, Runner(tmp_path))
    assert fresh.pack(fresh.route(layout.clock)) == bitstream
    # One route serves every clock, so the dividers must reach the bitstream after it.
    assert build.pack(build.route(build.clock_for(27))) != bitstream
    faster = next(setting for setting in gowin.PLL.settings(27) if setting.mhz > core.fmax_mhz)
    with pytest.raises(FlowError, match=r"misses timing.*lower --clock"):
        build.pack(build.route(faster))


@pytest.mark.needs("verilator")
def test_a_netlist_with_block_ram_gives_right_digests(runner):
    variant = Variant.parse("halfsiphash-1-1-interleaved-bare")
    build = BoardBuild(variant, Board.load("tang-nano-9k"), runner)
    assert build.area().counts["brams"]
    assert check_netlist(build).startswith("right digests")


def test_the_packer_finds_a_loop_filter_for_every_clock(monkeypatch):
    monkeypatch.setattr(gowin_pack, "device", "GW1N-9C", raising=False)
    for mhz, dividers in gowin.PLL.settings(27):
        _, current, _ = gowin_pack.calc_pll_pump(
            27 / (dividers["IDIV_SEL"] + 1), mhz * dividers["ODIV_SEL"]
        )
        assert current > 0
