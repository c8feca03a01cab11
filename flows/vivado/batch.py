"""A folder of jobs for a machine that has only Vivado, and the runs that come back in it."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import fmax_search, runner
from ..fmax_search import Trial
from ..plan import FlowError
from ..runner import LOG, SECONDS, Products
from ..templates import render
from . import plans
from .release import release_in

DRIVER = "run.tcl"
ARGUMENTS = "arguments.txt"
FAILED = "failed.txt"


def driver(jobs: Sequence[str], trials: int) -> bytes:
    """The script that runs each job's synthesis and then its search. A job is a subfolder."""
    names = {"ARGUMENTS": ARGUMENTS, "FAILED": FAILED, "plans": plans, "runner": runner}
    return render(__package__, DRIVER, jobs=jobs, trials=trials, search=fmax_search, **names)


@dataclass(frozen=True)
class Returned:
    """The folder of a run that has ended, with success or failure."""

    folder: Path

    @property
    def outcome(self) -> Products | FlowError:
        products = Products(self.folder)
        if (self.folder / SECONDS).exists():
            return products
        return FlowError(f"vivado failed: {self._text(FAILED).strip()}", products.log)

    @property
    def release(self) -> str | None:
        return release_in(self._text(LOG))

    @property
    def trial(self) -> Trial:
        match = re.fullmatch(r"([0-9]+\.[0-9]{3}) (\S+)\s*", self._text(ARGUMENTS))
        if not match or match[2] not in plans.STRATEGIES:
            raise FlowError(f"{self.folder / ARGUMENTS} is damaged")
        return Trial(round(1000 * float(match[1])), list(plans.STRATEGIES).index(match[2]))

    def ran_on(self, sources: Mapping[str, bytes]) -> bool:
        """Line ends may change on the way to another system and back."""
        return all(
            (self.folder / name).read_bytes().splitlines() == content.splitlines()
            for name, content in sources.items()
        )

    def _text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8", errors="replace")


def returned(job: Path) -> Iterator[Returned]:
    """A job's synthesis and then its trials, as far as they got."""
    for name in itertools.chain(["synthesis"], (f"trial-{n}" for n in itertools.count(1))):
        if not any((job / name / mark).exists() for mark in (SECONDS, FAILED)):
            return
        seconds = job / name / SECONDS
        if seconds.exists() and not seconds.read_bytes().strip().isdigit():
            raise FlowError(f"{seconds} is damaged; remove it, and run {DRIVER} again")
        yield Returned(job / name)
