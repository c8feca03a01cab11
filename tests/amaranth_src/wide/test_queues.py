"""The queues keep their margins, their order and their rate."""

from random import Random

import pytest
from amaranth.sim import Simulator

from amaranth_src.parts.queues import LongQueue, ShortQueue


def exchange(queue, *, lag, stalls, count=400):
    """What comes out, and in which cycle, for a writer that sees `room` `lag` cycles late."""
    random, received = Random(1), []

    async def bench(ctx):
        rooms, sent = [0] * lag, 0
        for cycle in range(40 * count):
            rooms.append(ctx.get(queue.room))
            writes = rooms.pop(0) and sent < count
            ready = random.random() >= stalls
            ctx.set(queue.write, writes)
            ctx.set(queue.entry, sent)
            ctx.set(queue.entries.ready, ready)
            sent += writes
            if ready and ctx.get(queue.entries.valid):
                received.append((ctx.get(queue.entries.payload), cycle))
            if len(received) == count:
                return
            await ctx.tick()

    simulator = Simulator(queue)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return zip(*received, strict=True)


QUEUES = [(lambda: ShortQueue(9), 7), (lambda: LongQueue(9, address_bits=5, margin=16), 11)]


@pytest.mark.parametrize(("make", "lag"), QUEUES)
def test_a_late_writer_loses_nothing_to_a_slow_reader(make, lag):
    entries, _ = exchange(make(), lag=lag, stalls=0.9, count=120)
    assert entries == tuple(range(120))


@pytest.mark.parametrize(("make", "lag"), QUEUES)
def test_an_entry_passes_in_every_cycle(make, lag):
    _, cycles = exchange(make(), lag=lag, stalls=0, count=100)
    assert cycles[-1] - cycles[0] == 99
