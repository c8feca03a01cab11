"""What is measured: a generated variant or a user's own core, on a target and in a flow."""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, Protocol, Self

from typing_extensions import TypeVar

from amaranth_src import Variant
from db import Identity, Point
from flows.devices import DEVICES


def split_flow(flow: str) -> tuple[str, list[str]]:
    """The tools and the strategies of a flow such as `open+nowidelut+static`."""
    tools, *strategies = flow.split("+")
    return tools, strategies


class SizeHints(Protocol):
    """The part of `amaranth_src.algorithm.Traits` that the flows need."""

    @property
    def state_bits(self) -> int: ...

    @property
    def rough_cells(self) -> int: ...

    @property
    def buffer_bytes(self) -> int: ...

    @property
    def congested(self) -> bool: ...


class Subject(Protocol):
    """A `Variant` or an `OwnCore`. It is frozen and hashable, and prints as its name."""

    @property
    def name(self) -> str: ...

    @property
    def axes(self) -> Mapping[str, Any]: ...

    @property
    def cores(self) -> int: ...

    @property
    def single_core(self) -> Self: ...

    @property
    def traits(self) -> SizeHints: ...


S = TypeVar("S", bound=Subject, default=Variant, covariant=True)


class Design(NamedTuple, Generic[S]):
    """A core on a target, and the flow that measures it there."""

    variant: S
    target: str = next(iter(DEVICES))
    flow: str = "open"

    @property
    def identity(self) -> Identity:
        return self.variant.name, self.target, self.flow

    @property
    def single_core(self) -> "Design[S]":
        return self._replace(variant=self.variant.single_core)

    @property
    def point(self) -> Point:
        """Its entry in the database before anything is measured."""
        return Point(*self.identity, dict(self.variant.axes), self.variant.single_core.name)


#: Of a variant or of any other `Subject`.
AnyDesign = Design[Any]
