"""Standard cells: Yosys and ABC map a design to a library, and OpenSTA times it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from db import Run
from flows.cells import plans, results
from flows.devices import STANDARD_CELLS, Device
from flows.fmax_search import Result, Trial
from flows.plan import content_key
from flows.runner import Products
from flows.tools import TOOLS

from ..design import SizeHints
from .flow import Effort, Figures, installed_versions
from .job import Duration, Job, Steps
from .ledger import Ledger
from .libraries import library_of, why_no_library
from .searching_flow import SearchingFlow

#: ABC stops sizing once its own timing meets the target, and OpenSTA's can be a little slower.
MARGIN = 0.01
#: Percent of area that a percent of throughput is worth. Tillich et al. take their fastest run,
#: unless its last few percent cost several dozen percent of area.
WORTH_OF_SPEED = 10
BEFORE_LAYOUT = "before layout: no wires, and an ideal clock"


class CellFlow(SearchingFlow):
    name = "open"
    area = "ge"
    caveat = "before layout"
    jobs: ClassVar[Mapping[str, Duration]] = {"synthesis": Duration(5), "mapping": Duration(4)}
    strategies = len(plans.STRATEGIES)
    repeatable = True
    explain = staticmethod(results.explain)

    def __init__(self, ledger: Ledger, effort: Effort) -> None:
        super().__init__(ledger, effort)
        self._library = library_of(ledger.design.target)
        TOOLS["sta"].require()

    @staticmethod
    def supports(device: Device) -> bool:
        return device.family == STANDARD_CELLS

    @staticmethod
    def sources(device: Device) -> Sequence[str]:
        return __name__, "flows.cells", "flows.fmax_search"

    @staticmethod
    def tools(device: Device) -> dict[str, str]:
        library = {} if why_no_library(device.part) else {"library": library_of(device.part).digest}
        return installed_versions("pinned-yosys", "sta") | library

    @staticmethod
    def why_no_clock(device: Device) -> str | None:
        sta = TOOLS["sta"]
        return why_no_library(device.part) or (None if sta.available else sta.absence)

    @staticmethod
    def cells(traits: SizeHints) -> int:
        return traits.rough_cells + 8 * traits.buffer_bytes  # with no RAM, each bit is a flip-flop

    @staticmethod
    def result_of(details: dict[str, Any]) -> Result:
        strategy = [each.name for each in plans.STRATEGIES].index(details["strategy"])
        return Result(Trial(details["period_ps"], strategy), details["delay_ps"], details["met"])

    @classmethod
    def figures(cls, synthesis: Run, series: Sequence[Run]) -> Figures:
        found = {"ge": synthesis.details["ge"]} | super().figures(synthesis, series)
        return found | {"reason": "; ".join(filter(None, (BEFORE_LAYOUT, found.get("reason"))))}

    @classmethod
    def best_figures(cls, closed: Sequence[Run]) -> Figures:
        """Those of the fastest mapping, unless one that is nearly as fast is much smaller."""
        best = max(
            closed, key=lambda run: (run.fmax_mhz or 0) ** WORTH_OF_SPEED / run.details["ge"]
        )
        return {"fmax_mhz": best.fmax_mhz, "ge": best.details["ge"]}

    @classmethod
    def describe(cls, run: Run) -> str:
        if run.kind == "synthesis":
            return f"{run.details['ge']:,} GE when mapped for area, {run.ffs:,} FFs"
        return "{ge:,.0f} GE, {delay_ps:,} ps for a target of {period_ps:,}".format(**run.details)

    def remaining(self) -> list[str]:
        # Each strategy has a turn, and the fastest usually needs one more to meet its target.
        likely = max(1, self.strategies + 1 - len(self.results()))
        mappings = min(likely, self.trials_left())
        return ["synthesis"] * (not self.ledger.synthesis) + ["mapping"] * mappings

    def steps(self, generated: Products) -> Steps:
        plan = plans.synthesis_plan(
            self._library, generated.read("design.il"), generated.read("harness.il")
        )
        key = self.key(plan.key)
        series = content_key(key, MARGIN)
        if synthesized := (yield from self.synthesize(plan, self._read_synthesis, key, series)):
            yield from self.search(partial(self._mapping_job, synthesized))

    def _read_synthesis(self, products: Products) -> dict[str, Any]:
        found = results.read_synthesis(self._library, products, state_bits=self.ledger.state_bits)
        return {"ffs": sum(found["flip_flops"].values()), "brams": 0, "details": found}

    def _mapping_job(self, synthesized: Products, number: int, trial: Trial) -> Job:
        first, earlier = self._read_synthesis(synthesized)["details"], self.results()
        files = {name: synthesized.read(name) for name in plans.HANDED_ON}
        overhead = first["overhead_ps"] + round(MARGIN * trial.period)

        def read(products: Products) -> dict[str, Any]:
            found = results.read_mapping(self._library, products, first, trial.period)
            met = found["delay_ps"] <= trial.period + results.ALLOWANCE
            found |= {"period_ps": trial.period, "met": met}
            found["strategy"] = plans.STRATEGIES[trial.strategy].name
            found["last"] = self.is_last([*earlier, self.result_of(found)])
            return {"fmax_mhz": 1e6 / found["delay_ps"] if met else None, "details": found}

        plan = plans.mapping_plan(self._library, files, trial, overhead=overhead)
        return self.numbered_job(plan, read, number)
