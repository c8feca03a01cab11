"""cocotb tests: a core under cocotbext's Wishbone and AXI4-Lite masters. See test_system.py."""

import logging
import os
from itertools import count
from random import Random

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, RisingEdge, Timer, gather
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiStreamBus, AxiStreamSink, AxiStreamSource
from cocotbext.wishbone.driver import WBOp, WishboneMaster

from amaranth_src import Variant

KEY, OTHER_KEY = bytes(range(8)), bytes(range(100, 108))
# As documented, and not taken from the generator.
DIGEST, STATUS, MESSAGE, LAST = 0x18, 0x20, 0x24, 0x30
ERROR, NEEDS_KEY, DONE, BUSY = 1, 2, 4, 8
variant = Variant.parse(os.environ["VARIANT"])
has_two_clocks, has_streams = variant.clocks == 2, variant.feed != "registers"
#: The periods of the core's clock and the bus's, in picoseconds.
PERIODS = (
    [(4_998, 20_302), (47_002, 5_106), (10_000, 10_104)] if has_two_clocks else [(10_000,) * 2]
)
logging.getLogger("cocotb.top").setLevel(logging.WARNING)


class System:
    """Starts with both resets held."""

    def __init__(self, dut, periods):
        self.dut, self.random, self.periods = dut, Random(1), periods
        self.bus_clk, self.bus_rst = (
            (dut.bus_clk, dut.bus_rst) if has_two_clocks else (dut.clk, dut.rst)
        )
        dut.rst.value = self.bus_rst.value = 1
        self.core_clock = Clock(dut.clk, periods[0], "ps")
        self.core_clock.start(start_high=False)
        if has_two_clocks:
            Clock(dut.bus_clk, periods[1], "ps").start(start_high=False)

    @classmethod
    async def in_reset(cls, dut, periods):
        self = cls(dut, periods)
        await self.pause(2)
        if variant.bus == "wishbone":
            names = {name: name for name in ("cyc", "stb", "we", "adr", "sel", "ack")}
            names |= {"datwr": "dat_w", "datrd": "dat_r"}
            self.master = WishboneMaster(dut, "wb", self.bus_clk, signals_dict=names)
        else:
            bus = AxiLiteBus.from_prefix(dut, "s_axi")
            self.master = AxiLiteMaster(bus, self.bus_clk, self.bus_rst)
            writes, reads = self.master.write_if, self.master.read_if
            for channel in (writes.aw_channel, writes.w_channel, writes.b_channel, reads.r_channel):
                channel.set_pause_generator(self.random.random() < 0.3 for _ in count())
        if has_streams:
            self.source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
            self.sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
        return self

    @classmethod
    async def started(cls, dut, periods):
        self = await cls.in_reset(dut, periods)
        await gather(self.release(dut.clk, dut.rst), self.release(self.bus_clk, self.bus_rst))
        await self.set_key(KEY)
        return self

    async def pause(self, cycles):
        """Of the slower clock."""
        await Timer(cycles * max(self.periods), "ps")

    async def release(self, clock, reset):
        await RisingEdge(clock)
        reset.value = 0

    async def pulse(self, clock, reset):
        await RisingEdge(clock)
        reset.value = 1
        await self.release(clock, reset)

    async def write(self, writes):
        """Each is an offset and some bytes of one word."""
        if variant.bus == "axi":
            for offset, data in writes:
                await self.master.write(offset, data)
            return
        operations = [
            WBOp(
                offset // 4,
                int.from_bytes(data, "little") << 8 * (offset % 4),
                sel=(1 << len(data)) - 1 << offset % 4,
            )
            for offset, data in writes
        ]
        await self.master.send_cycle(operations)

    async def read(self, offset):
        if variant.bus == "axi":
            return await self.master.read_dword(offset)
        (result,) = await self.master.send_cycle([WBOp(offset // 4)])
        return result.datrd.to_unsigned()

    async def set_key(self, key):
        await self.write([(0, key[:4]), (4, key[4:])])

    async def send(self, message):
        whole = len(message) // 4 * 4
        words = [(MESSAGE, message[i : i + 4]) for i in range(0, whole, 4)]
        last = (LAST + 4 * (len(message) % 4), message[whole:].ljust(4, b"\xff"))
        await self.write([*words, last])

    async def check(self, message, key=KEY):
        if has_streams:
            await self.source.send(message)
            assert bytes((await self.sink.recv()).tdata) == variant.compute(key, message)
            await self.pause(2)
        else:
            await self.send(message)
            while (status := await self.read(STATUS)) == BUSY:
                pass
            assert status == DONE
        assert (await self.read(DIGEST)).to_bytes(4, "little") == variant.compute(key, message)


def scenario(applies=True):
    def declare(function):
        if not applies:
            return None
        bounded = cocotb.test(timeout_time=2, timeout_unit="ms")
        return bounded(cocotb.parametrize(periods=PERIODS)(function))

    return declare


@scenario()
async def messages_and_keys(dut, periods):
    system = await System.started(dut, periods)
    for length in (1, 2, 3, 4, 5, 33):
        await system.check(system.random.randbytes(length))
    await system.write([(offset, OTHER_KEY[offset : offset + 1]) for offset in range(8)])
    await system.check(b"at once", OTHER_KEY)
    assert [await system.read(offset) for offset in (0, 4)] == [0, 0]
    await system.write([(4, KEY[4:])])
    assert await system.read(STATUS) & ERROR


@scenario(not has_streams)
async def the_interrupt_follows_the_digest(dut, periods):
    system = await System.started(dut, periods)
    assert dut.irq.value == 0
    await system.send(b"abc")
    await RisingEdge(dut.irq)
    assert (await system.read(DIGEST)).to_bytes(4, "little") == variant.compute(KEY, b"abc")
    await system.pause(8)
    assert dut.irq.value == 0


@scenario(variant.bus == "wishbone" and not has_streams and not has_two_clocks)
async def no_write_of_a_frame_waits(dut, periods):
    system = await System.started(dut, periods)
    before = get_sim_time("ps")
    await system.send(bytes(1518))
    cycles, writes = (get_sim_time("ps") - before) // periods[1], 1518 // 4 + 1
    assert 0 <= cycles - 4 * writes < 4


@scenario(variant.bus == "wishbone")
async def an_abandoned_access_gives_no_ack_to_the_next(dut, periods):
    system = await System.started(dut, periods)
    for cycles in (1, 2, 3):
        await RisingEdge(system.bus_clk)
        dut.wb_adr.value, dut.wb_we.value = 0, 0
        dut.wb_cyc.value = dut.wb_stb.value = 1
        await ClockCycles(system.bus_clk, cycles)
        dut.wb_cyc.value = 0
        await RisingEdge(system.bus_clk)
        dut.wb_cyc.value = dut.wb_we.value = 1
        dut.wb_adr.value, dut.wb_dat_w.value, dut.wb_sel.value = 0x10 // 4, cycles % 2, 1
        await RisingEdge(system.bus_clk)
        while not dut.wb_ack.value:
            await RisingEdge(system.bus_clk)
        dut.wb_cyc.value = dut.wb_stb.value = 0
        assert await system.read(0x10) == cycles % 2


@scenario(has_two_clocks)
async def a_key_written_before_the_core_runs_is_not_lost(dut, periods):
    system = await System.in_reset(dut, periods)
    system.core_clock.stop()
    await system.release(dut.bus_clk, dut.bus_rst)
    writing = cocotb.start_soon(system.set_key(KEY))
    await system.pause(20)
    system.core_clock.start()
    await system.pause(20)
    assert not writing.done()
    await system.release(dut.clk, dut.rst)
    await writing
    await system.check(b"the bus first")


@scenario(has_two_clocks)
async def the_core_may_leave_its_reset_first(dut, periods):
    system = await System.in_reset(dut, periods)
    await system.pause(3)
    await system.release(dut.clk, dut.rst)
    await system.pause(20)
    await system.release(dut.bus_clk, dut.bus_rst)
    await system.set_key(KEY)
    await system.check(b"the core first")


@scenario(has_two_clocks)
async def a_reset_of_the_core_at_any_moment_leaves_the_bus_alive(dut, periods):
    system = await System.started(dut, periods)
    for delay in range(1, 15):
        assert await system.read(STATUS) == 0
        accesses = cocotb.start_soon(write_and_read(system))
        await system.pause(delay)
        await system.pulse(dut.clk, dut.rst)
        assert await accesses in (0, NEEDS_KEY)
        assert await system.read(STATUS) == NEEDS_KEY
        await system.set_key(KEY)
    await system.check(b"alive")


async def write_and_read(system):
    await system.write([(0x10, bytes(4))])
    return await system.read(STATUS)


@scenario(has_two_clocks and variant.bus == "axi")
async def a_short_reset_of_the_bus_drops_the_key_and_repeats_no_write(dut, periods):
    system = await System.started(dut, periods)
    for delay in range(1, 15):
        system.master.init_write(0, OTHER_KEY)
        await system.pause(delay)
        await system.pulse(dut.bus_clk, dut.bus_rst)
        assert await system.read(STATUS) == NEEDS_KEY
        await system.write([(4, KEY[4:])])  # which would complete a word that outlived the reset
        assert await system.read(STATUS) == NEEDS_KEY | ERROR
        await system.write([(0x10, b"\1"), (0x10, b"\0")])
    await system.set_key(KEY)
    await system.check(b"alive")


@scenario(has_two_clocks and variant.bus == "axi")
async def a_read_is_not_starved_by_writes(dut, periods):
    system = await System.started(dut, periods)
    writes = [cocotb.start_soon(system.master.write_dword(0x10, 0)) for _ in range(12)]
    await system.pause(4)
    assert await system.read(STATUS) == 0
    assert not writes[-1].done()
    await writes[-1]
