"""The search against a made-up tool whose best clock is known."""

from statistics import median

import pytest

from flows.fmax_search import Result, Trial, next_trial
from tests.support.vivado.timing_model import STRATEGIES, TimingModel

SEEDS = range(1000, 2000)


def test_the_model_is_not_monotonic():
    model = TimingModel(1, spoiled=0)
    best = model.best_period()
    assert not any(model.run(Trial(best + 5, s)).closed for s in range(STRATEGIES))


def test_eight_trials_land_within_two_percent_of_the_best_clock():
    shortfalls = [TimingModel(seed).shortfall() for seed in SEEDS]
    assert min(shortfalls) >= 0
    assert median(shortfalls) < 0.011
    assert sum(shortfall <= 0.02 for shortfall in shortfalls) >= 0.97 * len(SEEDS)
    assert max(shortfalls) < 0.04


def test_with_more_trials_every_search_does():
    assert max(TimingModel(seed).shortfall(16) for seed in SEEDS) <= 0.02


@pytest.mark.parametrize("error", [0.3, 2])
def test_it_recovers_from_a_wild_estimate(error):
    models = [TimingModel(seed) for seed in SEEDS[:100]]
    for model in models:
        model.estimate = round(model.limit * error)
    assert median(model.shortfall() for model in models) < 0.02


def test_every_strategy_is_tried_and_no_trial_twice():
    trials = [result.trial for result in TimingModel(1, noise=0).search(100)]
    assert len(set(trials)) == 100
    assert {trial.strategy for trial in trials[:STRATEGIES]} == set(range(STRATEGIES))


def test_good_slack_in_a_layout_that_did_not_close_is_not_built_on():
    spoiled = Result(Trial(5000, 0), delay=4000, closed=False)
    assert next_trial([spoiled], estimate=5000, strategies=STRATEGIES).period > 5000
