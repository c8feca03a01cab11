"""What the generators say of their blocks that RTLIL leaves out: classes, summaries and ports."""

import inspect
import re
from collections.abc import Mapping
from typing import NamedTuple

from amaranth.hdl import Fragment, Signal, Value
from amaranth.lib import wiring

from .text import identifier


class Port(NamedTuple):
    name: str
    #: "input" or "output", if a signature says.
    direction: str | None = None


class Source(NamedTuple):
    #: The object that a block was elaborated from, unless that is a bare `Module`.
    origin: object = None
    #: By their signals' names.
    ports: Mapping[str, Port] = {}
    children: Mapping[str, "Source"] = {}

    @property
    def kind(self) -> str:
        """Its class's name in lower case: `FFSynchronizer` is `ff_synchronizer`."""
        name = type(self.origin).__name__ if self.origin else ""
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()

    @property
    def summary(self) -> str:
        docstring = self.origin and type(self.origin).__doc__
        return " ".join(inspect.cleandoc(str(docstring or "")).partition("\n\n")[0].split())

    def child(self, name: str) -> "Source":
        return self.children.get(identifier(name), Source())


def source_of(fragment: Fragment) -> Source:
    children = {
        identifier(name): source_of(child) for child, name, *_ in fragment.subfragments if name
    }
    # Amaranth's own are modules, and wrappers such as `DomainRenamer`.
    origins = [o for o in fragment.origins or () if "amaranth.hdl" not in type(o).__module__]
    return (
        Source(origins[0], _ports(origins[0]), children) if origins else Source(None, {}, children)
    )


def _ports(origin: object) -> dict[str, Port]:
    """Those of a signature. A block without one has its ports as public attributes."""
    if isinstance(origin, wiring.Component):
        return {
            signal.name: Port(signal.name, "input" if member.flow == wiring.In else "output")
            for _, member, value in origin.signature.flatten(origin)
            if isinstance(signal := Value.cast(value), Signal)
        }
    public = {name: value for name, value in vars(origin).items() if not name.startswith("_")}
    return {value.name: Port(name) for name, value in public.items() if isinstance(value, Signal)}
