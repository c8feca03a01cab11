# amaranth: UnusedElaboratable=no
"""The components check their arguments, and have the latencies that they document."""

from dataclasses import replace

import pytest
from amaranth.sim import Simulator

from amaranth_src import Variant
from amaranth_src.siphash.front_end import FrontEnd
from amaranth_src.siphash.model import SipHash
from amaranth_src.siphash.ring import Ring
from amaranth_src.siphash.sequencer import Sequencer
from amaranth_src.streams import word_layout

TRAITS = Variant(algo="halfsiphash", arch="interleaved", padding="host").traits
WORD = word_layout(TRAITS)


@pytest.mark.parametrize(
    ("make", "valid"),
    [
        (lambda: SipHash(c=0), "c and d from 1"),
        (lambda: SipHash(word_bits=16), "32 or 64"),
        (lambda: SipHash(digest_words=3), "1 or 2"),
        (lambda: Ring(SipHash(), WORD, depth=1, shared=True, tuned=False), "2, 4 or 8"),
        (lambda: Sequencer(SipHash(), WORD, final_steps=-1), "0 or more"),
        (lambda: FrontEnd(replace(TRAITS, buffer_bytes=1000)), "power of two"),
    ],
)
def test_a_wrong_argument_is_refused_with_the_valid_range(make, valid):
    with pytest.raises(ValueError, match=valid):
        make()


@pytest.mark.parametrize(
    ("shared", "latency"), [(True, 4 + 5 * 2 * 1 + 1 * 2), (False, 3 + 5 + 1 * (1 + 3 * 2))]
)
def test_the_rings_latency(shared, latency):
    ring = Ring(SipHash(c=2, d=3, word_bits=32), WORD, depth=2, shared=shared, tuned=False)
    writes = []

    async def bench(context):
        context.set(ring.lane.word.last, 1)
        for cycle in range(30):
            context.set(ring.lane.take, cycle == 0)
            writes.extend([cycle] * context.get(ring.write))
            await context.tick()

    simulator = Simulator(ring)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    assert writes == [latency]
