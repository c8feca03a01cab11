"""A job as data: files, commands and tool versions, keyed by their content."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from .tools import TOOLS


class FlowError(Exception):
    """A tool failed, or its output cannot be trusted. `log` is what it printed."""

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason)
        self.log = log


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Commands that run in a folder with only the `files`, and leave the `products` there.

    A command begins with a name from `TOOLS`, and names files by relative paths only.
    """

    kind: str
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    commands: tuple[tuple[str, ...], ...]
    products: tuple[str, ...]
    #: Tools that the commands start by themselves.
    indirect_tools: tuple[str, ...] = ()
    #: The bytes of memory that a cluster reserves for the job. This is not part of the key.
    memory: int = 2 * 2**30

    @cached_property
    def versions(self) -> dict[str, str]:
        names = {command[0] for command in self.commands} | set(self.indirect_tools)
        return {name: TOOLS[name].version for name in sorted(names)}

    @cached_property
    def key(self) -> str:
        files = {name: hashlib.sha256(content).hexdigest() for name, content in self.files.items()}
        return content_key(self.kind, files, self.commands, self.products, self.versions)


def content_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
