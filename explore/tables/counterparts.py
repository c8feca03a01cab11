"""Our side of a table: a design's stored figures in the papers' units, or why there are none."""

from collections.abc import Callable, Sequence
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
from .method import method

#: The figures that are scaled, and not counted, in a row whose basis is `estimated`.
SCALED = (*(n for n in FIELDS if FIELDS[n].scaling is not Scaling.SAME), "mbps", "mbytes_per_s")
STALE = "Stale: the design, the tools or the way of counting changed after this was measured."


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
        cells["point"] = design.point
        return in_published_units(row) | _by_block(row, design.variant) | cells

    def method(self, lines: Sequence[Cells]) -> str:
        """The tools, devices and seeds behind those of a table's rows that have figures."""
        return method(self.results, [cells["point"] for cells in lines if "point" in cells])


def in_published_units(row: Row) -> Cells:
    """A row's fields, and the same figures as the papers give them."""
    cells, device = row.as_dict(), DEVICES[row["target"]]
    if row.luts and row.ffs:
        cells["luts_percent"] = 100 * row.luts / device.luts
        cells["ffs_percent"] = 100 * row.ffs / device.ffs
    if row.gbps:
        cells |= {"mbps": 1000 * row.gbps, "mbytes_per_s": 125 * row.gbps}
    return cells


def _by_block(row: Row, variant: Variant) -> Cells:
    block = variant.traits.block_bytes
    cells: Cells = {"block_bits": 8 * block, "bus_bits": 8 * variant.beat_bytes}
    if row.cycles_per_byte:
        cells["cycles_per_block"] = row.cycles_per_byte * block
    return cells
