"""What a flow must provide."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from flows.devices import Device
from flows.fmax_search import DEFAULT_TRIALS
from flows.runner import Products

from .ledger import Ledger, Steps


class Effort(NamedTuple):
    #: With none, a design is only synthesized.
    seeds: int
    #: The most runs of a search for Fmax, in a flow that needs one.
    trials: int = DEFAULT_TRIALS


class Flow(ABC):
    """Takes one verified design from its RTLIL to its figures, and stores them in the ledger."""

    def __init__(self, ledger: Ledger, effort: Effort) -> None:
        self.ledger = ledger
        self.effort = effort

    @staticmethod
    @abstractmethod
    def supports(device: Device) -> bool: ...

    @staticmethod
    @abstractmethod
    def why_no_clock(device: Device) -> str | None:
        """Why it cannot find an Fmax for the device on this machine, if it cannot."""

    @staticmethod
    @abstractmethod
    def bytes_per_job(device: Device) -> int: ...

    @property
    @abstractmethod
    def setup(self) -> object:
        """The tools and options that shape the figures, as JSON could hold them."""

    @abstractmethod
    def remaining(self) -> list[str]:
        """The kinds of the jobs that are still to run, if none fails."""

    @abstractmethod
    def steps(self, generated: Products) -> Steps:
        """`generated` has `design.il` and `harness.il`."""
