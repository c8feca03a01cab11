"""A job, and the steps in which a measurement hands its jobs to the scheduler."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from db import Run
from flows.plan import FlowError, Plan
from flows.runner import Products

from ..design import AnyDesign

Outcome = Products | FlowError


@dataclass(frozen=True)
class Job:
    """A plan, with the function that stores its outcome as soon as it arrives."""

    plan: Plan
    design: AnyDesign
    finish: Callable[[Outcome], Run | None] = lambda outcome: None
    #: What tells it from the design's other jobs of its kind, such as `seed 2`.
    label: str = ""


class Duration(NamedTuple):
    """The expected time of a kind of job, on a recent server core."""

    #: For a design of 4,000 LUTs and flip-flops.
    seconds: float
    #: The time grows with this power of the design's size.
    exponent: float = 1.0

    def at(self, cells: int) -> float:
        return float(self.seconds * (cells / 4000) ** self.exponent)


T = TypeVar("T")
#: Yields jobs that may run side by side, is sent their outcomes, and returns a `T`.
StepsTo = Generator[Sequence[Job], Sequence[Outcome], T]
Steps = StepsTo[None]
