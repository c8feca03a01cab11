"""What the page is given. It knows no hash function and no device beyond this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..formats import Row
from ..table import Table


@dataclass(frozen=True)
class Filter:
    """A field that rows can be chosen by, with its values in their declared order."""

    name: str
    help: str
    values: Sequence[int | str]


@dataclass(frozen=True)
class Place:
    """A device and a flow. Figures from two places never share a plot."""

    target: str
    flow: str
    part: str | None
    capacity: Mapping[str, int]
    #: The versions that measured the single cores.
    tools: Sequence[str]
    #: The field that holds its areas: `luts`, or `ge` in a standard-cell library.
    area: str = "luts"


@dataclass(frozen=True)
class CellDesign:
    """A row that is timed in a standard-cell library."""

    variant: str
    target: str
    label: str
    #: Gate equivalents and MHz of those of its mappings that no smaller one matches.
    mappings: Sequence[tuple[int, float]]


@dataclass(frozen=True)
class Step:
    """Something that the workspace lacks, and the commands that supply it."""

    text: str
    commands: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Content:
    #: Each has `fields`; `core`, the name of its single core; `curve`, an index into `curves`;
    #: and `export`, the command that writes its RTL. The last two may be `None`.
    rows: Sequence[Row]
    fields: Sequence[str]
    axes: Sequence[Filter]
    #: Fields that are no axes and can be filtered all the same.
    outcomes: Sequence[Filter]
    places: Sequence[Place]
    #: Rows compete only if they agree in these.
    front_fields: Sequence[str]
    #: The page opens on the front that is most like these axes.
    standard: Row
    #: For one core, the simulated pairs of message bytes and cycles for each message.
    curves: Sequence[Sequence[tuple[int, float]]]
    cell_designs: Sequence[CellDesign]
    #: Labels of the variants that are plotted whatever the filters.
    references: Mapping[str, str]
    #: Other people's figures. Each has label, algorithm, citation, table, device, area,
    #: area_unit, fmax_mhz, gbps, gbps_derived and flags.
    published: Sequence[Row]
    tables: Sequence[Table]
    steps: Sequence[Step]
    #: Gives the text of an `explore` command from its words.
    command: Callable[..., str]
