"""What a workspace holds of a design, for its datasheet."""

from typing import NamedTuple

from ..measure.measurement import Measurement, unmeasured_point, why_no_clock
from ..results.rows import Results, Row
from ..space import Design
from ..workspace import Workspace


class Figures(NamedTuple):
    row: Row
    tools: list[str]
    #: Whether the sources and tools that gave the figures are those that make the export.
    current: bool


def stored_figures(design: Design, workspace: Workspace) -> Figures | None:
    with workspace.store() as store:
        results = Results(store)
        point = results.points.get(design.identity) or unmeasured_point(design)
        row = results.row(point)
        if not row or row["ffs"] is None:
            return None
        measured = design.single_core if row["basis"] == "estimated" else design
        point = results.points[measured.identity]
        runs = [run for run in results.runs(point) if run.kind != "verification"]
        tools = dict.fromkeys(version for run in runs for version in run.tools.values())
        lacks_library = row["ge"] and why_no_clock(design)
        outdated = lacks_library or Measurement(measured, store, point, 0).remaining()
        return Figures(row, list(tools), not outdated)
