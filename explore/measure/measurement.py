"""What is run for one design, and in what order."""

from amaranth_src import ChoiceError
from db import Point, Store
from flows.devices import DEVICES
from flows.fmax_search import DEFAULT_TRIALS
from flows.plan import Plan

from ..space import AnyDesign
from .flow import Effort
from .ledger import Job, Ledger, Outcome, Steps, unmeasured_point
from .source import sources_digest

__all__ = [
    "Job",
    "Measurement",
    "Outcome",
    "Steps",
    "sources_digest",
    "unmeasured_point",
    "why_no_clock",
]


def why_no_clock(design: AnyDesign) -> str | None:
    """Why the design cannot be routed on this machine, if it cannot."""
    return design.flow_class.why_no_clock(DEVICES[design.target])


class Measurement:
    """Verifies one design and puts it through its flow, skipping whatever the database has."""

    def __init__(
        self,
        design: AnyDesign,
        store: Store,
        stored: Point | None,
        seeds: int,
        trials: int = DEFAULT_TRIALS,
    ) -> None:
        self.design = design
        self._ledger = Ledger(design, store)
        self._flow = design.flow_class(self._ledger, Effort(seeds, trials))
        self._ledger.resume(stored, self._flow.setup)

    @property
    def verification(self) -> Plan:
        """For callers that take nothing but verified designs."""
        if self._ledger.verification is None:
            raise ChoiceError(f"{self.design.variant} is your own RTL, which is not verified here")
        return self._ledger.verification

    def remaining(self) -> list[str]:
        """The kinds of the jobs that are still to run, if none fails."""
        return ["verification"] * self._ledger.awaits_verification + self._flow.remaining()

    def steps(self) -> Steps:
        if generated := (yield from self._ledger.generate()):
            yield from self._flow.steps(generated)
