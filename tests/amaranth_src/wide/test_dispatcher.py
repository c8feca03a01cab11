"""The dispatcher keeps the bound on bursts that the queues are sized by."""

from itertools import accumulate
from random import Random

import pytest
from amaranth.sim import Simulator

from amaranth_src import Variant
from amaranth_src.wide.dispatcher import Dispatcher
from amaranth_src.wide.sizes import Sizes

VARIANT = Variant.parse("siphash-2-4-interleaved-w512-x3")


def cores_of(lengths):
    """The core that gets each of the messages, which come back to back."""
    dispatcher, cores = Dispatcher(VARIANT), []
    beats = [(min(64, n - at), n - at <= 64) for n in lengths for at in range(0, n, 64)]

    async def bench(ctx):
        ctx.set(dispatcher.room, 1)
        await ctx.tick()
        for size, last in [*beats, *[(0, False)] * 3]:
            ctx.set(dispatcher.beats.valid, size > 0)
            ctx.set(dispatcher.beats.payload, {"keep": 2**size - 1, "last": last})
            assert ctx.get(dispatcher.beats.ready)
            await ctx.tick()
            if ctx.get(dispatcher.issued):
                cores.append(ctx.get(dispatcher.row.core).bit_length() - 1)

    simulator = Simulator(dispatcher)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return cores


@pytest.mark.parametrize(
    "lengths",
    [
        pytest.param([1514, 60, 60] * 25, id="bad for dealing by message"),
        pytest.param(([60] * 25 + [1514] + [60] * 52) * 6, id="bad for forgetting the surplus"),
        pytest.param(Random(1).choices([60, 64, 65, 500, 1514], k=150), id="random"),
    ],
)
def test_no_core_gets_more_than_a_burst_beyond_its_part(lengths):
    sizes, cores = Sizes(VARIANT), cores_of(lengths)
    for core in range(3):
        shares = zip(lengths, cores, strict=True)
        surplus = [0, *accumulate((n // 8 + 3) * ((to == core) - 1 / 3) for n, to in shares)]
        assert max(surplus) - min(surplus) <= sizes.burst * 2 / 3
