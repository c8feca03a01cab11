"""Where a design's RTLIL comes from, and the jobs that make and verify a variant's."""

import json
from dataclasses import asdict, replace
from typing import Protocol, runtime_checkable

from flows.plan import Plan
from flows.runner import Products
from flows.simulation import SIMULATOR_TOOLS, best_simulator

from ..design import AnyDesign
from ..traffic import Traffic
from .code_digest import sources_digest
from .job import Duration, StepsTo

SIMULATION = {"verilator": Duration(8, 0.8), "amaranth": Duration(30)}
GENERATION = Duration(1)
#: The modules that decide a generated core's cycle counts.
CYCLE_COUNTING = (
    "explore.traffic",
    *(
        f"explore.verification.{name}"
        for name in ("cycle_counts", "line_rate", "mixes", "pump", "beats")
    ),
)


@runtime_checkable
class OwnSource(Protocol):
    """A user's own core. It makes its own RTLIL, and nothing verifies it."""

    @property
    def fingerprint(self) -> str:
        """Changes with the user's files and options."""

    @property
    def reading(self) -> Plan:
        """The first job, under which a failure to elaborate is stored."""

    def generate(self, design: AnyDesign) -> StepsTo[Products]:
        """Gives `design.il` and `harness.il`, or raises `FlowError`."""


def generation_plan(variant: str, family: str) -> Plan:
    return _worker_plan("generation", (variant, family), ("design.il", "harness.il"))


def verification_plan(variant: str, family: str) -> Plan:
    return _simulation_plan("verification", variant, family)


def length_plan(variant: str, message_bytes: int) -> Plan:
    """Counts the cycles at a message length that verification did not simulate."""
    return _simulation_plan("length", variant, str(message_bytes))


def traffic_plan(variant: str, traffic: Traffic) -> Plan:
    """Finds the line rate on traffic that verification did not simulate."""
    plan = _simulation_plan("traffic", variant)
    description = {"traffic.json": json.dumps(asdict(traffic)).encode()}
    return replace(plan, files={**plan.files, **description})


def example_plan(variant: str) -> Plan:
    """Records one message for the datasheet."""
    return _worker_plan("example", (variant,), ("report.json",))


def _simulation_plan(kind: str, *arguments: str) -> Plan:
    simulator = best_simulator()
    return _worker_plan(kind, (*arguments, simulator), ("report.json",), SIMULATOR_TOOLS[simulator])


def _worker_plan(
    kind: str, arguments: tuple[str, ...], products: tuple[str, ...], tools: tuple[str, ...] = ()
) -> Plan:
    return Plan(
        kind=kind,
        files={"sources.sha256": sources_digest().encode()},
        commands=(("python", "-m", "explore.worker", kind, *arguments),),
        products=products,
        indirect_tools=tools,
    )
