"""SIMD's transform in hardware, against its definition, where the unreduced sums are largest."""

from random import Random

from amaranth import Module, Signal
from amaranth.sim import Simulator

from amaranth_src.candidates.common import ntt


def test_no_sum_overflows():
    random = Random(1)
    blocks = [bytes(64), b"\xff" * 64, *(bytes(random.choices([0, 255], k=64)) for _ in range(30))]
    m, block, final, turn, enable = Module(), Signal(512), Signal(), Signal(3), Signal(init=1)
    points = ntt.transform(m, block, final=final, turn=turn, enable=enable)
    seen = set()

    async def bench(ctx):
        for number, content in enumerate(blocks):
            ctx.set(block, int.from_bytes(content, "little"))
            ctx.set(final, number % 2)
            for each in range(ntt.TURNS):
                ctx.set(turn, each)
                await ctx.tick()
            results = [ctx.get(point) for point in points]
            assert results == ntt.transformed(content, number % 2)
            seen.update(results)

    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    assert seen == set(range(-128, 129))
