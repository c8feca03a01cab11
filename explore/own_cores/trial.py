"""Finds a mistake in a core or its options before any stored row is touched."""

from collections.abc import Sequence

from flows.own_rtl import Misnamed
from flows.own_rtl.reading import Unreadable
from flows.plan import FlowError

from ..measure.measurement import Steps
from ..run.scheduler import Observer, run_all
from ..space import Design
from ..workspace import Workspace
from .core import OwnCore


def elaborate_any(
    designs: Sequence[Design[OwnCore]], workspace: Workspace, time_limit: float | None = None
) -> list[str]:
    """Yosys's warnings on the first design that elaborates. Raises `FlowError` if none does.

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

    run_all([steps()], workspace.runner(), workers=1, time_limit=time_limit, observer=Observer())
    return warnings
