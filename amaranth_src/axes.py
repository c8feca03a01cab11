"""The axes of the design space. Options, names, columns and filters all follow from `AXES`."""

from collections.abc import Sequence
from dataclasses import dataclass

from .catalogue import ALGORITHMS
from .siphash.algorithm import ARCHITECTURES

Choice = int | str


class ChoiceError(ValueError):
    """A value, a combination of values or a name that describes no design."""


@dataclass(frozen=True)
class Axis:
    """One parameter of a design.

    `token` spells a value in a variant's name, where it appears if it is not the default or if
    the axis is `always_named`. A sweep that does not give the axis takes `swept`, or else each
    design's own default.

    Designs that differ on an axis that `separates_fronts` do different work, and never share a
    Pareto front. An axis that `is_implementation` only changes how a core is built, so `pick` may
    vary it.
    """

    name: str
    help: str
    values: Sequence[Choice]
    token: str = "{}"
    always_named: bool = False
    swept: Sequence[Choice] = ()
    separates_fronts: bool = False
    is_implementation: bool = False

    @property
    def numeric(self) -> bool:
        return isinstance(self.values[0], int)


def describe(values: Sequence[Choice]) -> str:
    """List values as a user would type them."""
    if isinstance(values, range):
        return f"{values[0]}..{values[-1]}"
    return ", ".join(str(value) for value in values)


ROUNDS = range(1, 9)

# In the order of a variant's name. What an axis allows may depend on the axes before it.
AXES = {
    axis.name: axis
    for axis in (
        Axis(
            "algo",
            "Hash function or cipher",
            tuple(ALGORITHMS),
            always_named=True,
            separates_fronts=True,
        ),
        Axis("c", "Compression rounds", ROUNDS, always_named=True, separates_fronts=True),
        Axis("d", "Finalization rounds", ROUNDS, always_named=True, separates_fronts=True),
        Axis(
            "arch",
            "Architecture",
            tuple(ARCHITECTURES),
            always_named=True,
            swept=("iterative", "unrolled", "interleaved"),
            is_implementation=True,
        ),
        Axis("width", "Input bits", (64, 32), "w{}", always_named=True, is_implementation=True),
        Axis(
            "cores",
            "Cores, each with its own stream",
            range(1, 17),
            "x{}",
            always_named=True,
            is_implementation=True,
        ),
        Axis(
            "length",
            "Message bytes of a fixed-length core",
            range(1, 65),
            "len{}",
            separates_fronts=True,
        ),
        Axis("digest", "Digest bits", (64, 128, 32), "digest{}", separates_fronts=True),
        Axis("final", "Finalization hardware", ("shared", "pipelined"), is_implementation=True),
        Axis(
            "feed",
            "Whole messages in turn, interleaved by id, or one of a fixed length in each beat",
            ("packets", "lanes", "fixed"),
            separates_fronts=True,
        ),
        Axis(
            "depth",
            "Clock cycles that one round takes",
            (1, 2, 4, 8, 16, 32),
            "depth{}",
            is_implementation=True,
        ),
        Axis(
            "adder",
            "Inferred adders, or carry cells with the XOR folded in",
            ("plain", "tuned"),
            is_implementation=True,
        ),
        Axis("perm", "Datapath of the Perm components", ("check", "benes"), is_implementation=True),
        Axis("padding", "Who pads the message", ("hardware", "host")),
        Axis("keying", "Key from a register, or on TUSER", ("register", "message"), "{}key"),
        Axis("bus", "With or without AXI4-Lite registers", ("axi", "bare")),
    )
}
