"""The open flow: Yosys, and then nextpnr with each seed where the family has a router."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import median
from typing import Any, ClassVar

from db import Run
from flows import open_flow
from flows.breakdown.blocks import read_blocks
from flows.breakdown.critical_path import read_critical_path
from flows.breakdown.origins import with_origins
from flows.devices import Device
from flows.families import FAMILIES
from flows.plan import FlowError, Plan, content_key
from flows.runner import Products
from flows.tools import TOOLS

from ..design import split_flow
from .breakdown import optional_detail
from .flow import Effort, Figures, Flow, installed_versions
from .job import Duration, Steps
from .ledger import Ledger


class OpenFlow(Flow):
    name = "open"
    may_congest = True
    jobs: ClassVar[Mapping[str, Duration]] = {"synthesis": Duration(5), "route": Duration(65, 1.2)}
    explain = staticmethod(open_flow.explain)

    def __init__(self, ledger: Ledger, effort: Effort) -> None:
        _, strategies = split_flow(ledger.design.flow)
        self._family = family = FAMILIES[ledger.device.family].using(strategies)
        super().__init__(ledger, effort if family.router else effort._replace(seeds=0))
        TOOLS["yosys"].require()
        self._congested = ledger.design.variant.traits.congested
        self._route_command: tuple[str, ...] = ()
        if family.router:
            TOOLS[family.router].require()
            self._route_command = open_flow.route_command(
                family, ledger.device.nextpnr_options, congested=self._congested
            )

    @staticmethod
    def supports(device: Device) -> bool:
        return device.family in FAMILIES

    @staticmethod
    def check_strategies(device: Device, strategies: Sequence[str]) -> None:
        FAMILIES[device.family].using(strategies)

    @staticmethod
    def sources(device: Device) -> Sequence[str]:
        return __name__, open_flow.__name__, *FAMILIES[device.family].sources

    @staticmethod
    def tools(device: Device) -> dict[str, str]:
        return installed_versions("yosys", FAMILIES[device.family].router)

    @staticmethod
    def why_no_clock(device: Device) -> str | None:
        if router := FAMILIES[device.family].router:
            return None if TOOLS[router].available else TOOLS[router].absence
        return "the open flow gives only Yosys's area on this part; --flow vivado routes it"

    @classmethod
    def figures(cls, synthesis: Run, series: Sequence[Run]) -> Figures:
        figures: Figures = {}
        if lost := [run for run in series if run.status != "ok"]:
            reason = "; ".join(f"seed {run.seed}: {run.reason}" for run in lost)
            figures |= {"status": lost[0].status, "reason": reason}
        if clocks := [run.fmax_mhz for run in series if run.fmax_mhz]:
            figures |= {"status": "ok", "basis": "routed", "seeds": len(clocks)}
            figures |= {
                "fmax_mhz": median(clocks),
                "fmax_low": min(clocks),
                "fmax_high": max(clocks),
            }
            for run in series:
                if "limit" in run.details and run.fmax_mhz == figures["fmax_mhz"]:
                    limit = f"its paths allow more, but this is the {run.details['limit']}'s limit"
                    figures.setdefault("reason", limit)
        return figures

    @classmethod
    def describe(cls, run: Run) -> str:
        if "limit" not in run.details:
            return super().describe(run)
        limit = "the {limit}'s limit; its paths allow {path_mhz:.1f}".format(**run.details)
        return f"{super().describe(run)}, {limit}"

    def remaining(self) -> list[str]:
        return ["synthesis"] * (not self.ledger.synthesis) + ["route"] * len(self._missing_seeds())

    def steps(self, generated: Products) -> Steps:
        device = self.ledger.device
        plan, key = self._synthesis(generated)
        floorplanned = bool(self._family.floorplan) and not self._congested
        series = content_key(key, self._route_command, floorplanned, self.versions)
        if synthesized := (yield from self.synthesize(plan, self._read_area, key, series)):
            netlist, reserved = open_flow.floorplan(
                self._family,
                synthesized.read(open_flow.NETLIST),
                device.part,
                congested=self._congested,
            )
            yield [
                self.numbered_job(
                    open_flow.route_plan(self._route_command, netlist, seed, device.nextpnr_files),
                    partial(self._read_route, synthesized, reserved),
                    seed,
                )
                for seed in self._missing_seeds()
            ]

    def _synthesis(self, generated: Products) -> tuple[Plan, str]:
        """The plan, and the key of its run."""
        plan = open_flow.synthesis_plan(
            self._family, generated.read("design.il"), generated.read("harness.il")
        )
        # The verdict on the fit belongs to the device, though the netlist does not.
        return with_origins(plan, self._family), self.key(plan.key, self.ledger.device.part)

    @property
    def _copies(self) -> int:
        """How many of the synthesized netlist the design has."""
        design = self.ledger.design
        return int(design.variant.cores // self.job_design("synthesis", design).variant.cores)

    def _read_area(self, products: Products) -> dict[str, Any]:
        area = open_flow.read_area(
            self._family, products, state_bits=self.ledger.state_bits, copies=self._copies
        )
        if not any(area.counts.values()):
            raise FlowError("synthesis removes all of it", products.log)
        reason = self.ledger.device.exceeded(**area.counts)
        others = dict(area.counts)
        columns = {name: others.pop(name) for name in ("luts", "ffs", "brams")}
        verdict = {"status": "no-fit" if reason else "ok", "reason": reason}
        blocks = optional_detail("blocks", read_blocks, self._family, products, self._copies)
        return columns | verdict | {"details": {"cells": area.cells, "figures": others} | blocks}

    def _read_route(
        self, synthesized: Products, reserved: Mapping[str, int], products: Products
    ) -> dict[str, Any]:
        fmax_mhz = open_flow.read_fmax(self._family, products)
        fill = open_flow.read_fill(self._family, products, reserved)
        path = optional_detail(
            "critical_path", read_critical_path, self._family, synthesized, products
        )
        return self._timed(fmax_mhz, {"fill": fill} | path)

    def _timed(self, path_mhz: float, details: dict[str, Any]) -> dict[str, Any]:
        """A route's fields. Its Fmax is no more than the part is specified for."""
        assert self.ledger.synthesis
        limit = self._family.clock_limit(self.ledger.device.part, self.ledger.synthesis.brams or 0)
        if limit and limit.mhz < path_mhz:
            details |= {"path_mhz": path_mhz, "limit": limit.cause}
            return {"fmax_mhz": limit.mhz, "details": details}
        return {"fmax_mhz": path_mhz, "details": details}

    def _missing_seeds(self) -> list[int]:
        if (synthesis := self.ledger.synthesis) and synthesis.status == "no-fit":
            return []
        done = {run.seed for run in self.ledger.series if run.status != "failed"}
        return [seed for seed in range(1, self.effort.seeds + 1) if seed not in done]
