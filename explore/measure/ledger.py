"""What all flows share: a design's verification, its RTLIL, and the record of its runs."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from db import Point, Run, Store
from flows.devices import DEVICES
from flows.open_flow import DoesNotFit
from flows.plan import FlowError, Plan, content_key
from flows.runner import Products

from .source import source_of

if TYPE_CHECKING:
    from ..space import AnyDesign

Outcome = Products | FlowError


@dataclass(frozen=True)
class Job:
    """A plan, and what stores its outcome as soon as it arrives."""

    plan: Plan
    design: AnyDesign
    finish: Callable[[Outcome], Run | None] = lambda outcome: None


#: Yields jobs that may run side by side, and is sent their outcomes.
Steps = Generator[Sequence[Job], Sequence[Outcome], None]
#: Steps that end in a value.
T = TypeVar("T")
StepsTo = Generator[Sequence[Job], Sequence[Outcome], T]


def unmeasured_point(design: AnyDesign) -> Point:
    variant, target, flow = design
    core = variant.single_core.name
    return Point(variant=variant.name, target=target, flow=flow, axes=dict(variant.axes), core=core)


class Ledger:
    """One design's page in the database."""

    def __init__(self, design: AnyDesign, store: Store) -> None:
        self.design = design
        self.store = store
        self.device = DEVICES[design.target]
        self.state_bits = design.variant.traits.state_bits * design.variant.cores
        self.point = unmeasured_point(design)
        self._source = source_of(design.variant)
        self.verification = self._source.verification(self.device.family)

    @property
    def awaits_verification(self) -> bool:
        return self.verification is not None and not self.finished(self.verification.key)

    def resume(self, stored: Point | None, setup: object) -> None:
        """Go on from a stored point, if the same sources and the same flow's `setup` gave it."""
        # Those give the same netlist, so it need not be generated to know it.
        simulators = self.verification.versions if self.verification else None
        recipe = content_key(self._source.fingerprint, simulators, setup)
        fresh = replace(unmeasured_point(self.design), recipe=recipe)
        self.point = stored if stored and stored.recipe == recipe else fresh

    def generate(self) -> StepsTo[Products | None]:
        """Gives the design's RTLIL, but only once the design has passed any verification."""
        if (plan := self.verification) and self.awaits_verification:
            yield [Job(plan, self.design, partial(self._store_verification, plan))]
        if self.awaits_verification:
            self.link()
            return None
        return (yield from self._source.generate(self))

    def prepare(self, plan: Plan) -> StepsTo[Products | None]:
        """Runs a step before synthesis, of which only a failure is stored."""
        (outcome,) = yield [Job(plan, self.design)]
        if isinstance(outcome, FlowError):
            self.fail(plan, outcome, plan.key)
            return None
        return outcome

    def fail(self, plan: Plan, failure: FlowError, key: str) -> None:
        """Stores that the design did not get as far as synthesis."""
        self.link(self.record(plan, failure, lambda _: {}, kind="synthesis", key=key))

    def record(
        self, plan: Plan, outcome: Outcome, read: Callable[[Products], dict[str, Any]], **given: Any
    ) -> Run:
        commands = [list(command) for command in plan.commands]
        fields: dict[str, Any] = {
            "key": plan.key,
            "kind": plan.kind,
            "tools": plan.versions,
            "commands": commands,
        }
        try:
            if isinstance(outcome, FlowError):
                raise outcome
            fields |= read(outcome) | {"seconds": outcome.seconds}
        except FlowError as error:
            status = "no-fit" if isinstance(error, DoesNotFit) else "failed"
            fields |= {"status": status, "reason": str(error)}
        run = Run(**fields | given)
        self.store.add_run(run, outcome.log)
        return run

    def link(self, synthesis: Run | None = None, series: str | None = None) -> None:
        self.point = replace(
            self.point,
            verification=self.verification.key if self.verification else None,
            synthesis=synthesis.key if synthesis else None,
            series=series,
        )
        self.store.link(self.point)

    def finished(self, key: str | None) -> Run | None:
        run = self.store.run(key)
        return run if run and run.status != "failed" else None

    def _store_verification(self, plan: Plan, outcome: Outcome) -> Run:
        def read(products: Products) -> dict[str, Any]:
            report = json.loads(products.read("report.json"))
            if failure := report.pop("failure"):
                raise FlowError(f"verification failed: {failure}", products.log)
            return {"details": report, "cycles_per_byte": report["cycles"]["cycles_per_byte"]}

        return self.record(plan, outcome, read)
