"""The table of the user's own cores, beside the best single SipHash-2-4 core on each device."""

from dataclasses import replace

from amaranth_src import Variant
from db import Row
from reports.summary import basis
from reports.table import Table

from ..design import Design
from ..own_cores.stored import UNVERIFIED
from ..results.rows import Results
from ..space import Space
from .columns import columns
from .ours import STALE, Counterpart, Ours

FIGURES = ("luts", "ffs", "brams", "ge", "fmax_mhz", "cycles_per_byte", "gbps")
#: What a generated core must be to stand beside them.
YARDSTICK = ("algo", "c", "d", "digest", "feed", "cores")


class Own:
    name = "own"
    title = "Your own cores"

    def counterparts(self) -> list[Counterpart]:
        return []

    def table(self, ours: Ours) -> Table:
        results = Results(ours.store)
        own = results.rows(p for p in results.measured.values() if p.is_own)
        rows = [_line(ours, row) for row in own]
        for place in dict.fromkeys((row["target"], row["flow"]) for row in own):
            if best := _most_efficient(results, *place):
                rows.append(_line(ours, best))
        figures = [name for name in FIGURES if any(row[name] is not None for row in rows)]
        return Table(
            name=self.name,
            title=self.title,
            columns=columns(["label", "device", "flow", "basis", *figures]),
            rows=rows,
            notes=["A generated row is the measured SipHash-2-4 core with most rate for its area."]
            * (len(rows) > len(own)),
        )


def _most_efficient(results: Results, target: str, flow: str) -> Row | None:
    standard = Variant().axes
    wanted = {name: [standard[name]] for name in YARDSTICK} | {"target": [target], "flow": [flow]}
    timed = (
        row
        for row in results.select(Space(liberty=(), **wanted))
        if row["status"] == "ok" and row["gbps"]
    )
    return max(timed, key=lambda r: (not r.stale, r.mbps_per_lut or r.mbps_per_kge), default=None)


def _line(ours: Ours, row: Row) -> dict[str, object]:
    remarks = [UNVERIFIED] * (not row["verified"]) + [row["reason"]] * bool(row["reason"])
    if row.stale:
        remarks += [f"{STALE} Measure it again." if row.is_own else ours.advice("own", True)]
    name, target, flow = row.identity
    return row.as_dict() | {
        "to_measure": row.stale and not row.is_own and Design(Variant.parse(name), target, flow),
        "label": row["variant"],
        "device": row["target"],
        "basis": basis(replace(row, stale=False)),
        "remarks": remarks,
    }
