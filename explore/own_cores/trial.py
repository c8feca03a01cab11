"""A first elaboration, which finds a mistake in a core before any stored row is touched."""

from collections.abc import Sequence

from flows.own_rtl import Misnamed, Unreadable
from flows.plan import FlowError
from flows.runner import Runner

from ..design import Design
from ..measure.job import Steps
from ..run.scheduler import run_all
from .core import OwnCore


def elaborate_any(
    designs: Sequence[Design[OwnCore]], runner: Runner, time_limit: float | None = None
) -> list[str]:
    """The warnings on the first design that elaborates. Raises `FlowError` if none does.

    A module may refuse some values of a parameter, and those become failed rows of the sweep.
    """
    warnings: list[str] = []

    def steps() -> Steps:
        failures = []
        for design in designs:
            try:
                warnings.extend((yield from design.variant.elaborate(design)).warnings)
                return
            except (Misnamed, Unreadable):
                raise
            except FlowError as error:
                failures.append(error)
        raise failures[0]

    run_all([steps()], runner, workers=1, time_limit=time_limit)
    return warnings
