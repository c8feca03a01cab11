"""Simulations of a message length that a user asks for, where interpolation is too far out."""

from amaranth_src import Variant
from db import Point, Store
from flows.runner import Runner

from ..design import Design
from ..measure.job import Steps
from ..measure.ledger import Ledger
from ..measure.measurement import length_jobs
from ..measure.recipe import changes_since
from ..run.scheduler import Observer, run_all
from ..space import Space
from .sweep import default_jobs


def count_cycles_at(
    message_bytes: int, space: Space, store: Store, runner: Runner, observer: Observer | None
) -> None:
    """Stores the cycle counts at that length which the current rows of `space` lack."""

    def steps(point: Point) -> Steps:
        verification = store.run(point.verification)
        if verification and verification.status == "ok" and not changes_since(point):
            design = Design(Variant.parse(point.variant), point.target, point.flow)
            yield length_jobs(Ledger(design, store), verification, message_bytes)

    points = [p for p in store.points(measured=True) if space.admits(p.all_axes, ignoring="cores")]
    run_all(map(steps, points), runner, workers=default_jobs(), observer=observer)
