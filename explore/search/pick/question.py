"""What the user asks for, and the designs that are allowed to answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from amaranth_src import ChoiceError, Variant
from amaranth_src.axes import Choice

from ...own_cores.stored import stored_designs
from ...results.conditions import Condition
from ...results.rows import Results
from ...space import AXES, Design, Space

GOALS = (
    *("mbps_per_lut", "gbps", "gbps_single", "gbps_mixed", "mpps", "latency_ns"),
    *("luts", "ffs", "brams", "fmax_mhz", "cycles_per_byte", "mbps_per_kge", "ge"),
)
#: These change how a core is built. Any other axis changes its security, the work of its source
#: or its device, and so keeps its default unless the user gives it.
FREE_AXES = ("arch", "width", "cores", "final", "depth", "adder", "perm")


class Goal(NamedTuple):
    field: str
    #: 1 to maximize, -1 to minimize.
    sign: int

    @classmethod
    def of(cls, *, maximize: str | None, minimize: str | None, cells: bool = False) -> Self:
        """`cells` says that the targets are cell libraries, which have no LUTs."""
        if maximize is not None and minimize is not None:
            raise ChoiceError("give --maximize or --minimize, not both; --where sets a limit")
        option, given = ("maximize", maximize) if minimize is None else ("minimize", minimize)
        default = "mbps_per_kge" if cells else GOALS[0]
        field = default if given is None else given.strip().lower().replace("-", "_")
        if field not in GOALS:
            raise ChoiceError(f"--{option} takes {', '.join(GOALS)}, not {given!r}")
        return cls(field, 1 if minimize is None else -1)

    def __str__(self) -> str:
        return f"{'highest' if self.sign > 0 else 'lowest'} {self.field}"


@dataclass(frozen=True)
class Question:
    space: Space
    limits: Sequence[Condition]
    goal: Goal
    message_bytes: int | None

    def candidates(self, results: Results) -> list[Design]:
        """The user's own cores compete only where `--algo` names them."""
        values = self._axis_values()
        space = Space(liberty=(), **values)
        if not (names := space.own_names):
            return self._generated(values, results)
        own = stored_designs(results.measured.values(), names, space.places()[0])
        if not own or 1 not in values.get("cores", [1]):
            raise ChoiceError(f"{names[0]} has no row with that --target, --flow and --cores")
        values["algo"] = [name for name in values["algo"] if name not in names]
        return own + (self._generated(values, results) if values["algo"] else [])

    def _generated(self, values: dict[str, Sequence[Choice]], results: Results) -> list[Design]:
        """What a sweep of the axes would measure and its measured kin, at each number of cores."""
        counts = values.pop("cores", AXES["cores"].values)
        space = Space(liberty=(), **values)
        cores, skipped = space.designs()
        if not values.keys() & {"feed", "length"}:
            cores = [core for core in cores if core.variant.feed == "packets"] or cores

        kinds = {_kind(_axes(core)) for core in cores}
        stored = []
        for point in results.measured.values():
            axes = point.axes | {"target": point.target, "flow": point.flow}
            if _kind(axes) in kinds and space.admits(axes):
                stored.append(Design(Variant.parse(point.variant), point.target, point.flow))
        cores += [design for design in stored if design.variant.cores == 1]
        designs = [
            core._replace(variant=core.variant.replace(cores=count))
            for core in dict.fromkeys(cores)
            for count in counts
        ]
        designs += [design for design in stored if design.variant.cores in counts]
        on_axes = [limit for limit in self.limits if limit.field in AXES]
        designs = [d for d in dict.fromkeys(designs) if all(limit(_axes(d)) for limit in on_axes)]
        if not designs:
            raise ChoiceError(f"no design is left: {'; '.join(skipped) or '--where excludes all'}")
        return designs

    def _axis_values(self) -> dict[str, Sequence[Choice]]:
        """A condition on an axis gives that axis, as its option would."""
        values: dict[str, Sequence[Choice]] = dict(self.space.values)
        for limit in self.limits:
            if (name := limit.field) in AXES:
                every = [*AXES[name].values, *[limit.value] * (name == "algo")]  # the user's own
                values[name] = [v for v in values.get(name, every) if limit({name: v})]
                if not values[name]:
                    raise ChoiceError(f"--where {limit.text!r} leaves no value of --{name}")
        return values


def _axes(design: Design) -> dict[str, Any]:
    return {**design.variant.axes, "target": design.target, "flow": design.flow}


def _kind(axes: Mapping[str, Any]) -> tuple[Any, ...]:
    return tuple(axes.get(name) for name in AXES if name not in FREE_AXES)
