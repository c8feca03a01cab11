"""Every algorithm that can be generated, and the axes that they have between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

from . import candidates
from .algorithm import Algorithm
from .axes import COMMON_AXES, Axis, Choice
from .parts.axes import ADDER, DEPTH
from .siphash.axes import AXES as SIPHASH_AXES
from .siphash.axes import DEFAULT_CORES
from .whirlpool.axes import PERM


@dataclass(frozen=True)
class Entry:
    """An algorithm, as `module:name` in this package, and its axes beyond the common ones."""

    path: str
    axes: Sequence[Axis] = ()
    #: The choices for each core that a sweep covers when the user chooses none.
    default_cores: Sequence[Mapping[str, Choice]] = ({},)

    @cached_property
    def algorithm(self) -> Algorithm:
        """The algorithm itself, whose code is imported on first use."""
        algorithm: Algorithm = resolve_name(f"{__package__}.{self.path}")
        return algorithm


ALGORITHMS = {
    "siphash": Entry("siphash.algorithm:SIPHASH", SIPHASH_AXES, DEFAULT_CORES),
    "halfsiphash": Entry("siphash.algorithm:HALFSIPHASH", SIPHASH_AXES, DEFAULT_CORES),
    "sha256": Entry("sha256.algorithm:SHA256", [ADDER]),
    "sha3-256": Entry("sha3.algorithm:SHA3_256"),
    "aes128": Entry("aes128.algorithm:AES128", [DEPTH]),
    "whirlpool": Entry("whirlpool.algorithm:WHIRLPOOL", [PERM]),
    **{name: Entry(path) for name, path in candidates.ENTRIES.items()},
}

ALGO = Axis(
    "algo", "Hash function or cipher", tuple(ALGORITHMS), always_named=True, separates_fronts=True
)
OWN_AXES = [axis for entry in ALGORITHMS.values() for axis in entry.axes]
#: In the order of a variant's name. What an axis allows may depend on the axes before it.
AXES = {ALGO.name: ALGO} | {
    axis.name: axis
    for common in COMMON_AXES
    for axis in (*(own for own in OWN_AXES if own.before == common.name), common)
}
