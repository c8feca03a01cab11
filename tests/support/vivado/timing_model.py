"""A made-up place-and-route tool, with the habits that make Fmax hard to find."""

import random
from dataclasses import dataclass

from flows.fmax_search import DEFAULT_TRIALS, Result, Trial, next_trial

STRATEGIES = 3


@dataclass
class TimingModel:
    seed: int
    #: How far a layout's delay strays to each side, and how far the strategies differ.
    noise: float = 0.01
    spread: float = 0.015
    #: The share of layouts that fail hold or routing whatever their slack.
    spoiled: float = 0.03

    def __post_init__(self):
        draw = random.Random(self.seed)
        self.limit = draw.uniform(1500, 15000)
        self.estimate = round(self.limit * draw.uniform(0.7, 1.3))
        self.handicaps = [1 + draw.uniform(0, self.spread) for _ in range(STRATEGIES)]

    def run(self, trial):
        draw = random.Random(hash((self.seed, *trial)))
        reach = self.limit * self.handicaps[trial.strategy]
        reach *= 1 + draw.uniform(-self.noise, self.noise)
        if reach <= trial.period:  # it stops soon after it closes
            delay = trial.period - (trial.period - reach) * draw.uniform(0, 0.4)
        else:  # and it loses heart when far from closing
            delay = reach + 0.2 * max(0, 0.95 * reach - trial.period)
        delay = round(delay)
        return Result(trial, delay, delay <= trial.period and draw.random() >= self.spoiled)

    def best_period(self):
        """By trying every picosecond with every strategy."""
        period = round(self.limit * (1 - self.noise)) - 1
        while not any(self.run(Trial(period, s)).closed for s in range(STRATEGIES)):
            period += 1
        return period

    def search(self, trials=DEFAULT_TRIALS):
        results = []
        for _ in range(trials):
            trial = next_trial(results, estimate=self.estimate, strategies=STRATEGIES)
            results.append(self.run(trial))
        return results

    def shortfall(self, trials=DEFAULT_TRIALS):
        """How much of the best clock the search misses."""
        closed = [result.trial.period for result in self.search(trials) if result.closed]
        return 1 - self.best_period() / min(closed) if closed else 1
