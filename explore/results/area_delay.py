"""A standard-cell design's area against its delay: every mapping that was made of it."""

from collections.abc import Iterable
from typing import NamedTuple

from db import Run
from flows.cells.plans import SMALLEST

from .pareto import pareto_front


class Mapping(NamedTuple):
    delay_ps: int
    ge: int
    strategy: str
    #: The first mapping has no target.
    target_ps: int | None
    met: bool | None

    @property
    def mhz(self) -> float:
        return 1e6 / self.delay_ps


def mappings(runs: Iterable[Run]) -> list[Mapping]:
    """The mappings among a design's runs, slowest first. An FPGA design has none."""
    found = (
        Mapping(
            d["delay_ps"],
            d["ge"],
            d.get("strategy", SMALLEST.name),
            d.get("period_ps"),
            d.get("met"),
        )
        for run in runs
        if "ge" in (d := run.details)
    )
    return sorted(found, key=lambda mapping: (-mapping.delay_ps, -mapping.ge))


def best_trade_offs(found: Iterable[Mapping]) -> list[Mapping]:
    return pareto_front(found, lambda mapping: (mapping.ge, mapping.mhz))
