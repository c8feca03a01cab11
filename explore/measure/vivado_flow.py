"""Vivado: one synthesis, and then a whole implementation for each trial of a clock."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from db import Run
from flows.devices import Device
from flows.fmax_search import Trial
from flows.plan import Plan
from flows.runner import Products
from flows.tools import TOOLS
from flows.vivado import plans, results
from flows.vivado.release import installed_release, release_in

from .flow import Effort, Figures, installed_versions
from .job import Duration, Job, Steps, StepsTo
from .ledger import Ledger
from .searching_flow import SearchingFlow

Sources = dict[str, bytes]


def sources_of(ledger: Ledger, generated: Products) -> StepsTo[Sources | None]:
    """The files that Vivado reads. Making them needs no Vivado."""
    plan = plans.verilog_plan(generated.read("design.il"), generated.read("harness.il"))
    if not (verilog := (yield from ledger.prepare(plan))):
        return None
    script = plans.measure_script(ledger.device.part, ledger.device.family)
    return {name: verilog.read(name) for name in plans.VERILOG} | {plans.SCRIPT: script}


class VivadoFlow(SearchingFlow):
    """`release` is that of another machine's Vivado, whose runs are being imported."""

    name = "vivado"
    further_fields = ("power_w", "dynamic_power_w")
    # Vivado's own times are guesses on the generous side, because it has not been timed.
    jobs: ClassVar[Mapping[str, Duration]] = {
        "verilog": Duration(2),
        "vivado-synthesis": Duration(120, 0.5),
        "trial": Duration(360, 0.7),
    }
    strategies = len(plans.STRATEGIES)
    explain = staticmethod(results.explain)
    result_of = staticmethod(results.result_of)

    def __init__(self, ledger: Ledger, effort: Effort, release: str | None = None) -> None:
        super().__init__(ledger, effort)
        self.versions["vivado"] = self._release = release or installed_release()
        self._reader = results.Reader(ledger.device.part, self._release, ledger.state_bits)

    @staticmethod
    def supports(device: Device) -> bool:
        return device.family in plans.NEEDS

    @staticmethod
    def sources(device: Device) -> Sequence[str]:
        return __name__, "flows.vivado", "flows.fmax_search"

    @staticmethod
    def tools(device: Device) -> dict[str, str]:
        versions = installed_versions("pinned-yosys", "vivado")
        return {name: release_in(version) or version for name, version in versions.items()}

    @staticmethod
    def why_no_clock(device: Device) -> str | None:
        return None if TOOLS["vivado"].available else TOOLS["vivado"].absence

    @staticmethod
    def bytes_per_job(device: Device) -> int:
        return plans.NEEDS[device.family].gibibytes * 2**30

    @classmethod
    def best_figures(cls, closed: Sequence[Run]) -> Figures:
        """All from the one fastest layout."""
        best = max(closed, key=lambda run: run.fmax_mhz or 0)
        power = best.details["power"]
        figures = best.figures | {"basis": "routed", "fmax_mhz": best.fmax_mhz}
        return figures | {"power_w": power["total_w"], "dynamic_power_w": power["dynamic_w"]}

    @classmethod
    def describe(cls, run: Run) -> str:
        if run.kind == "synthesis":
            return super().describe(run)
        found = run.details
        verdict = f"missed {' and '.join(found['missed'])}" if found["missed"] else "met"
        mhz, slack = 1e6 / found["period_ps"], found["slacks_ns"]["setup"]
        return f"{mhz:.1f} MHz {verdict}, setup slack {slack:+.3f} ns, strategy {found['strategy']}"

    def remaining(self) -> list[str]:
        return ["vivado-synthesis"] * (not self.ledger.synthesis) + ["trial"] * self.trials_left()

    def steps(self, generated: Products) -> Steps:
        if not (sources := (yield from sources_of(self.ledger, generated))):
            return
        job = self.first_job(sources)
        if stored := self.ledger.finished(self.key(job.plan.key)):
            self.ledger.link(stored, series=stored.key)
        else:
            yield [job]
        yield from self.search(partial(self.trial_job, sources))

    def first_job(self, sources: Sources) -> Job:
        """The synthesis, which gives the area and the clock of the first trial."""

        def read(products: Products) -> dict[str, Any]:
            found = self._reader.synthesis(products)
            part = replace(self.ledger.device, **found["details"]["capacity"])
            excess = part.exceeded(**Run("", "", **found).figures)
            return found | ({"status": "no-fit", "reason": excess} if excess else {})

        plan = self._plan(sources, None)
        return self.synthesis_job(plan, read, key := self.key(plan.key), series=key)

    def trial_job(self, sources: Sources, number: int, trial: Trial) -> Job:
        def read(products: Products) -> dict[str, Any]:
            found = self._reader.trial(products, trial)
            found["details"]["last"] = number >= self.effort.trials
            return found

        return self.numbered_job(self._plan(sources, trial), read, number)

    def _plan(self, sources: Sources, trial: Trial | None) -> Plan:
        plan = plans.run_plan(sources, self._release, trial)
        return replace(plan, memory=self.bytes_per_job(self.ledger.device))
