"""What the user asks for, and the designs that are allowed to answer."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from amaranth_src import ChoiceError, Variant
from amaranth_src.variant import allowed_values
from db import Row
from db.fields import FIGURES, efficiency_field

from ...design import AnyDesign, Design
from ...measure.catalogue import flow_for
from ...own_cores.stored import stored_designs
from ...results.conditions import Condition
from ...results.rates import TIMED, link_gbps, rounded
from ...results.rows import Results
from ...space import Space
from ...space.axes import AXES, BUILD_AXES
from ...space.variants import FEED_AXES
from ...traffic import Traffic

#: Another seed moves a clock by about this much.
SEED_NOISE = 0.03
LINE_RATE = "line_gbps"
#: For a faster link than this, one stream over several cores competes unasked.
ONE_CORE_GBPS = 10


class Goal(NamedTuple):
    field: str
    #: 1 to maximize, -1 to minimize.
    sign: int

    @classmethod
    def of(
        cls,
        space: Space,
        *,
        maximize: str | None,
        minimize: str | None,
        limits: Sequence[Condition] = (),
        traffic: Traffic | None = None,
    ) -> Self:
        """By default, the most throughput for the area that the space's first flow counts.

        For a line rate it is the least area, and for a range of frames alone the best line rate.
        """
        if maximize is not None and minimize is not None:
            raise ChoiceError("give --maximize or --minimize, not both; --where sets a limit")
        option, given = ("maximize", maximize) if minimize is None else ("minimize", minimize)
        if given is None:
            place = next(iter(space.places()[0]), Design(Variant())[1:])
            area = flow_for(*place).area
            if any(limit.field == LINE_RATE for limit in limits):
                return cls(area, -1)
            given = LINE_RATE if traffic and not traffic.sample else efficiency_field(area)
        field = str(given).strip().lower().replace("-", "_")
        if field not in FIGURES:
            raise ChoiceError(f"--{option} takes {', '.join(FIGURES)}, not {given!r}")
        return cls(field, 1 if minimize is None else -1)

    def score(self, row: Row) -> float:
        """Higher is better."""
        return float(f"{self.sign * row[self.field]:.12g}")  # so that rounding errors break no tie

    def rank(self, row: Row) -> tuple[float, float, float]:
        """Higher is better. A tie goes to less area, and then to more throughput."""
        return self.score(row), -(row.area or 0), row.gbps or 0

    def __str__(self) -> str:
        return f"{'highest' if self.sign > 0 else 'lowest'} {self.field}"


@dataclass(frozen=True)
class Question:
    space: Space
    limits: Sequence[Condition]
    goal: Goal
    message_bytes: int | None
    #: The user's clock. A limit on `fmax_mhz` goes with it.
    clock_mhz: float | None = None
    #: The frames of one link, if the question is about that.
    traffic: Traffic | None = None

    @property
    def tie(self) -> float:
        """The share of the goal's figure within which two designs are as good as each other."""
        follows_clock = self.goal.field in TIMED and not self.clock_mhz
        return SEED_NOISE if follows_clock or self.goal.field == "fmax_mhz" else 0

    def candidates(self, results: Results) -> list[AnyDesign]:
        """The user's own cores compete only where `--algo` names them."""
        space = copy(self.space)
        space.values = dict(space.values)
        if not (names := space.own_names):
            return self._generated(space, results)
        own = stored_designs(results.measured.values(), names, space.places()[0])
        if not own or 1 not in space.values.get("cores", [1]):
            raise ChoiceError(f"{names[0]} has no row with that --target, --flow and --cores")
        space.values["algo"] = [name for name in space.values["algo"] if name not in names]
        return own + (self._generated(space, results) if space.values["algo"] else [])

    def _generated(self, space: Space, results: Results) -> list[AnyDesign]:
        """Every core that has the asked interface, at each number of cores."""
        counts = space.values.pop("cores", AXES["cores"].values)
        every_build = copy(space)
        # The space itself takes every architecture that suits the other axes.
        free = {name for name in BUILD_AXES if name not in space.values} - {"arch"}
        every_build.values = {name: list(AXES[name].values) for name in sorted(free)} | space.values
        every_build.open_axes = space.open_axes | free
        if is_one_stream := space.values.get("streams") == ["one"]:
            del every_build.values["streams"]  # an ordinary core has one stream too
        cores, skipped = every_build.designs()
        if is_one_stream or ("streams" not in space.values and self._outruns_a_core()):
            cores += self._behind_a_dispatcher(every_build)
        if not space.values.keys() & FEED_AXES:
            cores = [core for core in cores if not core.variant.length] or cores
        if "padding" not in space.values:
            # An architecture that cannot pad has an easier source than the others.
            cores = [
                c for c in cores if not (c.variant.arch and c.variant.padding == "host")
            ] or cores

        # A measured core of another width competes too.
        interfaces = {_interface(core.point.all_axes) for core in cores}
        cores += [
            Design(Variant.parse(point.core), point.target, point.flow)
            for point in results.measured.values()
            if _interface(point.all_axes) in interfaces and space.admits(point.all_axes)
        ]
        if self.traffic:
            cores = list(self._sized_for(self.traffic, cores))
        designs = [
            core._replace(variant=core.variant.replace(cores=count))
            for core in dict.fromkeys(cores)
            for count in counts
        ]
        if is_one_stream or (self.traffic and "cores" not in self.space.values):
            designs = [design for design in designs if design.variant.stream_count == 1]
        on_axes = [limit for limit in self.limits if limit.field in AXES]
        designs = [d for d in designs if all(limit(d.point.all_axes) for limit in on_axes)]
        if not designs:
            raise ChoiceError(f"no design is left: {'; '.join(skipped) or '--where excludes all'}")
        self._require_wide_enough(designs)
        return [d for d in designs if not self._rates_above(self._port_gbps(d.variant))]

    def _outruns_a_core(self) -> bool:
        return bool(self._rates_above(min(ONE_CORE_GBPS, self._port_gbps(Variant()))))

    def _behind_a_dispatcher(self, builds: Space) -> list[Design]:
        """The builds with one stream. A line rate and a clock choose the least width for them."""
        space = copy(builds)
        space.values = Space(width="all", streams="one").values | builds.values
        designs = space.designs()[0]
        if not (designs and self.clock_mhz and self._rates_above(0)):
            return designs
        variants = sorted((design.variant for design in designs), key=lambda v: v.width)
        enough = (v for v in variants if not self._rates_above(self._port_gbps(v)))
        width = next(enough, variants[-1]).width
        return [design for design in designs if design.variant.width == width]

    def _port_gbps(self, variant: Variant) -> float:
        """The fastest link that the input port can carry at the user's clock."""
        if not (self.traffic and self.clock_mhz):
            return math.inf
        return rounded(link_gbps(self.traffic.bus_limit(variant), self.clock_mhz))

    def _rates_above(self, gbps: float) -> list[Condition]:
        return [x for x in self.limits if x.field == LINE_RATE and not x.may_hold(0, gbps)]

    def _require_wide_enough(self, designs: list[AnyDesign]) -> None:
        """No tool need run to know that no input port can carry the line rate."""
        widest = max((design.variant for design in designs), key=lambda v: v.beat_bytes)
        if missed := self._rates_above(most := self._port_gbps(widest)):
            raise ChoiceError(
                f"no design reaches {missed[0].text}: at {self.clock_mhz:g} MHz,"
                f" {8 * widest.beat_bytes} bits carry at most {most:.4g} Gb/s of these frames;"
                " raise --clock or --width"
            )

    def _sized_for(self, traffic: Traffic, cores: list[AnyDesign]) -> Iterator[AnyDesign]:
        """The cores that take the frames, with the least buffers that are built for them all."""
        sizes, longest = sorted(AXES["frame"].values), traffic.hashed(traffic.longest)
        least = next((size for size in sizes if int(size) >= longest), sizes[-1])
        found = False
        for core in cores:
            variant = core.variant
            if variant.frame and "frame" not in self.space.values:
                if least not in allowed_values(AXES["frame"], variant.axes):
                    continue
                variant = variant.replace(frame=least)
            if traffic.suits(variant):
                found = True
                yield core._replace(variant=variant)
        if cores and not found:
            raise ChoiceError(
                f"none of those designs takes {traffic.name} from a link;"
                " that needs --feed packets, --padding hardware and a --frame that is large enough"
            )


def with_limits(space: Space, limits: Sequence[Condition]) -> Space:
    """A condition on an axis gives that axis, as its option would."""
    narrowed = copy(space)
    narrowed.values = values = dict(space.values)
    narrowed.open_axes = space.open_axes - {limit.field for limit in limits}
    for limit in limits:
        if (name := limit.field) in AXES:
            # A condition may name what no list has: a user's own core, or a part in full.
            every = [*AXES[name].values, *(limit.value if isinstance(limit.value, list) else ())]
            values[name] = [v for v in dict.fromkeys(values.get(name, every)) if limit({name: v})]
            if not values[name]:
                raise ChoiceError(f"--where {limit.text!r} leaves no value of --{name}")
    return narrowed


def _interface(axes: Mapping[str, Any]) -> tuple[Any, ...]:
    """The axes that change a core's security, the work of its source, or its device."""
    return tuple(axes.get(name) for name, axis in AXES.items() if not axis.is_implementation)
