"""The search with a repeatable tool, and the choice among its results."""

from hypothesis import given
from hypothesis import strategies as st

from db import Run
from explore import Design, Variant
from explore.measure.cell_flow import CellFlow
from explore.run.durations import default_time_limit
from flows.cells.results import ALLOWANCE
from flows.fmax_search import DEFAULT_TRIALS, Result, has_settled, next_trial


@given(
    limits=st.lists(st.integers(2000, 3000), min_size=3, max_size=3),
    unsized=st.integers(0, 15),
    scale=st.sampled_from((1, 30)),
)
def test_it_ends_within_a_percent_of_the_fastest_strategys_limit(limits, unsized, scale):
    """Each strategy gives a delay by itself, and sizing shortens that as far as its limit."""
    results = []
    while not has_settled(results, 3):
        assert len(results) < DEFAULT_TRIALS
        trial = next_trial(results, estimate=3500 * scale, strategies=3, repeatable=True)
        limit = limits[trial.strategy] * scale
        delay = max(limit, min(trial.period, limit * (100 + unsized) // 100))
        results.append(Result(trial, delay, delay <= trial.period + ALLOWANCE))
    assert {result.trial.strategy for result in results} == {0, 1, 2}
    best = min((result for result in results if result.closed), key=lambda result: result.delay)
    fastest = min(results, key=lambda result: result.delay)
    assert best.delay <= 1.01 * scale * limits[fastest.trial.strategy]


def test_it_tightens_after_a_success_and_relaxes_after_a_failure():
    first = next_trial([], estimate=3000, strategies=1, repeatable=True)
    results = [Result(first, 2900, closed=True)]
    second = next_trial(results, estimate=3000, strategies=1, repeatable=True)
    results.append(Result(second, 2800, closed=False))
    third = next_trial(results, estimate=3000, strategies=1, repeatable=True)
    assert second.period < 2800 <= third.period < 2900


def test_a_little_speed_is_given_up_for_much_area():
    def pick(*points):
        runs = [
            Run(key=str(p), kind="mapping", fmax_mhz=p[0], details={"ge": p[1]}) for p in points
        ]
        return CellFlow.best_figures(runs)["fmax_mhz"]

    assert pick((100, 1000), (104, 1650)) == 100  # the paper's own example
    assert pick((100, 1000), (104, 1100)) == 104
    assert pick((100, 1000), (110, 1650)) == 110


def test_a_packet_buffer_lengthens_the_time_limit_only_in_standard_cells():
    deep = Variant(arch="interleaved", depth=8)
    in_cells, on_fpga = (
        default_time_limit("synthesis", Design(deep, t)) for t in ("osu018", "ecp5-85f")
    )
    assert in_cells > 4 * on_fpga
