"""The search for Fmax with a tool that stops optimising once its constraint is met.

It knows no tool. The caller runs what `next_trial` proposes and hands back every result so far, so
a search can stop anywhere and go on later. Times are whole picoseconds.
"""

from collections.abc import Sequence
from typing import NamedTuple

DEFAULT_TRIALS = 8
MAX_TRIALS = 100
#: After this many turns each, the strategy with the shortest delay takes the remaining trials.
TURNS_PER_STRATEGY = 2

# The rest are in thousandths of a period.
#: Added after a trial that did not close. It doubles with each further one in a row.
RELAXATION = 1
#: Taken off the shortest delay while no miss has shown where the limit is.
COARSE_STEP = 100
#: A tool that misses by more than this has given up, so its delay is too long to aim at.
FAR_MISS = 120
#: Taken off the shortest delay while every miss is a far one.
FINE_STEP = 10
#: The least gain that is worth a trial.
LEAST_GAIN = 4
LARGEST_STEP = 400
#: A repeatable search ends once a trial has closed this near to the shortest delay.
TOLERANCE = 10


class Trial(NamedTuple):
    period: int
    #: An index into the tool's own list of directives.
    strategy: int


class Result(NamedTuple):
    trial: Trial
    #: The shortest period that this layout's slack would allow.
    delay: int
    #: Whether it was fully routed and met every check. No other result gives an Fmax.
    closed: bool


def next_trial(
    results: Sequence[Result], *, estimate: int, strategies: int, repeatable: bool = False
) -> Trial:
    """`estimate` is a first guess at the period. No trial is proposed twice.

    With a `repeatable` tool, which has no placer to add noise, one miss shows a strategy's limit.
    """
    if not results:
        return Trial(estimate, 0)
    strategy = len(results) % strategies
    if len(results) >= (1 if repeatable else TURNS_PER_STRATEGY) * strategies:
        strategy = _fastest(results).trial.strategy
    period = _next_repeatable_period(results) if repeatable else _next_noisy_period(results)
    # The same constraint would repeat the layout; any other gives a new one.
    while Trial(period, strategy) in (result.trial for result in results):
        period -= 1
    return Trial(period, strategy)


def has_settled(results: Sequence[Result], strategies: int) -> bool:
    """Whether a repeatable tool has shown its limit, and has closed a trial there."""
    if len(results) < strategies or not _fastest_strategy_has_missed(results):
        return False
    near = _moved(_fastest(results).delay, TOLERANCE)
    return any(result.closed and result.delay <= near for result in results)


def _next_repeatable_period(results: Sequence[Result]) -> int:
    fastest = _fastest(results)
    may_go_faster = fastest.closed and not _fastest_strategy_has_missed(results)
    return _moved(fastest.delay, -COARSE_STEP if may_go_faster else _relaxation(results))


def _next_noisy_period(results: Sequence[Result]) -> int:
    closed = [result.trial.period for result in results if result.closed]
    if not closed:
        return _moved(max(results[-1].delay, results[-1].trial.period), _relaxation(results))
    delay = _fastest(results).delay
    misses = [result for result in results if result.delay > result.trial.period]
    if not misses:
        # Spare slack says little, because the tool did not try for more.
        return _moved(delay, -COARSE_STEP * len(results))
    # A near miss shows what the tool can do. It is no bound: a shorter period may yet close.
    near = [miss.delay for miss in misses if miss.trial.period >= _moved(miss.delay, -FAR_MISS)]
    aim = sum(near) // len(near) if near else _moved(delay, -FINE_STEP)
    return min(_moved(aim, _relaxation(results)), _moved(min(closed), -LEAST_GAIN))


def _fastest(results: Sequence[Result]) -> Result:
    return min(results, key=lambda result: result.delay)


def _fastest_strategy_has_missed(results: Sequence[Result]) -> bool:
    strategy = _fastest(results).trial.strategy
    return any(r.trial.strategy == strategy and r.delay > r.trial.period for r in results)


def _relaxation(results: Sequence[Result]) -> int:
    open_in_a_row = next((n for n, r in enumerate(reversed(results)) if r.closed), len(results))
    return (RELAXATION << open_in_a_row) // 2


def _moved(period: int, thousandths: int) -> int:
    return period * (1000 + max(-LARGEST_STEP, min(LARGEST_STEP, thousandths))) // 1000
