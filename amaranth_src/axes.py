"""What an axis of the design space is, and the axes that any algorithm may have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Choice = int | str


class ChoiceError(ValueError):
    """A value, a combination of values or a name that describes no design."""


@dataclass(frozen=True)
class Axis:
    """One parameter of a design. Options, names, columns and filters all follow from it."""

    name: str
    help: str
    values: Sequence[Choice]
    #: How a value is spelt in a variant's name.
    token: str = "{}"
    #: Whether a name spells the default value too.
    always_named: bool = False
    #: Whether designs that differ here do different work, and so never share a Pareto front.
    separates_fronts: bool = False
    #: Whether it only changes how a core is built, so that `pick` may vary it.
    is_implementation: bool = False
    #: For an algorithm's own axis, the common axis that it precedes in a name.
    before: str = "padding"

    @property
    def numeric(self) -> bool:
        return isinstance(self.values[0], int)


def describe(values: Sequence[Choice]) -> str:
    """The values as a user would type them."""
    if isinstance(values, range):
        return f"{values[0]}..{values[-1]}"
    return ", ".join(str(value) for value in values)


def stream_count(axes: Mapping[str, Any]) -> int:
    """The independent streams of the design with these axes, each with its ports and registers."""
    return 1 if axes.get("streams") == "one" else int(axes["cores"])


FEED_HELP = (
    "Whole messages in turn, interleaved by id, or one in each beat: of --length or up to it;"
    " or written to registers"
)
FEEDS = ("packets", "lanes", "fixed", "variable", "registers")
TAG_MODES = ("append", "check")
BAD_FRAME_FATES = ("drop", "mark")
TAG_HELP = "Give digests, or pass frames on: with a tag appended, or with theirs checked"
CORES_HELP = "Cores, each with its own stream unless --streams is one"
STREAMS_HELP = "A stream for each core, or one that is dealt out to them all"
#: Input widths beyond a core's word, which only one stream over several cores can use.
WIDE_WIDTHS = (128, 256, 512)

#: The axes of the streams and the bus, in the order of a variant's name.
COMMON_AXES = (
    Axis(
        "width",
        "Input bits; 128 and more imply --streams one",
        (64, 32, *WIDE_WIDTHS),
        "w{}",
        always_named=True,
        is_implementation=True,
    ),
    Axis("cores", CORES_HELP, range(1, 17), "x{}", always_named=True, is_implementation=True),
    Axis("streams", STREAMS_HELP, ("separate", "one"), "{}stream", separates_fronts=True),
    Axis(
        "length",
        "Bytes of the longest message, for a core that takes one in each beat",
        range(1, 65),
        "len{}",
        separates_fronts=True,
    ),
    Axis("feed", FEED_HELP, FEEDS, separates_fronts=True),
    Axis("padding", "Who pads the message", ("hardware", "host")),
    Axis("keying", "Key from a register, or on TUSER", ("register", "message"), "{}key"),
    Axis("bus", "Registers on AXI4-Lite, none, or on Wishbone", ("axi", "bare", "wishbone")),
    Axis("clocks", "One clock, or a second for the bus", (1, 2), "clocks{}"),
    Axis("tag", TAG_HELP, ("none", *TAG_MODES), "tag{}", separates_fronts=True),
    Axis("bad", "What --tag check does with a frame whose tag is wrong", BAD_FRAME_FATES, "{}bad"),
)
#: The axes that every algorithm has, since they wrap any engine.
BUS_AXES = ("bus", "clocks")

_BY_PROCESSOR = ("feed", "registers")
_ONE_STREAM = ("streams", "one")
_DEALT: list[tuple[str, Choice]] = [_ONE_STREAM, *(("width", bits) for bits in WIDE_WIDTHS)]
_WITHOUT_TAGS: dict[tuple[str, Choice], str] = {
    **{("feed", feed): "tags need a stream of whole frames, --feed packets" for feed in FEEDS[1:]},
    **{("width", bits): "a tag must fill whole beats, so give --width 64" for bits in WIDE_WIDTHS},
    ("padding", "host"): "the source's padding would stay in the frame",
}
#: Choices that exclude each other, in the order of their axes, and the reason.
CONFLICTS: tuple[tuple[tuple[str, Choice], tuple[str, Choice], str], ...] = (
    (("arch", "interleaved"), _BY_PROCESSOR, "one message at a time would leave its lanes idle"),
    (("arch", "pipeline"), _BY_PROCESSOR, "it takes a whole message in each cycle"),
    *(
        (("arch", "welte"), choice, "the source pads for it, and a dispatcher needs TKEEP")
        for choice in _DEALT
    ),
    (("width", 64), _BY_PROCESSOR, "the registers have 32 bits, so give --width 32"),
    *(
        (("width", bits), ("streams", "separate"), "one core takes only a word in each cycle")
        for bits in WIDE_WIDTHS
    ),
    (_ONE_STREAM, ("feed", "lanes"), "the dispatcher deals out whole messages"),
    (_ONE_STREAM, _BY_PROCESSOR, "a processor's bus is slower than one core"),
    (_ONE_STREAM, ("padding", "host"), "a wide beat needs TKEEP to say where a message ends"),
    (_ONE_STREAM, ("keying", "message"), "the cores share one key"),
    (_BY_PROCESSOR, ("padding", "host"), "the last write says where the core is to pad"),
    (_BY_PROCESSOR, ("keying", "message"), "there is no stream to carry a key"),
    (_BY_PROCESSOR, ("bus", "bare"), "the message is written over a bus"),
    (("bus", "bare"), ("clocks", 2), "the second clock is the bus's"),
    *((choice, ("tag", mode), why) for choice, why in _WITHOUT_TAGS.items() for mode in TAG_MODES),
    (("bus", "bare"), ("tag", "check"), "only registers tell whether a key has been loaded"),
    *(
        (("tag", "append"), ("bad", fate), "only --tag check finds wrong tags")
        for fate in BAD_FRAME_FATES
    ),
)
#: A choice, and the value that it gives an earlier axis that was left out.
IMPLIED: dict[tuple[str, Choice], tuple[str, Choice]] = {
    _BY_PROCESSOR: ("width", 32),
    **{("bad", fate): ("tag", "check") for fate in BAD_FRAME_FATES},
}
