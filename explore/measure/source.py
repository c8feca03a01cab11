"""Where a design's RTLIL comes from, and what vouches for it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import amaranth_src
import flows
from amaranth_src import Variant
from flows.plan import Plan
from flows.runner import Products
from flows.simulation import SIMULATOR_TOOLS, best_simulator

if TYPE_CHECKING:
    from .ledger import Ledger, StepsTo


class Source(Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes with anything that could change the RTLIL or the axes under one name."""

    def verification(self, family: str) -> Plan | None:
        """What must pass before any figure is stored; nothing for a design that is not ours."""

    def generate(self, ledger: Ledger) -> StepsTo[Products | None]:
        """Gives `design.il` and `harness.il`, or else stores the failure in the ledger."""


def source_of(subject: Variant | Source) -> Source:
    """A variant knows no tools, so its source stands apart from it."""
    return _Generators(subject) if isinstance(subject, Variant) else subject


@cache
def sources_digest() -> str:
    """Changes with any source that could change a design or its verification."""
    here = Path(__file__).parents[1]
    folders = (
        Path(amaranth_src.__file__).parent,
        Path(flows.__file__).parent,
        here / "verification",
    )
    paths = [
        p
        for folder in folders
        for p in sorted(folder.rglob("*"))
        if p.suffix in (".py", ".cpp", ".jinja")
    ]
    digest = hashlib.sha256()
    for path in (*paths, here / "worker.py"):
        digest.update(path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class _Generators:
    variant: Variant

    @property
    def fingerprint(self) -> str:
        return sources_digest()

    def verification(self, family: str) -> Plan:
        step = ("check", self.variant.name, family, simulator := best_simulator())
        return _worker_plan("verification", step, ("report.json",), SIMULATOR_TOOLS[simulator])

    def generate(self, ledger: Ledger) -> StepsTo[Products | None]:
        step = ("generate", self.variant.name, ledger.device.family)
        return ledger.prepare(_worker_plan("generation", step, ("design.il", "harness.il")))


def _worker_plan(
    kind: str, step: tuple[str, ...], products: tuple[str, ...], tools: tuple[str, ...] = ()
) -> Plan:
    return Plan(
        kind=kind,
        files={"sources.sha256": sources_digest().encode()},
        commands=(("python", "-m", "explore.worker", *step),),
        products=products,
        indirect_tools=tools,
    )
