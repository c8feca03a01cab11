"""The verification that every export must pass."""

from db import Run
from flows.plan import FlowError

from ..design import Design
from ..measure.flow import Effort
from ..measure.job import Steps
from ..measure.measurement import Measurement
from ..run.scheduler import run_all
from ..workspace import Workspace


def verified(design: Design, workspace: Workspace) -> Run:
    """The design's verification, run unless the workspace has it. Raises `FlowError` on failure."""
    runs: list[Run] = []
    # The tiled flow would verify only one of its cores, and all of them are exported.
    design = Design(design.variant, design.target)

    def steps() -> Steps:
        runs.append((yield from Measurement(design, store, Effort(seeds=0)).verify()))

    with workspace.store(create=True) as store:
        run_all([steps()], workspace.runner(), workers=1)
    if (run := runs[0]).status != "ok":
        raise FlowError(f"{design.variant} is not exported: {run.reason}")
    return run
