"""How long jobs should take: for the plan that a sweep shows, and for their time limits."""

from flows.simulation import best_simulator

from ..design import AnyDesign
from ..measure.catalogue import flow_for
from ..measure.source import GENERATION, SIMULATION

LEAST_TIME_LIMIT = 15 * 60


def expected_seconds(kind: str, design: AnyDesign) -> float:
    flow = flow_for(design.target, design.flow)
    variant = flow.job_design(kind, design).variant
    if kind in flow.jobs:
        return flow.jobs[kind].at(flow.cells(variant.traits) * variant.cores)
    duration = GENERATION if kind == "generation" else SIMULATION[best_simulator()]
    return duration.at(variant.traits.rough_cells * variant.cores)


def default_time_limit(kind: str, design: AnyDesign) -> float:
    return round(max(LEAST_TIME_LIMIT, 20 * expected_seconds(kind, design)))


def rough_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
