"""A part of the design space, as the user types it."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple

from typing_extensions import TypeVar

import amaranth_src
from amaranth_src import Axis, ChoiceError, Variant
from amaranth_src.axes import Choice, describe
from amaranth_src.variant import combinations
from flows.devices import DEVICES, TARGETS_IN_BRIEF, target_named

from ..design import Subject
from ..measure import FLOWS, Flow, flow_for
from ..measure.libraries import add_library

#: The axes of a variant, and then where and how it is measured.
AXES = amaranth_src.AXES | {
    "target": Axis("target", "Device or cell library", tuple(DEVICES)),
    "flow": Axis("flow", "Tools", tuple(FLOWS)),
}
MAX_POINTS = 100_000
RANGE = re.compile(r"([0-9]{1,20})(?:(?:\.\.\.?|[-\u2013\u2026])([0-9]{1,20}))?")
#: What a user may call a core of their own, which is then its `algo`.
OWN_NAME = re.compile(r"(?!all$)\w(?:[\w.+-]{0,62}\w)?")
S = TypeVar("S", bound=Subject, default=Variant, covariant=True)


class Design(NamedTuple, Generic[S]):
    """A point of the space, or a user's own core on a device."""

    variant: S
    target: str = next(iter(DEVICES))
    flow: str = "open"

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.variant.name, self.target, self.flow

    @property
    def flow_class(self) -> type[Flow]:
        if found := flow_for(self.flow, DEVICES[self.target]):
            return found
        raise ChoiceError(f"--flow {self.flow} does not take {self.target}")

    @property
    def single_core(self) -> "Design[S]":
        return self._replace(variant=self.variant.single_core)


#: Of a variant or of any other `Subject`.
AnyDesign = Design[Any]


class Space:
    """`Space(c="1,2", d=[3, 4], cores="1..16")`. Raises `ChoiceError` for a value no axis has.

    Each `liberty` file is one more target.
    """

    def __init__(
        self,
        *,
        liberty: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
        **axes: Choice | Iterable[Choice] | None,
    ) -> None:
        if unknown := axes.keys() - AXES.keys():
            raise ChoiceError(f"no axis is called {min(unknown)}; there are {', '.join(AXES)}")
        self.values = {
            name: parse_values(AXES[name], given)
            for name, given in axes.items()
            if given is not None
        }
        files = [liberty] if isinstance(liberty, str | os.PathLike) else liberty
        if libraries := [add_library(file) for file in files]:
            self.values["target"] = [*dict.fromkeys([*self.values.get("target", ()), *libraries])]

    def designs(self) -> tuple[list[Design], Counter[str]]:
        """What a sweep measures, and how many combinations it skips for each reason."""
        self.check_own_names(())
        check_size(
            math.prod(len(self.values.get(name) or axis.swept) or 1 for name, axis in AXES.items())
        )
        places, unsupported = self.places()
        designs: list[Design] = []
        skipped: Counter[str] = Counter()
        for variant in combinations(self.values):
            skipped.update(unsupported)
            if isinstance(variant, ChoiceError):
                skipped[str(variant)] += len(places)
            else:
                designs += [Design(variant, *place) for place in places]
        return designs, +skipped

    def places(self) -> tuple[list[tuple[str, str]], list[str]]:
        """Each target with each flow, and why the other pairs make no sense.

        With no target given, a flow takes the first that it supports.
        """
        places, unsupported = [], []
        for flow in map(str, self.values.get("flow", AXES["flow"].values[:1])):
            own = [name for name, device in DEVICES.items() if flow_for(flow, device)]
            for target in map(str, self.values.get("target", own[:1])):
                if flow_for(flow, DEVICES[target]):
                    places.append((target, flow))
                else:
                    unsupported.append(f"--flow {flow} takes {describe(own)}, not {target}")
        return places, unsupported

    @property
    def own_names(self) -> list[str]:
        """The values of `algo` that no generator has, and so can only be users' own cores."""
        return [str(x) for x in self.values.get("algo", ()) if x not in AXES["algo"].values]

    def check_own_names(self, known: Sequence[str]) -> None:
        for name in self.own_names:
            if name not in known:
                names = describe([*AXES["algo"].values, *known])
                raise ChoiceError(f"--algo takes {names}, not {name!r}")

    def admits(self, row: Mapping[str, Any]) -> bool:
        """Whether a row has one of the given values on each axis that was given."""
        return all(row.get(name) in values for name, values in self.values.items())


def check_size(size: int) -> None:
    if size > MAX_POINTS:
        raise ChoiceError(
            f"that is {size:,} combinations, and the limit is {MAX_POINTS:,}; narrow an axis"
        )


def parse_values(axis: Axis, given: Choice | Iterable[Choice]) -> list[Choice]:
    """Read a list, a range or `all`: `1,2`, `1..16`, `1-16`, `1..4, 8`."""
    text = str(given) if isinstance(given, int | str) else ",".join(map(str, given))
    tight = re.sub(r"\s*(\.\.\.?|[-\u2013\u2026])\s*", r"\1", text.lower())
    values: list[Choice] = []
    for item in re.findall(r"[^\s,;]+", tight) or [text]:
        values += _expand(axis, item)
    return list(dict.fromkeys(values))


def _expand(axis: Axis, item: str) -> Iterable[Choice]:
    if item == "all":
        return axis.values
    if item in axis.values:
        return [item]
    if axis.name == "target" and (target := target_named(item)):
        return [target]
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
    return TARGETS_IN_BRIEF if axis.name == "target" else describe(axis.values)
