"""Our side of a table: a design's stored figures in the papers' units, or why there are none."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from amaranth_src import ChoiceError, Variant
from db import FIELDS, Row, Store
from db.fields import Scaling
from db.published import Cells
from flows.devices import DEVICES

from ..design import Design
from ..measure.catalogue import flow_for, supports
from ..results.estimates.estimator import UNCALIBRATED
from ..results.rows import Results

#: The figures that are scaled, and not counted, in a row whose basis is `estimated`.
SCALED = (*(n for n in FIELDS if FIELDS[n].scaling is not Scaling.SAME), "mbps", "mbytes_per_s")
STALE = "Stale: the design, the tools or the way of counting changed after this was measured."
#: How area and clock are measured, by a flow's unit of area.
METHODS = {
    "luts": "Our area is of the design alone, with carry cells and LUT RAM counted as LUTs. Our"
    " clock is after routing, with every port registered.",
    "ge": "Our area is of the design alone, in the library's NAND2 gates. Our clock is from timing"
    " analysis before layout, with no wires, an ideal clock and every port registered.",
}


class Counterpart(NamedTuple):
    """A design by name. The toolkit need not have it: its row fills in once it does."""

    variant: str
    target: str = Design._field_defaults["target"]
    flow: str = "open"

    def design(self) -> Design:
        """Raises `ChoiceError` with the reason if there is no such design."""
        try:
            variant = Variant.parse(self.variant)
        except ChoiceError:
            raise ChoiceError("This toolkit has no core for this algorithm.") from None
        if not supports(self.target, self.flow):
            raise ChoiceError(f"This toolkit has no {self.flow} flow for {self.target}.")
        return Design(variant, self.target, self.flow)

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be measured on this machine, if it cannot."""
        try:
            self.design()
        except ChoiceError as error:
            return str(error)
        flow = flow_for(self.target, self.flow)
        # Where synthesis settles the area, a row without a clock is still worth having.
        reason = not flow.synthesis_settles_area and flow.why_no_clock(DEVICES[self.target])
        return f"Not measured: {reason}." if reason else None


class Reader:
    """Reads a workspace's results for tables. `command` words the commands in their notes."""

    def __init__(self, store: Store, command: Callable[..., str]) -> None:
        self.store, self.results, self.command = store, Results(store), command

    def advice(self, table: str, stale: bool = False) -> str:
        problem = STALE if stale else "Not measured yet."
        return f"{problem} To measure it: {self.command('table', table, '--measure')}"

    def cells(self, counterpart: Counterpart, table: str) -> Cells:
        """`to_measure` is the design, if this machine can measure it."""
        cells: Cells = {"label": counterpart.variant, "device": counterpart.target}
        cells |= {"flow": counterpart.flow, "counterpart": True}
        try:
            design = counterpart.design()
        except ChoiceError as error:
            return cells | {"remarks": [str(error)]}
        obstacle, row = counterpart.obstacle, self.results.row(design.point)
        cells |= {"label": design.variant.name, "to_measure": None if obstacle else design}
        if row is None:
            return cells | {"remarks": [obstacle or self.advice(table)]}
        remarks = [STALE if obstacle else self.advice(table, stale=True)] if row.stale else []
        cells |= {"stale": row.stale, "remarks": remarks}
        cells["estimated"] = SCALED if row.basis == "estimated" else ()
        if row.status != "ok":
            outcome = "Failed" if row.status == "failed" else "Does not fit"
            remarks.append(f"{outcome}: {row.reason}")
            return cells
        if row.fmax_mhz is None:
            why = "Its search for a clock has not ended" if row.trials else "Not routed"
            remarks.append(f"{why}, so there is no clock and no rate.")
        if row.reason == UNCALIBRATED:
            remarks.append("One core times the cores, with no calibration on this device.")
        return row.as_dict() | _in_published_units(row, design) | cells | {"point": design.point}

    def method(self, lines: list[Cells]) -> str:
        """The tools, devices and seeds behind those of a table's rows that have figures."""
        shown = [cells["point"] for cells in lines if "point" in cells]
        rows, sources = self.results.rows(shown), defaultdict(list)
        for point in filter(None, map(self.results.source_of, shown)):
            sources[point.target, point.flow].append(point)
        sentences = []
        for (target, _), points in sources.items():
            runs = (run for point in points for run in self.results.runs(point))
            tools = ", ".join(sorted({tool for run in runs for tool in run.tools.values()}))
            part = DEVICES[target].part
            clocks = _clocks(self.results.rows(points))
            sentences.append(f"{target}{f' is {part}' * (part != target)}, with {tools}; {clocks}.")
        sentences += dict.fromkeys(METHODS[row.area_field] for row in rows)
        if rows:
            sentences.append("Our cycles are counted in simulation.")
        if any(row.basis == "estimated" for row in rows):
            sentences.append("A figure marked ~ is scaled from the single core.")
        return " ".join(sentences)


def _clocks(rows: list[Row]) -> str:
    if any(row.trials for row in rows):
        return "the fastest clock that met timing in a search, and the area at that clock"
    seeds = [row.seeds for row in rows if row.seeds]
    least, most = min(seeds, default=0), max(seeds, default=0)
    if most <= 1:
        return "one placement seed" if most else "not routed"
    return f"the median of {'' if least == most else f'{least} to '}{most} placement seeds"


def _in_published_units(row: Row, design: Design) -> Cells:
    variant, device = design.variant, DEVICES[design.target]
    block = variant.traits.block_bytes
    cells: Cells = {"block_bits": 8 * block, "bus_bits": 8 * variant.beat_bytes}
    if row.luts and row.ffs:
        cells["luts_percent"] = 100 * row.luts / device.luts
        cells["ffs_percent"] = 100 * row.ffs / device.ffs
    if row.cycles_per_byte:
        cells["cycles_per_block"] = row.cycles_per_byte * block
    if row.gbps:
        cells |= {"mbps": 1000 * row.gbps, "mbytes_per_s": 125 * row.gbps}
    return cells
