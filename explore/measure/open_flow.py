"""Yosys, and then nextpnr with each seed where the family has a router."""

from typing import Any

from db import Run
from flows import open_flow
from flows.devices import Device
from flows.families import FAMILIES
from flows.plan import FlowError, content_key
from flows.runner import Products
from flows.tools import TOOLS

from .flow import Effort, Flow
from .ledger import Job, Ledger, Outcome, Steps


class OpenFlow(Flow):
    def __init__(self, ledger: Ledger, effort: Effort) -> None:
        device, traits = ledger.device, ledger.design.variant.traits
        self._family = FAMILIES[device.family]
        super().__init__(ledger, effort if self._family.router else Effort(seeds=0))
        self._route_command: tuple[str, ...] = ()
        self._route_setup = None
        if self._family.router:
            self._route_command = open_flow.route_command(
                self._family, device.nextpnr_options, congested=traits.congested
            )
            version = TOOLS[self._family.router].version
            self._route_setup = self._route_command, version, *device.nextpnr_files

    @staticmethod
    def supports(device: Device) -> bool:
        return device.family in FAMILIES

    @staticmethod
    def why_no_clock(device: Device) -> str | None:
        if router := FAMILIES[device.family].router:
            return None if TOOLS[router].available else TOOLS[router].absence
        return "the open flow gives only Yosys's area on this part; --flow vivado routes it"

    @staticmethod
    def bytes_per_job(device: Device) -> int:
        return 2 * 2**30  # to route a nearly full ECP5-85F

    @property
    def setup(self) -> object:
        return TOOLS["yosys"].version, self._route_setup

    def remaining(self) -> list[str]:
        synthesis = self.ledger.finished(self.ledger.point.synthesis)
        routes = 0 if synthesis and synthesis.status == "no-fit" else len(self._missing_seeds())
        return ["synthesis"] * (not synthesis) + ["route"] * routes

    def steps(self, generated: Products) -> Steps:
        ledger = self.ledger
        plan = open_flow.synthesis_plan(
            self._family, generated.read("design.il"), generated.read("harness.il")
        )
        # The verdict on the fit belongs to the device, though the netlist does not.
        key = content_key(plan.key, ledger.device.part)
        series = content_key(key, self._route_setup)
        if known := ledger.finished(key):
            ledger.link(known, series)
            if known.status != "ok" or not self._missing_seeds():
                return

        def store_synthesis(outcome: Outcome) -> Run:
            run = ledger.record(plan, outcome, self._read_area, key=key)
            if not known:
                ledger.link(run, series)
            return run

        (synthesized,) = yield [Job(plan, ledger.design, store_synthesis)]
        if isinstance(synthesized, FlowError):
            return
        if (run := ledger.finished(key)) and run.status == "ok" and self._missing_seeds():
            netlist = synthesized.read(open_flow.NETLIST)
            yield [self._route_job(netlist, seed) for seed in self._missing_seeds()]

    def _route_job(self, netlist: bytes, seed: int) -> Job:
        files = self.ledger.device.nextpnr_files
        plan = open_flow.route_plan(self._route_command, netlist, seed, files)
        series = self.ledger.point.series

        def finish(outcome: Outcome) -> Run:
            return self.ledger.record(
                plan,
                open_flow.explain(outcome) if isinstance(outcome, FlowError) else outcome,
                self._read_route,
                key=content_key(series, seed),
                series=series,
                seed=seed,
            )

        return Job(plan, self.ledger.design, finish)

    def _read_area(self, products: Products) -> dict[str, Any]:
        area = open_flow.read_area(self._family, products, state_bits=self.ledger.state_bits)
        size = dict(area.counts)
        reason = self.ledger.device.exceeded(**size)
        status = "no-fit" if reason else "ok"
        if size.pop("dsps"):
            hard = [
                f"{n} {cell}" for cell, n in area.cells.items() if self._family.cells[cell].dsps
            ]
            reason = reason or f"it also takes {', '.join(hard)}, which no figure counts"
        elif not any(size.values()):
            raise FlowError("synthesis removes all of it", products.log)
        return size | {"details": {"cells": area.cells}, "status": status, "reason": reason}

    def _missing_seeds(self) -> list[int]:
        routes = self.ledger.store.routes(self.ledger.point.series)
        done = {run.seed for run in routes if run.status != "failed"}
        return [seed for seed in range(1, self.effort.seeds + 1) if seed not in done]

    def _read_route(self, products: Products) -> dict[str, Any]:
        fmax_mhz = open_flow.read_fmax(self._family, products)
        fill = open_flow.read_fill(self._family, products)
        return {"fmax_mhz": fmax_mhz, "details": {"fill": fill}}
