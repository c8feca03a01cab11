"""Vivado: one synthesis, and then a search for Fmax of which every trial is stored."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from db import Run
from flows.devices import Device
from flows.fmax_search import Trial, next_trial
from flows.plan import FlowError, Plan, content_key
from flows.runner import Products
from flows.tools import TOOLS
from flows.vivado import plans
from flows.vivado.release import installed_release
from flows.vivado.results import Reader, explain, result_of

from .flow import Effort, Flow
from .ledger import Job, Ledger, Outcome, Steps, StepsTo

Sources = dict[str, bytes]


def sources_of(ledger: Ledger, generated: Products) -> StepsTo[Sources | None]:
    """The files that Vivado reads. Making them needs no Vivado."""
    plan = plans.verilog_plan(generated.read("design.il"), generated.read("harness.il"))
    if not (verilog := (yield from ledger.prepare(plan))):
        return None
    script = plans.measure_script(ledger.device.part, ledger.device.family)
    return {name: verilog.read(name) for name in plans.VERILOG} | {plans.SCRIPT: script}


class VivadoFlow(Flow):
    """`release` is that of another machine's Vivado, whose runs are being imported."""

    def __init__(self, ledger: Ledger, effort: Effort, release: str | None = None) -> None:
        super().__init__(ledger, effort)
        self._release = release or installed_release()
        self._reader = Reader(ledger.device.part, self._release, ledger.state_bits)

    @staticmethod
    def supports(device: Device) -> bool:
        return device.family in plans.NEEDS

    @staticmethod
    def why_no_clock(device: Device) -> str | None:
        return None if TOOLS["vivado"].available else TOOLS["vivado"].absence

    @staticmethod
    def bytes_per_job(device: Device) -> int:
        return plans.NEEDS[device.family].gibibytes * 2**30

    @property
    def setup(self) -> object:
        return self._release, TOOLS["pinned-yosys"].version, self.ledger.device.part

    def remaining(self) -> list[str]:
        synthesis = self.ledger.finished(self.ledger.point.synthesis)
        return ["vivado-synthesis"] * (not synthesis) + ["trial"] * self._trials_left()

    def steps(self, generated: Products) -> Steps:
        if not (sources := (yield from sources_of(self.ledger, generated))):
            return
        job = self.synthesis_job(sources)
        if known := self.ledger.finished(job.plan.key):
            self.ledger.link(known, series=known.key)
        else:
            yield [job]
        synthesis = self.ledger.finished(job.plan.key)
        while synthesis and self._trials_left():
            results = [result_of(run.details) for run in self._trials()]
            trial = next_trial(
                results, estimate=synthesis.details["delay_ps"], strategies=len(plans.STRATEGIES)
            )
            yield [self.trial_job(sources, len(results) + 1, trial)]
            if len(self._trials()) == len(results):
                return  # it failed, and the next sweep tries it again

    def synthesis_job(self, sources: Sources) -> Job:
        plan = self._plan(sources, None)

        def read(products: Products) -> dict[str, Any]:
            found = self._reader.synthesis(products)
            part = replace(self.ledger.device, **found["details"]["capacity"])
            reason = part.exceeded(luts=found["luts"], ffs=found["ffs"], brams=found["brams"])
            return found | {"status": "no-fit" if reason else "ok", "reason": reason}

        def finish(outcome: Outcome) -> Run:
            run = self._record(plan, outcome, read, kind="synthesis")
            self.ledger.link(run, series=run.key)
            return run

        return Job(plan, self.ledger.design, finish)

    def trial_job(self, sources: Sources, number: int, trial: Trial) -> Job:
        plan = self._plan(sources, trial)

        def read(products: Products) -> dict[str, Any]:
            found = self._reader.trial(products, trial)
            found["details"]["last"] = number >= self.effort.trials
            return found

        def finish(outcome: Outcome) -> Run:
            series = self.ledger.point.series
            return self._record(
                plan,
                outcome,
                read,
                key=content_key(series, number),
                series=series,
                seed=number,
            )

        return Job(plan, self.ledger.design, finish)

    def _plan(self, sources: Sources, trial: Trial | None) -> Plan:
        plan = plans.run_plan(sources, self._release, trial)
        return replace(plan, memory=self.bytes_per_job(self.ledger.device))

    def _record(
        self, plan: Plan, outcome: Outcome, read: Callable[[Products], dict[str, Any]], **given: Any
    ) -> Run:
        outcome = explain(outcome) if isinstance(outcome, FlowError) else outcome
        return self.ledger.record(plan, outcome, read, **given)

    def _trials(self) -> list[Run]:
        runs = self.ledger.store.routes(self.ledger.point.series)
        return [run for run in runs if run.status == "ok"]

    def _trials_left(self) -> int:
        point, store = self.ledger.point, self.ledger.store
        runs = filter(None, (store.run(point.synthesis), *store.routes(point.series)))
        if not self.effort.seeds or any(run.status == "no-fit" for run in runs):
            return 0
        trials = self._trials()
        ended = any(run.details["last"] for run in trials)
        return max(0 if ended else 1, self.effort.trials - len(trials))
