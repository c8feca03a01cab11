"""cocotb tests: a tagging core between cocotbext-eth's MACs, and on cocotbext-axi's streams.

The right tags come from the siphash24 package. See test_ethernet.py.
"""

import os
from itertools import count
from random import Random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import (
    AxiLiteBus,
    AxiLiteMaster,
    AxiStreamBus,
    AxiStreamFrame,
    AxiStreamSink,
    AxiStreamSource,
)
from cocotbext.eth import EthMacRx, EthMacTx, eth_mac
from siphash24 import siphash24

CHECKS, MARKS = (word in os.environ["VARIANT"] for word in ("tagcheck", "markbad"))
KEY = bytes(range(16))
COUNT, GOOD_FRAMES, BAD_FRAMES = 0x14, 0x38, 0x3C
FCS_BYTES, TAG_BYTES = 4, 8
#: The MACs neither add nor remove an FCS, so its time on the wire goes into the gap.
TEN_GIGABIT = {"speed": 10_000_000_000, "ifg": 12 + FCS_BYTES}

bounded = cocotb.test(timeout_time=200, timeout_unit="us")


class MacBus(eth_mac.AxiStreamBus):
    _signals = ("tvalid", "tdata", "tkeep", "tlast")


def tagged(message):
    return message + siphash24(message, key=KEY).digest()


def exchange(message):
    """What goes in, and what should come out."""
    return (tagged(message), message) if CHECKS else (message, tagged(message))


def forged(frame, random):
    wrong = bytearray(frame)
    wrong[random.randrange(len(frame))] ^= 1 << random.randrange(8)
    return bytes(wrong)


async def reset(dut):
    dut.rst.value = 1
    dut.s_axis_tid.value = 0
    Clock(dut.clk, 6400, "ps").start(start_high=False)
    await ClockCycles(dut.clk, 1)
    lite = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.clk, dut.rst)
    dut.rst.value = 0
    return lite


async def never_refuses(dut):
    while True:
        await RisingEdge(dut.clk)
        assert dut.s_axis_tready.value or not dut.s_axis_tvalid.value, "a MAC cannot wait"


@bounded
async def a_long_frame_and_many_short_ones_at_line_rate(dut):
    """The transmitter itself fails if a frame has a gap."""
    lite, random = await reset(dut), Random(1)
    receiver = EthMacRx(MacBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst, **TEN_GIGABIT)
    transmitter = EthMacTx(MacBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst, **TEN_GIGABIT)
    await lite.write(0x00, KEY)
    await RisingEdge(dut.s_axis_tready)
    cocotb.start_soon(never_refuses(dut))

    sizes, expected, forgeries = [1518, *[64] * 80, *range(65, 73)], [], 0
    for index, size in enumerate(sizes):
        sent, passed = exchange(random.randbytes(size - FCS_BYTES - TAG_BYTES * CHECKS))
        if CHECKS and index % 7 == 3:
            sent, forgeries = forged(sent, random), forgeries + 1
            expected += [sent[:-TAG_BYTES]] * MARKS
        else:
            expected.append(passed)
        await receiver.send(sent)
    for frame in expected:
        assert bytes(await transmitter.recv()) == frame
    counts = [await lite.read_dword(offset) for offset in (COUNT, GOOD_FRAMES, BAD_FRAMES)]
    assert counts == [len(expected), len(sizes) - forgeries, forgeries]


@bounded
async def frames_wait_for_a_key_and_survive_stalls(dut):
    lite, random = await reset(dut), Random(2)
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
    for stream in (source, sink):
        stream.set_pause_generator(random.random() < 0.4 for _ in count())

    expected = []
    for length in range(1, 18):
        sent, passed = exchange(random.randbytes(length))
        if CHECKS:
            await source.send(tagged(b"")[: length % TAG_BYTES + 1])  # too short
            await source.send(AxiStreamFrame(wrong := forged(sent, random), tid=1))
            expected += [(wrong[:-TAG_BYTES], 1, True)] * MARKS
        await source.send(AxiStreamFrame(sent, tid=length % 16))
        expected.append((passed, length % 16, False))
    await ClockCycles(dut.clk, 100)
    assert sink.empty() and not dut.s_axis_tready.value

    await lite.write(0x00, KEY)
    for each in expected:
        frame = await sink.recv()
        assert (bytes(frame.tdata), frame.tid, bool(frame.tuser)) == each
    counters = {COUNT: len(expected), GOOD_FRAMES: 17, BAD_FRAMES: 2 * 17 * CHECKS}
    for offset in range(0, 64, 4):  # no other register shows anything
        assert await lite.read_dword(offset) == counters.get(offset, 0)
