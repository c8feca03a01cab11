"""What a flow declares, and the steps that all flows share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from db import FIELDS, Run
from flows.devices import Device
from flows.fmax_search import DEFAULT_TRIALS
from flows.plan import FlowError, Plan, content_key
from flows.runner import Products
from flows.tools import TOOLS

from ..design import AnyDesign, SizeHints
from ..traffic import Traffic
from .code_digest import code_digest
from .job import Duration, Job, Outcome, Steps, StepsTo
from .ledger import Ledger, Reader

#: Values for fields of a `Row`, by name.
Figures = dict[str, Any]


class Effort(NamedTuple):
    """How much of a design to measure."""

    #: With none, a design is only synthesized.
    seeds: int
    #: The most runs of a search for Fmax, in a flow that needs one.
    trials: int = DEFAULT_TRIALS
    #: A message length at which its cycles are wanted.
    message_bytes: int | None = None
    #: Traffic on which its line rate is wanted.
    traffic: Traffic | None = None


class Flow(ABC):
    """Takes one design from its RTLIL to its figures, and stores its runs in the ledger."""

    #: Its `--flow` name. Flows that take different devices may share one.
    name: ClassVar[str]
    #: The field in which it counts area.
    area: ClassVar[str] = "luts"
    #: Whether synthesis gives the final area. In other flows a faster clock costs more of it.
    synthesis_settles_area: ClassVar[bool] = True
    #: Whether its router can fail on many cores that would fit.
    may_congest: ClassVar[bool] = False
    #: Whether several cores cost it so little that a sweep measures them and estimates none.
    measures_every_count: ClassVar[bool] = False
    #: The figures that it measures and that no estimate has.
    further_fields: ClassVar[tuple[str, ...]] = ()
    #: A few words that go with its figures wherever they are printed.
    caveat: ClassVar[str | None] = None
    #: What the runs after synthesis are numbered by.
    numbered: ClassVar[str] = "seed"
    #: Each kind of job, with its expected time.
    jobs: ClassVar[Mapping[str, Duration]]

    def __init__(self, ledger: Ledger, effort: Effort) -> None:
        self.ledger = ledger
        self.effort = effort
        #: The version of each tool, as it goes into the point's recipe.
        self.versions = self.tools(ledger.device)

    @staticmethod
    @abstractmethod
    def supports(device: Device) -> bool: ...

    @staticmethod
    @abstractmethod
    def sources(device: Device) -> Sequence[str]:
        """The modules that make its plans and read their reports."""

    @staticmethod
    @abstractmethod
    def tools(device: Device) -> dict[str, str]:
        """The version of each tool that shapes its figures, as far as this machine has them."""

    @staticmethod
    @abstractmethod
    def why_no_clock(device: Device) -> str | None:
        """Why it cannot find an Fmax for the device on this machine, if it cannot."""

    @staticmethod
    def check_strategies(device: Device, strategies: Sequence[str]) -> None:
        """Raises `ValueError`, with the reason, unless it can use all of these on the device."""
        if strategies:
            raise ValueError("only the open flow of an FPGA has strategies")

    @staticmethod
    def bytes_per_job(device: Device) -> int:
        return Plan.memory

    @staticmethod
    def cells(traits: SizeHints) -> int:
        """The size of one core, from which the times of its jobs follow."""
        return traits.rough_cells

    @staticmethod
    def job_design(kind: str, design: AnyDesign) -> AnyDesign:
        """The design that a job of this kind works on, if one job serves several designs."""
        return design

    @staticmethod
    def explain(failure: FlowError) -> FlowError:
        """A failed job by its cause, where the log tells it."""
        return failure

    @classmethod
    @abstractmethod
    def figures(cls, synthesis: Run, series: Sequence[Run]) -> Figures:
        """What a row has beside the figures of its synthesis, or in place of them."""

    @classmethod
    def describe(cls, run: Run) -> str:
        """What one of its runs found, in a few words."""
        if run.kind != "synthesis":
            return f"{run.fmax_mhz:.1f} MHz"
        counts = [(count, FIELDS.get(name)) for name, count in run.figures.items() if count]
        return ", ".join(f"{count:,} {field.unit}" for count, field in counts if field)

    @abstractmethod
    def remaining(self) -> list[str]:
        """The kinds of the jobs that are still to run, if none fails."""

    @abstractmethod
    def steps(self, generated: Products) -> Steps:
        """`generated` has `design.il` and `harness.il`."""

    def key(self, *parts: object) -> str:
        """A run's key. It covers the code that reads the reports, so a new reader reads again."""
        return content_key(*parts, code_digest(*self.sources(self.ledger.device)))

    def synthesis_job(self, plan: Plan, read: Reader, key: str, series: str) -> Job:
        def finish(outcome: Outcome) -> Run | None:
            # A stored synthesis runs again only for its netlist, and keeps its links if that fails.
            stored = self.ledger.finished(key)
            run = self._record(plan, outcome, read, kind="synthesis", key=key)
            self.ledger.link(stored or run, series)
            return None if stored and run.status == stored.status else run

        return Job(plan, self.ledger.design, finish)

    def synthesize(
        self, plan: Plan, read: Reader, key: str, series: str
    ) -> StepsTo[Products | None]:
        """Gives the products of synthesis, if it went well and later jobs need them."""
        if stored := self.ledger.finished(key):
            self.ledger.link(stored, series)
        if not self.remaining():
            return None
        (outcome,) = yield [self.synthesis_job(plan, read, key, series)]
        goes_on = self.ledger.synthesis and self.remaining()
        return outcome if goes_on and isinstance(outcome, Products) else None

    def numbered_job(self, plan: Plan, read: Reader, number: int) -> Job:
        """One route or one trial of the point's series."""

        def finish(outcome: Outcome) -> Run:
            series = self.ledger.point.series
            key = content_key(series, number)
            return self._record(plan, outcome, read, key=key, series=series, seed=number)

        return Job(plan, self.ledger.design, finish, f"{self.numbered} {number}")

    def _record(self, plan: Plan, outcome: Outcome, read: Reader, **given: Any) -> Run:
        outcome = self.explain(outcome) if isinstance(outcome, FlowError) else outcome
        return self.ledger.record(plan, outcome, read, **given)


def installed_versions(*tools: str | None) -> dict[str, str]:
    return {name: TOOLS[name].version for name in tools if name and TOOLS[name].available}
