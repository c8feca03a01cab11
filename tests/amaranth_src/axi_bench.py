"""cocotb tests: a core against cocotbext-axi's masters, sources and sinks. See test_axi.py."""

import os
from itertools import count
from random import Random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.axi import (
    AxiLiteBus,
    AxiLiteMaster,
    AxiResp,
    AxiStreamBus,
    AxiStreamFrame,
    AxiStreamSink,
    AxiStreamSource,
)

from amaranth_src import Variant

KEY, OTHER_KEY = bytes(range(16)), bytes(range(100, 116))
variant = Variant.parse(os.environ["VARIANT"])


class Core:
    def __init__(self, dut):
        self.dut, self.random = dut, Random(1)
        self.lite = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.clk, dut.rst)
        self.source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
        self.sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
        writes, reads = self.lite.write_if, self.lite.read_if
        channels = (writes.aw_channel, writes.w_channel, writes.b_channel, reads.ar_channel)
        for channel in (*channels, reads.r_channel, self.source, self.sink):
            channel.set_pause_generator(self.random.random() < 0.4 for _ in count())

    @classmethod
    async def started(cls, dut):
        dut.rst.value = 1
        Clock(dut.clk, 10, "ns").start(start_high=False)
        await ClockCycles(dut.clk, 1)
        core = cls(dut)
        dut.rst.value = 0
        assert (await core.lite.write(0x00, KEY)).resp == AxiResp.OKAY
        return core

    async def digest(self, message):
        await self.source.send(message)
        digest = bytes((await self.sink.recv()).tdata)
        await ClockCycles(self.dut.clk, 2)
        return digest

    async def read(self, offset, size=4):
        return (await self.lite.read(offset, size)).data


bounded = cocotb.test(timeout_time=1, timeout_unit="ms")


@bounded
async def packets_back_to_back(dut):
    core = await Core.started(dut)
    # A dispatcher moves on to the next core only after about 2,000 bytes.
    dealt = (2100, 5, 1000, 1001, 33) if variant.streams == "one" else ()
    messages = [core.random.randbytes(length) for length in (*range(1, 26), 256, *dealt)]
    for index, message in enumerate(messages):
        await core.source.send(AxiStreamFrame(message, tid=index % 16))
    for index, message in enumerate(messages):
        frame = await core.sink.recv()
        assert (bytes(frame.tdata), frame.tid) == (variant.compute(KEY, message), index % 16)
    assert await core.lite.read_dword(0x14) == len(messages)
    assert await core.read(0x18, 8) == variant.compute(KEY, messages[-1])


@bounded
async def the_key_is_write_only_and_commits_on_its_last_word(dut):
    core = await Core.started(dut)
    assert await core.read(0x00, 16) == bytes(16)
    for offset in range(12):  # byte by byte, which needs the strobes
        await core.lite.write(offset, OTHER_KEY[offset : offset + 1])
    assert await core.digest(b"abc") == variant.compute(KEY, b"abc")
    await core.lite.write(0x0C, OTHER_KEY[12:])
    assert await core.digest(b"abc") == variant.compute(OTHER_KEY, b"abc")


@bounded
async def reading_the_low_half_latches_the_high_half(dut):
    core = await Core.started(dut)
    first = await core.digest(b"first")
    low = await core.read(0x18)
    second = await core.digest(b"second")
    assert low + await core.read(0x1C) == first
    assert await core.read(0x18, 8) == second


@bounded
async def soft_reset_clears_the_error_and_keeps_the_key_and_the_count(dut):
    core = await Core.started(dut)
    await core.digest(AxiStreamFrame(b"gap", tkeep=[1, 0, 1]))
    assert await core.lite.read_dword(0x20) == 1
    await core.lite.write_dword(0x10, 1)
    waiting = cocotb.start_soon(core.digest(b"sent during reset"))
    assert await core.lite.read_dword(0x10) == 1
    await core.lite.write_dword(0x10, 0)
    assert await waiting == variant.compute(KEY, b"sent during reset")
    assert [await core.lite.read_dword(offset) for offset in (0x14, 0x20)] == [2, 0]
