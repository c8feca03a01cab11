"""Our side of a table: a design's stored figures in the papers' units, or why there are none."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from amaranth_src import ChoiceError, Variant
from db import Store
from db.published.record import Row
from flows.devices import DEVICES, OWN_LIBRARY, STANDARD_CELLS
from flows.tools import TOOLS

from ..design import Design
from ..measure.catalogue import why_no_clock
from ..results.estimates.estimator import UNCALIBRATED
from ..results.rows import Results
from ..space.axes import AXES

#: The figures that are scaled, and not counted, in a row whose basis is `estimated`.
SCALED = ("luts", "ffs", "fmax_mhz", "gbps", "gbps_single", "mbps", "mbytes_per_s")
STALE = "Stale: the design, the tools or the way of counting changed after this was measured."
IN_CELLS = (
    "Our area is of the design alone, in the library's NAND2 gates. Our clock is from timing"
    " analysis before layout, with no wires, an ideal clock and every port registered, and is the"
    " best of a search. Our cycles are counted in simulation."
)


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
        if self.target not in DEVICES and not OWN_LIBRARY.fullmatch(self.target):
            raise ChoiceError(f"This toolkit has no target {self.target}.")
        if self.flow not in AXES["flow"].values:
            raise ChoiceError(f"This toolkit has no {self.flow} flow.")
        return Design(variant, self.target, self.flow)

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be measured on this machine, if it cannot."""
        try:
            design = self.design()
        except ChoiceError as error:
            return str(error)
        if DEVICES[self.target].family == STANDARD_CELLS and (reason := why_no_clock(design)):
            return f"Not measured: {reason}."
        if self.flow in TOOLS and not TOOLS[self.flow].available:
            return f"Not measured: {self.flow} is not installed."
        return None


class Ours:
    def __init__(self, store: Store, command: Callable[..., str]) -> None:
        self.store, self.command = store, command
        self._results = Results(store)

    def advice(self, table: str, stale: bool = False) -> str:
        problem = STALE if stale else "Not measured yet."
        return f"{problem} To measure it: {self.command('table', table, '--measure')}"

    def row(self, counterpart: Counterpart, table: str) -> Row:
        row: Row = {"label": counterpart.variant, "device": counterpart.target, "ours": True}
        row |= {"flow": counterpart.flow, "remarks": []}
        try:
            design = counterpart.design()
        except ChoiceError as error:
            return row | {"remarks": [str(error)]}
        row["label"] = design.variant.name
        row["to_measure"] = None if counterpart.obstacle else design
        stored = self._stored(design)
        if stored is None:
            return row | {"remarks": [counterpart.obstacle or self.advice(table)]}
        row["estimated"] = SCALED if stored["basis"] == "estimated" else ()
        if stored["stale"]:
            remark = STALE if counterpart.obstacle else self.advice(table, stale=True)
            row |= {"stale": True, "remarks": [remark]}
        if stored["status"] != "ok":
            what = "Does not fit" if stored["status"] == "no-fit" else "Failed"
            return row | {"remarks": [*row["remarks"], f"{what}: {stored['reason']}"]}
        if stored["fmax_mhz"] is None:
            what = "Not routed" if stored["ge"] is None else "Its search for a clock has not ended"
            row["remarks"].append(f"{what}, so there is no clock and no rate.")
        if stored["reason"] == UNCALIBRATED:
            row["remarks"].append("One core times the cores, with no calibration on this device.")
        return stored | _in_published_units(stored, design) | row

    def method(self, rows: list[Row]) -> str:
        """The tools, devices and seeds behind those of the rows that have figures."""
        tools: dict[tuple[str, str], set[str]] = defaultdict(set)
        seeds: dict[tuple[str, str], set[int]] = defaultdict(set)
        searched: set[tuple[str, str]] = set()
        for row in rows:
            if "variant" not in row:
                continue
            point = self._results.points[row["variant"], row["target"], row["flow"]]
            if row["basis"] == "estimated":
                point = self._results.source_of(point) or point
            runs = [run for run in self._results.runs(point) if run.status == "ok"]
            place = point.target, point.flow
            tools[place].update(version for run in runs for version in run.tools.values())
            seeds[place].add(sum(run.kind == "route" for run in runs))
            if any(run.kind == "trial" for run in runs):
                searched.add(place)
        if tools and all(DEVICES[target].family == STANDARD_CELLS for target, _ in tools):
            ((place, versions),) = tools.items()
            return f"The library is {place[0]}, with {', '.join(sorted(versions))}. {IN_CELLS}"
        search = "the fastest clock that met timing in a search, and the area of that layout"
        sentences = [
            f"{target} is {DEVICES[target].part}, with {', '.join(sorted(versions))};"
            f" {search if (target, flow) in searched else _seeds(seeds[target, flow])}."
            for (target, flow), versions in tools.items()
        ]
        if sentences:
            sentences.append(
                "Our area is of the design alone, with carry cells and LUT RAM counted as LUTs; our"
                " clock is after routing, with every port registered; our cycles are counted in"
                " simulation."
            )
        if any(row.get("basis") == "estimated" for row in rows):
            sentences.append("A figure marked ~ is scaled from the single core.")
        return " ".join(sentences)

    def _stored(self, design: Design) -> Row | None:
        point = self._results.points.get(design.identity)
        row = point and self._results.row(point)
        return row.as_dict() if row else None


def _seeds(counts: set[int]) -> str:
    least, most = min(counts - {0}, default=0), max(counts)
    if most <= 1:
        return "one placement seed" if most else "not routed"
    return f"the median of {'' if least == most else f'{least} to '}{most} placement seeds"


def _in_published_units(row: Row, design: Design) -> Row:
    variant, device = design.variant, DEVICES[design.target]
    block = variant.traits.block_bytes
    figures: Row = {"block_bits": 8 * block, "bus_bits": 8 * variant.beat_bytes}
    if row["luts"] is not None:
        figures["luts_percent"] = 100 * row["luts"] / device.luts
        figures["ffs_percent"] = 100 * row["ffs"] / device.ffs
    if row["cycles_per_byte"]:
        figures["cycles_per_block"] = row["cycles_per_byte"] * block
    if row["gbps"]:
        figures |= {"mbps": 1000 * row["gbps"], "mbytes_per_s": 125 * row["gbps"]}
    return figures
