"""The search for the worst mix: in right cores, and in ones with too little memory."""

import pytest

from amaranth_src import Variant
from amaranth_src.siphash import algorithm
from explore.traffic import ETHERNET, Traffic
from explore.verification.line_rate import Link, line_rate, usual_line_rates
from explore.verification.simulate import on_bench


@pytest.mark.needs("verilator", "make")
def test_the_interleaved_core_holds_a_word_a_cycle_up_to_its_frame(runner):
    variant = Variant.parse("siphash-2-4-interleaved-plain")
    with on_bench(variant, "verilator", runner, brief=True) as bench:
        assert [held["pace"] for held in usual_line_rates(bench)] == [8]
        link = Link(bench, ETHERNET)
        # Neither size leaves the ring a spare turn, so a turn that is lost is never made up.
        assert link.keeps_up([68, 76, 68, 68, 84, 76, 92] * 800, 8)
        assert not link.keeps_up([68] * 1000, 8.01)
        assert not link.keeps_up([9018] + [64] * 1000, 8)
        # With no gap, 64 bytes of link bring 10 turns, and 68 bring 11.
        back_to_back = line_rate(bench, Traffic(64, 100, gap_bytes=0))
        assert back_to_back["pace"] == 68 / 11
        listed = line_rate(bench, Traffic(64, 1518, sample=(64, 64, 1518), frames=3))
        assert listed["pace"] == 8
        assert listed["cycles_per_byte"] == pytest.approx((10 + 10 + 192) / 1634, rel=0.001)


@pytest.mark.needs("verilator", "make")
@pytest.mark.parametrize("memory", ["words", "messages"])
def test_the_search_finds_a_memory_of_half_the_size(monkeypatch, runner, memory):
    def halved(*arguments, right=algorithm.buffers_for, **options):
        sizes = right(*arguments, **options)
        return sizes._replace(**{memory: getattr(sizes, memory) // 2})

    monkeypatch.setattr(algorithm, "buffers_for", halved)
    variant = Variant.parse("siphash-2-4-interleaved-plain-frame384-bare")
    with on_bench(variant, "verilator", runner, brief=True) as bench:
        held = line_rate(bench, Traffic(longest=384))
    assert 4 < held["pace"] < 8
    assert "times over" in held["worst_mix"]


def test_a_core_with_no_buffer_is_held_to_its_time_for_a_word():
    """Its mean rate on these frames is higher, but only a FIFO could use the gaps."""
    variant = Variant.parse("halfsiphash-2-1-iterative-plain-bare")
    with on_bench(variant, "amaranth", None) as bench:
        assert line_rate(bench, Traffic(64, 80))["pace"] == pytest.approx(4 / 2, rel=0.03)


def test_a_core_that_takes_no_frames_has_no_line_rate():
    for name in ("iterative-host", "interleaved-lanes", "pipeline", "iterative-tagappend-frame768"):
        assert not ETHERNET.suits(Variant.parse(f"siphash-2-4-{name}"))
