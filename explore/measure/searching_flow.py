"""The flows whose tool stops optimising at its constraint, so that Fmax takes a search."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from db import Run
from flows.fmax_search import Result, Trial, has_settled, next_trial

from .flow import Figures, Flow
from .job import Job, Steps


class SearchingFlow(Flow):
    """One synthesis, and then trials at one clock after another. Every trial is stored."""

    synthesis_settles_area = False
    numbered = "trial"
    #: How many sets of the tool's directives take turns.
    strategies: ClassVar[int]
    #: Whether the tool has no placer to add noise, so that a search can end early.
    repeatable: ClassVar[bool] = False

    @staticmethod
    @abstractmethod
    def result_of(details: dict[str, Any]) -> Result:
        """A stored trial, as the search wants it."""

    @classmethod
    @abstractmethod
    def best_figures(cls, closed: Sequence[Run]) -> Figures:
        """A row's figures, given the trials that met their clock."""

    @classmethod
    def figures(cls, synthesis: Run, series: Sequence[Run]) -> Figures:
        if not series:
            return {}
        lost = next((run for run in series if run.status != "ok"), None)
        figures: Figures = {"trials": sum(run.status == "ok" for run in series)}
        if lost:
            figures["reason"] = f"trial {lost.seed}: {lost.reason}"
        elif not any(run.details["last"] for run in series):
            # Its early clocks are far too low to compare with other rows.
            return figures | {
                "reason": "the search for Fmax has not ended; the same command goes on"
            }
        if closed := [run for run in series if run.fmax_mhz]:
            best = cls.best_figures(closed)
            clocks = dict.fromkeys(("fmax_low", "fmax_high"), best["fmax_mhz"])
            return figures | best | clocks
        reason = "no trial met its clock; --trials N allows more"
        return {"status": lost.status if lost else "failed", "reason": reason} | figures

    def search(self, trial_job: Callable[[int, Trial], Job]) -> Steps:
        """Runs trials until the search ends, or one fails. The next sweep goes on from there."""
        while (synthesis := self.ledger.synthesis) and self.trials_left():
            results = self.results()
            trial = next_trial(
                results,
                estimate=synthesis.details["delay_ps"],
                strategies=self.strategies,
                repeatable=self.repeatable,
            )
            yield [trial_job(len(results) + 1, trial)]
            if len(self.results()) == len(results):
                return

    def results(self) -> list[Result]:
        return [self.result_of(run.details) for run in self.ledger.series if run.status == "ok"]

    def is_last(self, results: Sequence[Result]) -> bool:
        """Whether the search ends with these results."""
        return len(results) >= self.effort.trials or self._has_settled(results)

    def trials_left(self) -> int:
        runs, results = self.ledger.series, self.results()
        too_large = any(run and run.status == "no-fit" for run in (self.ledger.synthesis, *runs))
        if not self.effort.seeds or too_large or self._has_settled(results):
            return 0
        # A search that was begun with more trials still needs one that is marked as its last.
        ended = any(run.details.get("last") for run in runs)
        return max(0 if ended else 1, self.effort.trials - len(results))

    def _has_settled(self, results: Sequence[Result]) -> bool:
        return self.repeatable and has_settled(results, self.strategies)
