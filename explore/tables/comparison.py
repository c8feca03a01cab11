"""A published table with our designs beside its rows, and ratios where those are fair."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from db.published import Cells, PublishedTable
from db.published.welte import ZCU106, ZEDBOARD
from reports.table import Table

from .columns import columns
from .counterparts import Counterpart, Reader

#: The target that is each paper's device, or is nearest to it.
TARGETS = {ZEDBOARD: "xc7z020", ZCU106: "xczu7ev"}
#: Cycle counts depend only on the architecture, so they compare between any devices.
CYCLES = ("cycles_per_byte", "cycles_per_block")


def same_algorithm(row: Cells) -> tuple[str, ...]:
    """The core that goes by the name of a published row's algorithm."""
    return (row["algorithm"],)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    published: PublishedTable
    figures: tuple[str, ...]
    #: Names our variants for a published row.
    variants: Callable[[Cells], tuple[str, ...]] = same_algorithm
    #: The figures that get a column of ratios.
    ratios: tuple[str, ...] = ()
    #: Our targets. The paper's device is added to them if `on_their_device` is true.
    targets: tuple[str, ...] = (Counterpart._field_defaults["target"],)
    on_their_device: bool = True
    #: Why a figure has no fair ratio on a device, even with the same tools.
    unfair: Mapping[tuple[str, str], str] = field(default_factory=dict)
    #: Why our rows lack the figures that only the paper has.
    lacking: str = ""
    notes: tuple[str, ...] = ()

    def __call__(self, reader: Reader) -> Table:
        rows = self._rows(reader)
        keys = ("label", "device", "flow", "basis", *self.figures)
        return Table(
            name=self.published.name,
            title=self.published.title,
            columns=columns([*keys, *(f"{name}_ratio" for name in self.ratios)]),
            rows=rows,
            notes=list(self._notes()),
            method=reader.method(rows),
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

    def _rows(self, reader: Reader) -> list[Cells]:
        counterparts = self._counterparts()
        name, rows = self.published.name, []
        for theirs in self.published.rows:
            rows.append(theirs | {"basis": "published"})
            below = [counterpart for counterpart, row in counterparts.items() if row is theirs]
            below.sort(key=lambda counterpart: counterpart.target not in TARGETS.values())
            rows += [self._compared(reader.cells(design, name), theirs) for design in below]
        return rows

    def _counterparts(self) -> dict[Counterpart, Cells]:
        """Each of our designs, with the last published row that names it. It stands below that."""
        return {
            counterpart: theirs
            for theirs in self.published.rows
            for variant in self.variants(theirs)
            for counterpart in self._places(variant, theirs)
        }

    def _places(self, variant: str, theirs: Cells) -> Iterator[Counterpart]:
        target = TARGETS.get(theirs["device"])
        if target and self.on_their_device:
            yield from (Counterpart(variant, target, theirs["flow"]), Counterpart(variant, target))
        yield from (Counterpart(variant, target) for target in self.targets)

    def _compared(self, row: Cells, theirs: Cells) -> Cells:
        if not row.get("basis"):
            return row
        remarks = [*row["remarks"], self.lacking, *self._differences(row, theirs)]
        for name in self.ratios:
            if reason := self._why_unfair(name, row, theirs):
                remarks.append(reason)
            elif row.get(name) and theirs.get(name):
                row[f"{name}_ratio"] = row[name] / float(theirs[name])
        return row | {"remarks": list(dict.fromkeys(filter(None, remarks)))}

    def _differences(self, row: Cells, theirs: Cells) -> Iterator[str]:
        """How our design differs from the paper's."""
        return iter(())

    def _why_unfair(self, name: str, row: Cells, theirs: Cells) -> str | None:
        if name in CYCLES:
            return None
        if (row["target"], row["flow"]) != (TARGETS.get(theirs["device"]), theirs.get("flow")):
            return "No ratio of area or clock: the device or the tools are not the paper's."
        return self.unfair.get((theirs["device"], name))
