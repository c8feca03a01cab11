"""The details of a run that say where the area and the time go."""

import contextlib
from collections.abc import Callable
from typing import Any


def optional_detail(name: str, read: Callable[..., object], *arguments: object) -> dict[str, Any]:
    """The detail under its name, or nothing if it cannot be read: the figures hold without it."""
    with contextlib.suppress(Exception):
        return {name: read(*arguments)}
    return {}
