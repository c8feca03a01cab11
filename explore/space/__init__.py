"""A part of the design space, and the designs that it holds."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from amaranth_src import ChoiceError, Variant
from amaranth_src.axes import Choice, describe
from flows.devices import DEVICES

from ..design import Design, split_flow
from ..measure.catalogue import flow_for, supports
from ..measure.libraries import add_library
from .axes import AXES, PLACE_AXES, list_items, parse_values
from .variants import requested_variants, variant_requests

MAX_POINTS = 100_000
AnyPath = str | os.PathLike[str]


class Space:
    """`Space(c="1,2", d=[3, 4], cores="1..16")`. Raises `ChoiceError` for a value no axis has.

    Each `liberty` file is one more target.
    """

    def __init__(
        self, *, liberty: AnyPath | Iterable[AnyPath] = (), **axes: Choice | Iterable[Choice] | None
    ) -> None:
        if unknown := axes.keys() - AXES.keys():
            raise ChoiceError(f"no axis is called {min(unknown)}; there are {', '.join(AXES)}")
        items = {name: list_items(given) for name, given in axes.items() if given is not None}
        self.values = {name: parse_values(AXES[name], items[name]) for name in items}
        #: The axes that were given as `all`, which also takes in the designs that lack them.
        self.open_axes = {name for name in items if "all" in items[name]}
        files = (
            liberty if isinstance(liberty, Iterable) and not isinstance(liberty, str) else [liberty]
        )
        if libraries := [add_library(file) for file in files]:
            self.values["target"] = [*dict.fromkeys([*self.values.get("target", ()), *libraries])]

    def designs(self, named: Sequence[Variant] = ()) -> tuple[list[Design], Counter[str]]:
        """What a sweep measures, and how many combinations it skips for each reason.

        With `named` variants it measures those, changed by any axes that were given.
        """
        self.check_own_names(())
        axes = {name: values for name, values in self.values.items() if name not in PLACE_AXES}
        requests = variant_requests(axes, named)
        places, unsupported = self.places()
        check_size(
            max(1, len(places)) * sum(math.prod(map(len, each.values())) for each in requests)
        )
        designs: list[Design] = []
        skipped: Counter[str] = Counter()
        narrowed = [name for name in axes if name not in self.open_axes]
        for variant in requested_variants(
            requests, narrowed, is_arch_named=bool(named) or "arch" in axes
        ):
            skipped.update(unsupported)
            if isinstance(variant, ChoiceError):
                skipped[str(variant)] += len(places)
            else:
                designs += [Design(variant, *place) for place in places]
        return list(dict.fromkeys(designs)), +skipped

    def places(self) -> tuple[list[tuple[str, str]], list[str]]:
        """Each target with each flow, and why the other pairs make no sense.

        With no target given, a flow takes the first that it supports.
        """
        places, unsupported = [], []
        for flow in map(str, self.values.get("flow", AXES["flow"].values[:1])):
            tools, _ = split_flow(flow)
            taken = [target for target in DEVICES if supports(target, tools)]
            for target in map(str, self.values.get("target", taken[:1])):
                if not supports(target, tools):
                    unsupported.append(f"--flow {tools} takes {describe(taken)}, not {target}")
                    continue
                try:
                    flow_for(target, flow)
                    places.append((target, flow))
                except ChoiceError as error:
                    unsupported.append(str(error))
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

    def admits(self, axes: Mapping[str, Any], ignoring: str | None = None) -> bool:
        """Whether a design has one of the given values on each axis that was given."""
        return all(
            name == ignoring or name in self.open_axes or axes.get(name) in values
            for name, values in self.values.items()
        )


def check_size(size: int) -> None:
    if size > MAX_POINTS:
        raise ChoiceError(
            f"that is {size:,} combinations, and the limit is {MAX_POINTS:,}; narrow an axis"
        )
