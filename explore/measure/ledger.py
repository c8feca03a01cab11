"""The record of one design's runs in the database."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from db import Run, Store
from flows.devices import DEVICES
from flows.open_flow import DoesNotFit
from flows.plan import FlowError, Plan
from flows.runner import Products

from ..design import AnyDesign
from .job import Job, Outcome, StepsTo

#: Gives the fields of a `Run` from a job's products, or raises `FlowError`.
Reader = Callable[[Products], dict[str, Any]]


class Ledger:
    """Stores a design's runs, and links its `point` to them."""

    def __init__(self, design: AnyDesign, store: Store) -> None:
        self.design = design
        self.store = store
        self.device = DEVICES[design.target]
        self.state_bits = design.variant.traits.state_bits * design.variant.cores
        self.point = design.point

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

    def record(self, plan: Plan, outcome: Outcome, read: Reader, **given: Any) -> Run:
        """Stores a job's outcome as a run. `given` overrides any of its fields."""
        fields: dict[str, Any] = {"key": plan.key, "kind": plan.kind, "tools": plan.versions}
        fields["commands"] = [list(command) for command in plan.commands]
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
            self.point, synthesis=synthesis.key if synthesis else None, series=series
        )
        self.store.link(self.point)

    def finished(self, key: str | None) -> Run | None:
        """The run with that key, unless there is none or it failed."""
        run = self.store.run(key)
        return run if run and run.status != "failed" else None

    @property
    def synthesis(self) -> Run | None:
        return self.finished(self.point.synthesis)

    @property
    def series(self) -> list[Run]:
        """Its routes, or the trials of its search for Fmax."""
        return self.store.series(self.point.series)
