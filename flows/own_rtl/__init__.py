"""The conversion of a user's module into the `design.il` and `harness.il` that flows take.

`sources` copies the files, a `reading.Reader` for their language elaborates them, and `wrapping`
ties and renames the ports.
"""

from collections.abc import Iterable

from ..plan import FlowError

LATCH = "a latch cannot be timed; assign it in every branch"


class Misnamed(FlowError):
    """An option does not match the module: the mistake is in the command, not the RTL."""


class Unreadable(FlowError):
    """The sources do not parse, whatever the parameters."""


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def missing_module(name: str) -> str:
    return f"the module {name} is in none of the files, nor a cell of the target"
