"""A cocotb test: a core behind cocotbext-eth's 10GbE MAC, which cannot wait. See test_axi.py."""

from random import Random

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge
from cocotbext.axi import AxiStreamBus, AxiStreamSink
from cocotbext.eth import EthMacRx
from siphash24 import siphash24

from tests.amaranth_src.tags.ethernet_bench import FCS_BYTES, KEY, TEN_GIGABIT, MacBus, reset

#: Rounds that leave ever more frames waiting for a lane, and then short frames behind a long one.
FRAMES = ([1516] * 4 + [68] * 18) * 3 + [1518] + [64] * 140


@cocotb.test(timeout_time=100, timeout_unit="us")
async def every_frame_is_hashed_with_no_stall(dut):
    lite = await reset(dut)
    mac = EthMacRx(MacBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst, **TEN_GIGABIT)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
    await lite.write(0x00, KEY)
    await ClockCycles(dut.clk, 20)
    assert dut.s_axis_tready.value == 1

    async def until_a_stall():
        await FallingEdge(dut.s_axis_tready)

    stall = cocotb.start_soon(until_a_stall())
    random = Random(1)
    messages = [random.randbytes(size - FCS_BYTES) for size in FRAMES]
    for message in messages:
        await mac.send(message)
    for message in messages:
        assert bytes((await sink.recv()).tdata) == siphash24(message, key=KEY).digest()
    assert not stall.done()
