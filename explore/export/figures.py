"""What a workspace holds of a design, for its datasheet."""

from typing import NamedTuple

from db import Row

from ..design import Design
from ..results.rows import Results
from ..workspace import Workspace


class Figures(NamedTuple):
    row: Row
    tools: list[str]


def stored_figures(design: Design, workspace: Workspace) -> Figures | None:
    with workspace.store() as store:
        results = Results(store)
    row, source = results.row(design.point), results.source_of(design.point)
    if not row or not source or row.ffs is None:
        return None
    runs = [
        run for run in results.runs(source) if run.kind not in ("verification", "length", "traffic")
    ]
    return Figures(
        row, list(dict.fromkeys(version for run in runs for version in run.tools.values()))
    )
