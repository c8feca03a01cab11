"""The axes of SipHash and HalfSipHash, and the values that each architecture allows."""

from dataclasses import dataclass
from functools import partial

from ..axes import Axis, Choice
from ..parts.axes import ADDER, DEPTH

ROUNDS = range(1, 9)
#: The default has room for VLAN tags. Each of the others changes the size of the buffer.
FRAME_BYTES = (1536, 128, 384, 768, 3072, 9216)
FRAME_HELP = "Largest frame, in bytes, that is buffered at full rate, or with --tag at all"


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """An engine, as `module:class` in this package, and its axes' values with the default first."""

    engine: str
    final: tuple[str, ...] = ("shared", "pipelined")
    feed: tuple[str, ...] = ("packets", "registers")
    depth: tuple[int, ...] = ()
    adder: tuple[str, ...] = ("tuned", "plain")
    padding: tuple[str, ...] = ("hardware", "host")
    length: tuple[int, ...] = ()
    #: As in `Traits`.
    registers_digest: bool = True


ARCHITECTURES = {
    "iterative": Architecture(engine="looped:Looped", depth=(1, 2)),
    "unrolled": Architecture(engine="looped:Looped", final=("pipelined", "shared")),
    "interleaved": Architecture(
        engine="interleaved:Interleaved", feed=("packets", "lanes"), depth=(2, 4, 8)
    ),
    "serial": Architecture(
        engine="serial:Serial", final=("shared",), depth=(16, 8, 32), adder=("plain",)
    ),
    "pipeline": Architecture(
        engine="pipeline:Pipeline",
        final=("pipelined",),
        feed=("fixed", "variable"),
        depth=(2, 1, 4, 8),
        padding=(),
        length=(8, *range(1, 8), *range(9, 65)),
    ),
    "welte": Architecture(
        engine="welte:Welte",
        final=("pipelined",),
        feed=("packets",),
        adder=("plain",),
        padding=("host",),
        registers_digest=False,
    ),
}

#: The cores on the Pareto front of the ordinary interface, and then Welte and Zambreno's design.
DEFAULT_CORES: tuple[dict[str, Choice], ...] = (
    {"arch": "serial", "depth": 32},
    {"arch": "serial"},
    {"arch": "serial", "depth": 8},
    {"arch": "iterative", "depth": 2},
    {"arch": "iterative"},
    {"arch": "unrolled", "final": "shared"},
    {"arch": "interleaved"},
    {"arch": "interleaved", "depth": 4},
    {"arch": "unrolled", "adder": "plain", "padding": "host"},
)

_leading = partial(Axis, always_named=True, before="width")

AXES = (
    _leading("c", "Compression rounds", ROUNDS, separates_fronts=True),
    _leading("d", "Finalization rounds", ROUNDS, separates_fronts=True),
    _leading(
        "arch",
        "Architecture",
        tuple(ARCHITECTURES),
        is_implementation=True,
    ),
    Axis("digest", "Digest bits", (64, 128, 32), "digest{}", separates_fronts=True, before="feed"),
    Axis(
        "final",
        "Finalization hardware",
        ("shared", "pipelined"),
        is_implementation=True,
        before="feed",
    ),
    DEPTH,
    ADDER,
    Axis("frame", FRAME_HELP, FRAME_BYTES, "frame{}", before="bad"),
)
