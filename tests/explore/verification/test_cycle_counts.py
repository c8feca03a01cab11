"""Every listed rate is within 1% of a long run on an independent Verilog bench."""

from bisect import insort
from itertools import accumulate
from random import Random

import pytest

from amaranth_src import ChoiceError, Variant
from explore.measure.cycles import cost_at, needs_simulation
from explore.verification.beats import Message, schedule
from explore.verification.cycle_counts import (
    checked_results,
    count_at_length,
    count_cycles,
    sustained_cycles,
)
from explore.verification.pump import Result
from explore.verification.simulate import count_length, on_bench
from tests.support.long_run import LongRun


def listed_costs(variant, runner, lengths):
    """The counts, and the cost that a row would give at each length."""
    with on_bench(variant, "verilator", runner, brief=True) as bench:
        counts = count_cycles(bench)
        for length in lengths:
            if needs_simulation(counts, length):
                insort(counts["lengths"], count_at_length(bench, length), key=lambda p: p["bytes"])
            assert not needs_simulation(counts, length)
    return counts, {length: cost_at(counts, length) for length in lengths}


@pytest.mark.needs("verilator", "make")
def test_the_interleaved_core_sustains_its_rates(runner, tmp_path):
    variant = Variant.parse("siphash-2-4-interleaved-plain")
    short = (0, 13, 40, 64, 100, 112, 777, 1500, 1518)
    long = (1900, 2651, 4096, 8192, 9000, 16384, 24576, 70001)
    counts, costs = listed_costs(variant, runner, short + long)
    run = LongRun(variant, runner, tmp_path, "verilator")
    for length, cost in costs.items():
        messages = min(3000, max(8, 600_000 // (length + 1)))
        assert cost.cycles == pytest.approx(run.cycles(length, messages), rel=0.01), length
        assert cost.latency == pytest.approx(run.times([length])[0], rel=0.01), length
    # The ring never waits: a cycle for each padded word, and two to finalize.
    assert [costs[length].cycles for length in short] == [length // 8 + 3 for length in short]
    interpolated = [13, 40, 100, 112, 777, 1518, 1900, 2651]
    assert [n for n in costs if not costs[n].simulated] == [*interpolated, 70001]

    imix = ([40] * 7 + [576] * 4 + [1500]) * 1500
    Random(7).shuffle(imix)
    mixed = run.times(imix)[-1] / sum(imix)
    assert counts["cycles_per_byte_mixed"] == pytest.approx(mixed, rel=0.01)


@pytest.mark.needs("verilator", "iverilog")
@pytest.mark.parametrize(
    ("name", "lengths", "messages", "simulated"),
    [
        ("siphash-1-1-unrolled-w32-plain-bare", (4, 5, 13, 61, 1031), 12, [4, 5, 13, 61]),
        ("halfsiphash-1-1-interleaved-pipelined-plain-bare", (17, 64, 515), 10, [17, 64]),
        ("sha256-plain", (55, 56, 200), 5, []),
    ],
)
def test_odd_lengths_are_simulated_only_where_a_line_misses_them(
    runner, tmp_path, name, lengths, messages, simulated
):
    variant = Variant.parse(name)
    _, costs = listed_costs(variant, runner, lengths)
    run = LongRun(variant, runner, tmp_path, "iverilog")
    for length, cost in costs.items():
        times = run.times([length] * messages)
        assert cost[:2] == pytest.approx(((times[-1] - times[-4]) / 3, times[0]), rel=0.01), length
    assert [length for length in lengths if costs[length].simulated] == simulated


@pytest.mark.parametrize(
    ("gaps", "mean"),
    [
        ([11] * 900, 11),
        (([11] * 127 + [64]) * 7, 11 + 53 / 128),
        ([1] * 200 + [3, 4] * 350, 3.5),
    ],
    ids=["steady", "a rare stall", "a queue that fills"],
)
def test_a_count_ends_only_once_its_pattern_has_repeated(gaps, mean):
    results = [Result(None, b"", time - 70, time) for time in accumulate(gaps)]
    counted = (sustained_cycles(results[:end], 256) for end in range(1, len(results)))
    assert next(filter(None, counted)) == pytest.approx(mean)


def test_lanes_that_finish_together_are_counted_over_whole_rounds():
    results = [Result(None, b"", time - 500, time) for time in accumulate([1, 1, 1, 1, 496] * 9)]
    counted = (sustained_cycles(results[:end], 1) for end in range(1, len(results)))
    assert next(filter(None, counted)) == 100


def test_latency_leaves_out_the_start_after_a_reset():
    """A narrow input takes its first beats while the reorder buffer is still being cleared."""
    variant = Variant(c=1, d=1, arch="interleaved", width=32, adder="plain", bus="bare")
    with on_bench(variant, "amaranth", None) as bench:
        first = next(checked_results(bench, schedule(variant, [Message(b"abc")])))
    assert first.finished - first.started < 30


def test_a_length_on_demand_is_counted_on_one_core():
    variant = Variant.parse("halfsiphash-1-2-iterative-x3-plain")
    point = count_length(variant, "amaranth", None, message_bytes=13)
    assert point == {"bytes": 13, "cycles": 4 + 2, "latency": 4 + 2 + 1}
    with pytest.raises(ChoiceError, match=r"has 13 bytes, and .* takes exactly 8"):
        count_length(Variant(arch="pipeline"), "amaranth", None, message_bytes=13)


def test_counts_of_the_first_release_are_read_as_they_stand():
    points = [{"bytes": n, "cycles": n // 8 + 3, "latency": n // 8 + 4} for n in (0, 64)]
    counts = {"block_bytes": 8, "least_padding": 1, "lengths": points}
    assert not needs_simulation(counts, 40)
    assert cost_at(counts, 40) == (8, 9, False)
