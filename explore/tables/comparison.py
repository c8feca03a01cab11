"""A published table with our designs beside its rows, and ratios where those are fair."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from db.published import PublishedTable
from db.published.record import Row
from db.published.welte import ZCU106, ZEDBOARD
from reports.table import Table

from ..space.axes import AXES
from .columns import columns
from .ours import Counterpart, Ours

#: The target that is each paper's device, or is nearest to it.
TARGETS = {ZEDBOARD: "xc7z020", ZCU106: "xczu7ev"}
#: These belong to the architecture, so they compare between any devices.
CYCLES = ("cycles_per_byte", "cycles_per_block")


def own_algorithm(row: Row) -> tuple[str, ...]:
    """The core that goes by the name of a published row's algorithm."""
    return (row["algorithm"],)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    published: PublishedTable
    figures: tuple[str, ...]
    #: Names our variants for a published row.
    variants: Callable[[Row], tuple[str, ...]] = own_algorithm
    #: The figures that get a column of ratios.
    ratios: tuple[str, ...] = ()
    #: Whether ours are wanted on the paper's device as well as on the default one.
    on_their_device: bool = True
    #: Why a figure has no fair ratio on a device, even with the same tools.
    unfair: Mapping[tuple[str, str], str] = field(default_factory=dict)
    #: Why our rows lack the figures that only the paper has.
    lacking: str = ""
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.published.name

    @property
    def title(self) -> str:
        return self.published.title

    def counterparts(self) -> list[Counterpart]:
        return list(self._opposites())

    def table(self, ours: Ours) -> Table:
        rows = self._rows(ours)
        keys = ("label", "device", "flow", "basis", *self.figures)
        return Table(
            name=self.name,
            title=self.title,
            columns=columns([*keys, *(f"{name}_ratio" for name in self.ratios)]),
            rows=rows,
            notes=list(self._notes()),
            method=ours.method(rows),
            paper=self.published.paper,
            place=self.published.place,
        )

    def _notes(self) -> Iterator[str]:
        yield from (*self.published.notes, *self.notes)
        if self.published.checks:
            flagged = sum(bool(row["flags"]) for row in self.published.rows)
            yield f"The paper's derived figures were recomputed. Rows that disagree: {flagged}."
        if self.ratios:
            yield "A ratio is ours over the published figure."

    def _rows(self, ours: Ours) -> list[Row]:
        opposites = self._opposites()
        rows = []
        for theirs in self.published.rows:
            rows.append(theirs | {"basis": "published"})
            below = [counterpart for counterpart, row in opposites.items() if row is theirs]
            below.sort(key=lambda counterpart: counterpart.target not in TARGETS.values())
            rows += [self._compared(ours.row(design, self.name), theirs) for design in below]
        return rows

    def _opposites(self) -> dict[Counterpart, Row]:
        """Each design of ours stands below, and is set against, the last row that names it."""
        return {
            counterpart: theirs
            for theirs in self.published.rows
            for variant in self.variants(theirs)
            for counterpart in self._places(variant, theirs)
        }

    def _places(self, variant: str, theirs: Row) -> Iterator[Counterpart]:
        default = Counterpart(variant)
        target = TARGETS.get(theirs["device"])
        if target and self.on_their_device and not default.obstacle:
            if theirs["flow"] == "vivado":
                yield Counterpart(variant, target, "vivado")
            if theirs["flow"] != "vivado" or target in AXES["target"].values:
                yield Counterpart(variant, target)
        yield default

    def _compared(self, row: Row, theirs: Row) -> Row:
        if not row.get("basis"):
            return row
        remarks = [*row["remarks"], self.lacking, *self._differences(row, theirs)]
        for name in self.ratios:
            if reason := self._why_unfair(name, row, theirs):
                remarks.append(reason)
            elif row.get(name) and theirs.get(name):
                row[f"{name}_ratio"] = row[name] / float(theirs[name])
        return row | {"remarks": list(dict.fromkeys(filter(None, remarks)))}

    def _differences(self, row: Row, theirs: Row) -> Iterator[str]:
        """How our design differs from the paper's."""
        return iter(())

    def _why_unfair(self, name: str, row: Row, theirs: Row) -> str | None:
        if name in CYCLES:
            return None
        if (row["target"], row["flow"]) != (TARGETS.get(theirs["device"]), theirs.get("flow")):
            return "No ratio of area or clock: the device or the tools are not the paper's."
        return self.unfair.get((theirs["device"], name))
