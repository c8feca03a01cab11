"""What is run for one design, and in what order."""

import json
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from db import Point, Run, Store
from flows.plan import FlowError, Plan, content_key
from flows.runner import Products

from ..design import AnyDesign
from .catalogue import flow_for
from .code_digest import EVERY_SOURCE, code_digest
from .cycles import line_rate_on, needs_simulation
from .flow import Effort
from .job import Job, Steps, StepsTo
from .ledger import Ledger
from .recipe import OWN_RTL, recipe_today
from .source import OwnSource, generation_plan, length_plan, traffic_plan, verification_plan


class Measurement:
    """Verifies one design and puts it through its flow, skipping whatever the database has."""

    def __init__(
        self,
        design: AnyDesign,
        store: Store,
        effort: Effort,
        stored: Point | None = None,
        **options: Any,
    ) -> None:
        """`stored` is the design's point in the database. `options` are for its flow."""
        self.design = design
        self._ledger = Ledger(design, store)
        self.flow = flow_for(design.target, design.flow)(self._ledger, effort, **options)
        # The same recipe gives the same netlist, so it need not be generated to know that.
        if stored and stored.recipe and stored.recipe == self._recipe(stored.recipe["modules"]):
            self._ledger.point = stored

    def remaining(self) -> list[str]:
        """The kinds of the jobs that are still to run, if none fails."""
        verifies_itself = self._name_for("verification") == self.design.variant.name
        awaits_verification = verifies_itself and not self._own and not self._verification
        counts = [job.plan.kind for job in self._counts()]
        simulations = ["verification"] * awaits_verification + counts
        return simulations + self.flow.remaining()

    def steps(self) -> Steps:
        if self.flow.remaining() and (generated := (yield from self.generate())):
            yield from self.flow.steps(generated)
        if jobs := self._counts():
            yield jobs

    def verify(self) -> StepsTo[Run]:
        """Gives the verification run of a generated variant, whether it passed or failed."""
        if passed := self._verification:
            return passed
        plan = self._verification_plan
        yield [Job(plan, self.design, partial(self._ledger.record, plan, read=_read_verification))]
        run = self._ledger.store.run(plan.key)
        assert run
        return run

    def generate(self) -> StepsTo[Products | None]:
        """Gives the design's RTLIL, but that of a variant only once it has passed verification."""
        ledger = self._ledger
        if self._own:
            return (yield from self._generate_own(self._own))
        run = yield from self.verify()
        # Until a verification has passed, nothing says which modules the design needs.
        recipe = self._recipe(" ".join(run.details.get("modules", EVERY_SOURCE)))
        ledger.point = replace(ledger.point, recipe=recipe, verification=run.key)
        if run.status != "ok":
            ledger.link()
            return None
        plan = generation_plan(self._name_for("generation"), ledger.device.family)
        return (yield from ledger.prepare(plan))

    def _generate_own(self, source: OwnSource) -> StepsTo[Products | None]:
        ledger = self._ledger
        ledger.point = replace(ledger.point, recipe=self._recipe(OWN_RTL))
        try:
            return (yield from source.generate(self.design))
        except FlowError as error:
            ledger.fail(
                source.reading, error, content_key(source.fingerprint, ledger.device.family)
            )
            return None

    @cached_property
    def _own(self) -> OwnSource | None:
        return self.design.variant if isinstance(self.design.variant, OwnSource) else None

    @cached_property
    def _verification_plan(self) -> Plan:
        return verification_plan(self._name_for("verification"), self._ledger.device.family)

    def _name_for(self, kind: str) -> str:
        return str(self.flow.job_design(kind, self.design).variant.name)

    @property
    def _verification(self) -> Run | None:
        """The verification that the design has passed, if it has."""
        ledger = self._ledger
        return ledger.finished(ledger.point.verification) or ledger.finished(
            self._verification_plan.key
        )

    def _recipe(self, modules: str) -> dict[str, str]:
        recipe = recipe_today(modules, self.design.target, self.design.flow) | self.flow.versions
        # Only a measurement compares these parts: they make it run again, and make no row stale.
        if self._own:
            return recipe | {"files": self._own.fingerprint}
        return recipe | {"checks": code_digest("explore.verification")}

    def _counts(self) -> list[Job]:
        """The simulations of the length and the traffic that are asked for."""
        length, traffic = self.flow.effort.message_bytes, self.flow.effort.traffic
        if (length is None and not traffic) or self._own or not (passed := self._verification):
            return []
        jobs = [] if length is None else length_jobs(self._ledger, passed, length)
        if traffic and not line_rate_on(passed.details["cycles"], traffic):
            plan = traffic_plan(self.design.variant.single_core.name, traffic)
            jobs += _count_jobs(self._ledger, passed, plan, traffic.name)
        return jobs


def length_jobs(ledger: Ledger, verification: Run, message_bytes: int) -> list[Job]:
    """The simulation of a message length, unless it is stored or can be interpolated."""
    if not needs_simulation(verification.details["cycles"], message_bytes):
        return []
    plan = length_plan(ledger.design.variant.single_core.name, message_bytes)
    return _count_jobs(ledger, verification, plan, message_bytes)


def _count_jobs(ledger: Ledger, verification: Run, plan: Plan, subject: int | str) -> list[Job]:
    """The job that adds a count of `subject` to a verification, unless that is stored."""
    if ledger.finished(key := content_key(verification.key, subject)):
        return []
    finish = partial(ledger.record, plan, read=_read_count, key=key, series=verification.key)
    return [Job(plan, ledger.design, finish)]


def _read_verification(products: Products) -> dict[str, Any]:
    report = json.loads(products.read("report.json"))
    if failure := report.pop("failure"):
        raise FlowError(f"verification failed: {failure}", products.log)
    return {"details": report, "cycles_per_byte": report["cycles"]["cycles_per_byte"]}


def _read_count(products: Products) -> dict[str, Any]:
    return {"details": json.loads(products.read("report.json"))}
