"""A row of results, and the one declaration of each of its fields.

Filters, goals, estimates, `show`, the tables, the dashboard, the `results` table in SQL and the
manual's table of fields all follow from these declarations.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum, auto
from operator import attrgetter
from typing import Any, Literal, get_args


class Scaling(IntEnum):
    """How a figure changes from one core to several, which run at a somewhat slower clock."""

    SAME = auto()
    #: In proportion to the number of cores.
    RESOURCE = auto()
    #: In proportion to the clock.
    CLOCK = auto()
    #: In proportion to the clock period.
    DELAY = auto()
    #: In proportion to both the clock and the number of cores.
    TOTAL_RATE = auto()
    #: A total rate divided by the area.
    EFFICIENCY = auto()


@dataclass(frozen=True)
class Field:
    label: str
    unit: str = ""
    meaning: str = ""
    #: For `format()`.
    format: str = ""
    #: Only a figure with a better direction can be a goal, or an axis of a plot.
    better: Literal["lower", "higher"] | None = None
    #: With none, an estimate does not have the figure.
    scaling: Scaling | None = None
    #: The fields that hold an estimate's interval, or the range over seeds.
    interval: tuple[str, str] | None = None
    #: If given, only the flows that count their area in this field have the figure.
    area: str | None = None
    #: The title of the dashboard's card for the design that is best in this figure.
    goal: str | None = None
    #: Its column's heading, if every table that `list` prints has it.
    heading: str | None = None
    #: Whether it describes messages of one length, which is `message_bytes`.
    per_message: bool = False
    #: The values of a text field that has only a few.
    choices: tuple[str, ...] = ()
    #: These two come from the attribute of `Row`.
    name: str = ""
    kind: type = str


def _declare(*words: str, default: object = None, **options: Any) -> Any:
    return field(default=default, metadata={Field: Field(*words, **options)})  # type: ignore[arg-type]


def _resource(*words: str, **options: Any) -> Any:
    return _declare(*words, format=",.0f", better="lower", scaling=Scaling.RESOURCE, **options)


def _rate(*words: str, scaling: Scaling = Scaling.TOTAL_RATE, **options: Any) -> Any:
    return _declare(*words, better="higher", scaling=scaling, **{"format": ".2f"} | options)


def _power(label: str, meaning: str) -> Any:
    return _declare(label, "W", meaning, format=".3f", better="lower", area="luts")


@dataclass(slots=True, kw_only=True)
class Row:
    """All that is known of one design on one target in one flow. An unknown figure is `None`."""

    variant: str
    #: The value on every axis, `target` and `flow` included.
    axes: Mapping[str, Any]
    #: Whether it is of a user's own core, and not of a generated one.
    is_own: bool = False
    #: The field in which its flow counts area, and the flow's caveat on its figures.
    area_field: str = "luts"
    caveat: str | None = None

    parameters: str | None = _declare("Parameters", "", "The `-P` values of your own RTL")
    status: str = _declare(
        "Outcome",
        "",
        "A row with some failed seeds is `ok`, and its `reason` names them",
        choices=("ok", "no-fit", "failed"),
        default="ok",
    )
    basis: str | None = _declare(
        "Basis",
        "",
        "Whether this very design was routed, was only synthesized, or is scaled from one core",
        choices=("routed", "synthesized", "estimated"),
    )
    verified: bool = _declare(
        "Verified",
        "",
        "Whether the core passed verification. Your own RTL is never verified",
        scaling=Scaling.SAME,
        default=False,
    )
    stale: bool = _declare(
        "Stale",
        "",
        "Whether its design, its tools or the way of counting changed after it was measured",
        scaling=Scaling.SAME,
        default=False,
    )
    luts: int | None = _resource(
        "Area",
        "LUTs",
        "The design without its harness. Carry cells and LUT RAM count; block RAM does not",
        interval=("luts_low", "luts_high"),
        area="luts",
        goal="Smallest",
        heading="LUTs",
    )
    luts_low: int | None = _declare("Least area", "LUTs", "The low end of an estimate's interval")
    luts_high: int | None = _declare("Most area", "LUTs", "The high end of an estimate's interval")
    ffs: int | None = _resource(
        "Registers", "FFs", "Flip-flops of the design without its harness", heading="FFs"
    )
    brams: int | None = _resource(
        "Memory",
        "BRAMs",
        "Block RAMs, which no figure per LUT counts",
        area="luts",
        heading="BRAMs",
    )
    dsps: int | None = _resource(
        "Multipliers", "DSPs", "Hard multipliers, which no figure per LUT counts", area="luts"
    )
    ge: int | None = _resource(
        "Area",
        "GE",
        "Standard cells, in units of the library's NAND2. Memories are flip-flops",
        area="ge",
        goal="Smallest",
        heading="GE",
    )
    fmax_mhz: float | None = _rate(
        "Clock",
        "MHz",
        "After routing, or in standard cells before layout, with every port registered."
        " The median, where there are several seeds",
        format=".1f",
        scaling=Scaling.CLOCK,
        interval=("fmax_low", "fmax_high"),
        heading="MHz",
    )
    fmax_low: float | None = _declare(
        "Least clock", "MHz", "The slowest seed, or the low end of an estimate's interval"
    )
    fmax_high: float | None = _declare(
        "Most clock", "MHz", "The fastest seed, or the high end of an estimate's interval"
    )
    clock_mhz: float | None = _declare(
        "Your clock", "MHz", "`--clock`. With it, the rates are at this clock and not at `fmax_mhz`"
    )
    seeds: int | None = _declare("Seeds", "", "How many placement seeds were routed")
    trials: int | None = _declare(
        "Trials", "", "The runs of a search for Fmax, in Vivado or standard cells"
    )
    cycles_per_byte: float | None = _declare(
        "Core cost",
        "cycles/byte",
        "Of one busy core, at the best message length for its feed",
        format=".4f",
        better="lower",
        scaling=Scaling.SAME,
    )
    gbps: float | None = _rate(
        "Throughput",
        "Gb/s",
        "All cores busy, at the best message length or at `--message-bytes`."
        " No memory system limits it",
        interval=("gbps_low", "gbps_high"),
        goal="Most throughput",
        heading="Gb/s",
    )
    gbps_low: float | None = _declare("Least throughput", "Gb/s", "`gbps` at `fmax_low`")
    gbps_high: float | None = _declare("Most throughput", "Gb/s", "`gbps` at `fmax_high`")
    gbps_single: float | None = _rate(
        "One message",
        "Gb/s",
        "One long message alone",
        scaling=Scaling.CLOCK,
        goal="Fastest on one long message",
        heading="single",
    )
    gbps_mixed: float | None = _rate(
        "Mixed sizes",
        "Gb/s",
        "All cores busy on the simple IMIX: packets of 40, 576 and 1,500 bytes as 7:4:1, shuffled",
    )
    line_gbps: float | None = _rate(
        "Line rate",
        "Gb/s",
        "The fastest Ethernet link that one stream holds with no stall, on the worst mix of 64 to"
        " 1,518 bytes. In `pick`, on the traffic that you give",
        scaling=Scaling.CLOCK,
    )
    mbps_per_lut: float | None = _rate(
        "Efficiency",
        "Mb/s/LUT",
        "Throughput divided by LUTs",
        scaling=Scaling.EFFICIENCY,
        area="luts",
        goal="Most throughput per LUT",
        heading="Mb/s/LUT",
    )
    mbps_per_kge: float | None = _rate(
        "Efficiency",
        "Mb/s/kGE",
        "Throughput divided by thousands of gate equivalents",
        format=".1f",
        scaling=Scaling.EFFICIENCY,
        area="ge",
        goal="Most throughput per gate",
        heading="Mb/s/kGE",
    )
    message_bytes: int | None = _declare(
        "Message length",
        "bytes",
        "`--message-bytes`; else 64, or a fixed-length core's own length",
        scaling=Scaling.SAME,
    )
    cycles_per_message: float | None = _declare(
        "Message cost",
        "cycles",
        "From one digest of a busy core to the next, at `message_bytes`",
        format=",.1f",
        better="lower",
        scaling=Scaling.SAME,
        per_message=True,
    )
    mpps: float | None = _rate(
        "Message rate",
        "Mpps",
        "Million messages a second with all cores busy, at `message_bytes`",
        goal="Most short messages",
        per_message=True,
    )
    latency_ns: float | None = _declare(
        "Latency",
        "ns",
        "From the first beat to the digest, at `message_bytes`",
        format=",.0f",
        better="lower",
        scaling=Scaling.DELAY,
        goal="Lowest latency",
        per_message=True,
    )
    traffic_basis: str | None = _declare(
        "Cycle count",
        "",
        "Whether that very length was simulated",
        choices=("simulated", "interpolated"),
        scaling=Scaling.SAME,
    )
    power_w: float | None = _power(
        "Power", "Vivado's estimate for the whole part, harness included, at default activity"
    )
    dynamic_power_w: float | None = _power("Dynamic power", "The dynamic share of `power_w`")
    reason: str | None = _declare("Reason", "", "Why it failed or does not fit, or a remark")

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.variant, self.axes["target"], self.axes["flow"]

    @property
    def area(self) -> float | None:
        """In its flow's unit, so only the areas of one target and flow compare."""
        area: float | None = getattr(self, self.area_field)
        return area

    @property
    def is_timed(self) -> bool:
        """Whether it has a clock that was measured on this very design."""
        return self.fmax_mhz is not None and self.basis != "estimated"

    def __getitem__(self, name: str) -> Any:
        """A field or an axis, by the name that users give it."""
        return self.axes[name] if name in self.axes else getattr(self, name)

    def as_dict(self) -> dict[str, Any]:
        """The row as users' programs get it."""
        return {
            "variant": self.variant,
            **self.axes,
            **dict(zip(FIELDS, _values(self), strict=True)),
        }


FIELDS: dict[str, Field] = {
    each.name: replace(
        each.metadata[Field], name=each.name, kind=(*get_args(each.type), each.type)[0]
    )
    for each in fields(Row)
    if Field in each.metadata
}
#: The fields by which designs can be ranked.
FIGURES = {name: declared for name, declared in FIELDS.items() if declared.better}
_values = attrgetter(*FIELDS)


def fields_that_scale(*scalings: Scaling) -> list[str]:
    return [name for name, declared in FIELDS.items() if declared.scaling in scalings]


def efficiency_field(area_field: str) -> str:
    """The field that holds throughput for each unit of that area."""
    (name,) = (n for n in fields_that_scale(Scaling.EFFICIENCY) if FIELDS[n].area == area_field)
    return name
