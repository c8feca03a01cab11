"""The elaboration of a user's design into one flat module, `CORE`."""

import re
from collections.abc import Callable, Generator, Mapping
from typing import Any, NamedTuple, TypeVar

from ..families import Family
from ..plan import FlowError, Plan
from ..rtlil import script
from ..runner import Products

CORE = "explore__core"
FILES_READ = "read.txt"
FLATTEN = (
    "setattr -mod -unset keep_hierarchy",
    "setattr -unset keep_hierarchy",
    "proc",
    "flatten -noscopeinfo",
    f"rename -top {CORE}",
    "setattr -mod -unset top",
    "chformal -remove",
    "delete t:$print",
    "opt_clean",
    "memory_collect",
    "write_rtlil -readable core.il",
    "write_json core.json",
)

T = TypeVar("T")
#: A generator that passes its jobs on to the caller's scheduler, and returns a `T`.
Steps = Generator[Any, Any, T]
RunPlan = Callable[[Plan], Steps[Products | FlowError]]


class Reading(NamedTuple):
    #: `CORE` as `core.il` and `core.json`.
    products: Products
    warnings: list[str]


class Reader:
    """The way to `CORE` from one language. `plan` is its first job, which holds all its input."""

    plan: Plan

    def read(self, run: RunPlan, family: Family | None) -> Steps[Reading]:
        """Raises `FlowError` in the user's terms. `family` is `None` for standard cells."""
        outcome = yield from run(self.plan)
        if isinstance(outcome, FlowError):
            raise outcome
        return Reading(outcome, warnings_in(outcome.log))

    def unaliased(self, text: str) -> str:
        """A tool's output with the user's own file names."""
        return text

    def port(self, name: str) -> str:
        """What `CORE` calls the port that the user calls `name`."""
        return name


class RtlilReader(Reader):
    def __init__(self, rtlil: bytes) -> None:
        self.plan = yosys_plan({"user.il": rtlil}, "read_rtlil user.il", f"hierarchy -top {CORE}")


def yosys_plan(files: Mapping[str, bytes], *read: str) -> Plan:
    """Runs the Yosys commands `read`, and writes their top module as `CORE`."""
    return Plan(
        kind="generation",
        files={**files, "read.ys": script(*read, *FLATTEN)},
        commands=(("pinned-yosys", "-Q", "-T", "-E", FILES_READ, "read.ys"),),
        products=("core.il", "core.json", FILES_READ),
    )


def warnings_in(log: str) -> list[str]:
    """A tool's warnings, without those about the files that we add to the user's."""
    lines = re.findall(r"^(?!explore-).*(?:Warning: |:warning: ).*", log, re.MULTILINE)
    return list(dict.fromkeys(lines))
