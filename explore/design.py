"""What is measured: a generated variant, or a user's own core."""

from collections.abc import Mapping
from typing import Any, Protocol, Self


class SizeHints(Protocol):
    """The part of `amaranth_src.algorithm.Traits` that the flows go by."""

    @property
    def state_bits(self) -> int: ...

    @property
    def rough_cells(self) -> int: ...

    @property
    def buffer_bytes(self) -> int: ...

    @property
    def congested(self) -> bool: ...


class Subject(Protocol):
    """Frozen and hashable, and printed as its name. All but a `Variant` are a `Source` too."""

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
