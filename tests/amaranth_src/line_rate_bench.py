"""A cocotb test: a core behind cocotbext-eth's 10GbE MAC, which cannot wait. See test_axi.py."""

import logging
from random import Random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiStreamBus, AxiStreamSink
from cocotbext.eth import eth_mac
from siphash24 import siphash24

KEY = bytes(range(16))
FCS_BYTES, GAP_BYTES = 4, 12
#: Rounds that leave ever more frames waiting for a lane, and then short frames behind a long one.
FRAMES = ([1516] * 4 + [68] * 18) * 3 + [1518] + [64] * 140


class MacBus(eth_mac.AxiStreamBus):
    """The MAC's output, with no `tready`. The core has no use for its `tuser`."""

    _signals = ("tvalid", "tdata", "tkeep", "tlast")
    _optional_signals = ()


@cocotb.test(timeout_time=100, timeout_unit="us")
async def every_frame_is_hashed_with_no_stall(dut):
    logging.getLogger("cocotb").setLevel(logging.WARNING)
    dut.rst.value, dut.s_axis_tid.value = 1, 0
    Clock(dut.clk, 6400, "ps").start(start_high=False)
    await ClockCycles(dut.clk, 1)
    lite = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.clk, dut.rst)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
    # The FCS that the MAC strips takes its time on the wire like a longer gap.
    bus = MacBus.from_prefix(dut, "s_axis")
    mac = eth_mac.EthMacRx(bus, dut.clk, dut.rst, ifg=GAP_BYTES + FCS_BYTES, speed=10**10)
    dut.rst.value = 0
    await lite.write(0x00, KEY)
    await ClockCycles(dut.clk, 20)

    assert dut.s_axis_tready.value == 1
    stall = cocotb.start_soon(FallingEdge(dut.s_axis_tready))
    random = Random(1)
    messages = [random.randbytes(size - FCS_BYTES) for size in FRAMES]
    for message in messages:
        await mac.send(message)
    for message in messages:
        assert bytes((await sink.recv()).tdata) == siphash24(message, key=KEY).digest()
    assert not stall.done()
