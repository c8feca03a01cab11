"""The front end's sizes against a plain queueing model of its lanes."""

import heapq
from bisect import bisect_right
from itertools import accumulate
from random import Random

import pytest

from amaranth_src import ChoiceError, Variant
from amaranth_src.siphash import front_end
from explore.traffic import Traffic
from explore.verification.checks import Checks
from explore.verification.line_rate import line_rate
from explore.verification.simulate import on_bench


def demands(lanes, turns):
    """The longest wait for a lane, and the most words and messages that are held at once."""
    arrivals = [0, *accumulate(turns)]
    vacant = [0] * lanes
    wait = words = messages = 0
    for number, (arrival, count) in enumerate(zip(arrivals, turns, strict=False)):
        start = max(arrival, heapq.heappop(vacant))
        heapq.heappush(vacant, end := start + lanes * count)
        wait, words = max(wait, start - arrival), max(words, end - arrival - count)
        messages = max(messages, bisect_right(arrivals, end) - number)
    return wait, words, messages


@pytest.mark.parametrize("axes", [{}, {"depth": 4}, {"c": 1}, {"frame": 384}, {"frame": 9216}])
def test_the_sizes_suffice_and_the_bound_is_nearly_reached(axes):
    variant = Variant(arch="interleaved", **axes)
    traits, lanes = variant.traits, variant.traits.lanes
    short, long = (size // 8 + 1 + traits.final_turns for size in (60, variant.frame))
    rounds = ([long] * (lanes - 1) + [short] * (long // short + 1)) * 5 * lanes
    worst = demands(lanes, rounds + [long] + [short] * (2 * lanes * long // short))
    assert 0.8 * (lanes - 1) * long < worst[0] <= (lanes - 1) * long
    assert traits.buffer_bytes / 16 < worst[1] < traits.buffer_bytes / 8
    assert traits.open_messages / 4 < worst[2] < traits.open_messages

    random = Random(1)
    bursts = ([random.choice((short, long))] * random.randint(1, 20) for _ in range(500))
    assert demands(lanes, [turns for burst in bursts for turns in burst])[0] <= (lanes - 1) * long


def test_a_frame_that_no_buffer_can_cover_is_refused():
    with pytest.raises(ChoiceError, match="3072 here, not 9216"):
        Variant(arch="interleaved", depth=4, frame=9216)


@pytest.mark.needs("verilator", "make")
def test_a_buffer_in_banks_passes_the_checks(monkeypatch, runner):
    monkeypatch.setattr(front_end, "BANKED_BUFFER_WORDS", 1024)
    variant = Variant.parse("siphash-2-4-interleaved-plain-frame768")
    with on_bench(variant, "verilator", runner, brief=True) as bench:
        assert "a message longer than the buffer" in Checks(bench).run()
        assert line_rate(bench, Traffic(longest=768))["pace"] == 8
