"""Every axis that a command takes, and its values as users type them."""

import re
from collections.abc import Iterable

import amaranth_src
from amaranth_src import Axis, ChoiceError
from amaranth_src.axes import Choice, describe
from flows.devices import DEVICES, TARGETS_IN_BRIEF, target_named

from ..measure.catalogue import FLOW_NAMES, STRATEGIES, flow_named

#: The axes of a variant, and then where and how it is measured.
AXES = amaranth_src.AXES | {
    "target": Axis("target", "Device or cell library", tuple(DEVICES), separates_fronts=True),
    "flow": Axis("flow", "Tools", FLOW_NAMES, separates_fronts=True),
}
PLACE_AXES = ("target", "flow")
#: The axes that choose among the cores of one interface.
BUILD_AXES = [
    n for n, axis in AXES.items() if axis.is_implementation and n not in ("width", "cores")
]
RANGE = re.compile(r"([0-9]{1,20})(?:(?:\.\.\.?|[-\u2013\u2026])([0-9]{1,20}))?")
#: What a user may call a core of their own, which is then its `algo`.
OWN_NAME = re.compile(r"(?!all$)\w(?:[\w.+-]{0,62}\w)?")


def parse_values(axis: Axis, given: object) -> list[Choice]:
    """Read a list, a range or `all`: `1,2`, `1..16`, `1-16`, `1..4, 8`."""
    return list(dict.fromkeys(value for item in list_items(given) for value in _expand(axis, item)))


def list_items(given: object) -> list[str]:
    """The items of a list, in lower case. It is text, one value, or values in any iterable."""
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    text = ",".join(map(str, given)) if several else str(given)  # type: ignore[call-overload]
    tight = re.sub(r"\s*(\.\.\.?|[-\u2013\u2026])\s*", r"\1", text.lower())
    return re.findall(r"[^\s,;]+", tight) or [text]


def _expand(axis: Axis, item: str) -> Iterable[Choice]:
    if item == "all":
        return axis.values
    if item in axis.values:
        return [item]
    if axis.name == "target" and (target := target_named(item)):
        return [target]
    if axis.name == "flow" and (flow := flow_named(item)):
        return [flow]
    if axis.name == "algo" and OWN_NAME.fullmatch(item):
        return [item]
    if axis.numeric and (match := RANGE.fullmatch(item)):
        first, last = int(match[1]), int(match[2] or match[1])
        if first in axis.values and last in axis.values:
            if first > last:
                raise ChoiceError(f"--{axis.name} {item} runs backwards; write {last}..{first}")
            return sorted(value for value in axis.values if first <= int(value) <= last)
    raise ChoiceError(f"--{axis.name} takes {choices(axis)}, not {item!r}")


def choices(axis: Axis) -> str:
    """What an axis takes, for help and for messages."""
    if axis.name == "flow":
        return f"{describe(axis.values)}, or open with any of +{', +'.join(STRATEGIES)}"
    return TARGETS_IN_BRIEF if axis.name == "target" else describe(axis.values)
