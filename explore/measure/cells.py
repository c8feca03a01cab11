"""Standard cells: one synthesis, and then a search for Fmax of which every mapping is stored."""

from typing import Any

from db import Run
from flows.cells import plans, results
from flows.devices import STANDARD_CELLS, Device
from flows.fmax_search import Result, Trial, has_settled, next_trial
from flows.plan import FlowError, content_key
from flows.runner import Products
from flows.tools import TOOLS

from .flow import Effort, Flow
from .ledger import Job, Ledger, Outcome, Steps
from .libraries import library_of, why_no_library

STRATEGIES = len(plans.STRATEGIES)
#: ABC stops sizing once its own timing meets the target, and OpenSTA's can be a little slower.
MARGIN = 0.01


class CellFlow(Flow):
    def __init__(self, ledger: Ledger, effort: Effort) -> None:
        super().__init__(ledger, effort)
        self._library = library_of(ledger.design.target)

    @staticmethod
    def supports(device: Device) -> bool:
        return device.family == STANDARD_CELLS

    @staticmethod
    def why_no_clock(device: Device) -> str | None:
        sta = TOOLS["sta"]
        return why_no_library(device.part) or (None if sta.available else sta.absence)

    @staticmethod
    def bytes_per_job(device: Device) -> int:
        return 2 * 2**30

    @property
    def setup(self) -> object:
        # Any plan's key covers the tools, the library and the scripts.
        sample = plans.mapping_plan(self._library, {}, Trial(0, 0), overhead=0)
        return sample.key, plans.STRATEGIES, MARGIN

    def remaining(self) -> list[str]:
        synthesis = self.ledger.finished(self.ledger.point.synthesis)
        # Each strategy has a turn, and the fastest usually needs one more to meet its target.
        likely = min(self.effort.trials, STRATEGIES + 1) - len(self._results())
        return ["synthesis"] * (not synthesis) + ["mapping"] * (self._goes_on() and max(1, likely))

    def steps(self, generated: Products) -> Steps:
        ledger = self.ledger
        plan = plans.synthesis_plan(
            self._library, generated.read("design.il"), generated.read("harness.il")
        )
        series = content_key(plan.key, self.setup)
        if known := ledger.finished(plan.key):
            ledger.link(known, series)
            if not self._goes_on():
                return

        def store_synthesis(outcome: Outcome) -> Run:
            run = ledger.record(plan, _explained(outcome), self._read_synthesis)
            if not known:
                ledger.link(run, series)
            return run

        (synthesized,) = yield [Job(plan, ledger.design, store_synthesis)]
        if isinstance(synthesized, FlowError) or not (synthesis := ledger.finished(plan.key)):
            return
        handed_on = {name: synthesized.read(name) for name in plans.HANDED_ON}
        while self._goes_on():
            earlier = self._results()
            yield [self._mapping_job(handed_on, synthesis, earlier)]
            if len(self._results()) == len(earlier):
                return  # it failed, and the next sweep tries it again

    def _read_synthesis(self, products: Products) -> dict[str, Any]:
        found = results.read_synthesis(self._library, products, state_bits=self.ledger.state_bits)
        return {"ffs": sum(found["flip_flops"].values()), "brams": 0, "details": found}

    def _mapping_job(self, files: dict[str, bytes], synthesis: Run, earlier: list[Result]) -> Job:
        first, number, series = synthesis.details, len(earlier) + 1, self.ledger.point.series
        trial = next_trial(
            earlier, estimate=first["delay_ps"], strategies=STRATEGIES, repeatable=True
        )
        overhead = first["overhead_ps"] + round(MARGIN * trial.period)
        plan = plans.mapping_plan(self._library, files, trial, overhead=overhead)

        def read(products: Products) -> dict[str, Any]:
            found = results.read_mapping(self._library, products, first, trial.period)
            met = found["delay_ps"] <= trial.period + results.ALLOWANCE
            so_far = [*earlier, Result(trial, found["delay_ps"], met)]
            found |= {"period_ps": trial.period, "met": met}
            found["strategy"] = plans.STRATEGIES[trial.strategy].name
            found["last"] = number >= self.effort.trials or has_settled(so_far, STRATEGIES)
            return {"fmax_mhz": 1e6 / found["delay_ps"] if met else None, "details": found}

        def finish(outcome: Outcome) -> Run:
            place = {"key": content_key(series, number), "series": series, "seed": number}
            return self.ledger.record(plan, _explained(outcome), read, **place)

        return Job(plan, self.ledger.design, finish)

    def _mappings(self) -> list[dict[str, Any]]:
        runs = self.ledger.store.routes(self.ledger.point.series)
        return [run.details for run in runs if run.status == "ok"]

    def _results(self) -> list[Result]:
        names = [strategy.name for strategy in plans.STRATEGIES]
        return [
            Result(Trial(m["period_ps"], names.index(m["strategy"])), m["delay_ps"], m["met"])
            for m in self._mappings()
        ]

    def _goes_on(self) -> bool:
        done = self._results()
        ended = any(mapping["last"] for mapping in self._mappings())
        wanted = not ended or len(done) < self.effort.trials
        return bool(self.effort.seeds) and wanted and not has_settled(done, STRATEGIES)


def _explained(outcome: Outcome) -> Outcome:
    return results.explain(outcome) if isinstance(outcome, FlowError) else outcome
