"""The gate of every export."""

from collections.abc import Sequence

from db import Run
from flows.plan import FlowError

from ..measure.measurement import Job, Measurement, Steps
from ..run.scheduler import Observer, run_all
from ..space import Design
from ..workspace import Workspace


def verified(design: Design, workspace: Workspace) -> Run:
    """The design's verification, run unless the workspace has it. Raises `FlowError` on failure."""
    with workspace.store(create=True) as store:
        measurement = Measurement(design, store, stored=None, seeds=0)
        if "verification" in measurement.remaining():
            first = _only(next(measurement.steps()))
            run_all([first], workspace.runner(), workers=1, time_limit=None, observer=Observer())
        run = store.run(measurement.verification.key)
    if run is None or run.status != "ok":
        raise FlowError(f"{design.variant} is not exported: {run and run.reason}")
    return run


def _only(jobs: Sequence[Job]) -> Steps:
    yield jobs
