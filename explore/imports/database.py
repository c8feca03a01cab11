"""Merges a colleague's database into a workspace, and says what a user must know of it."""

from collections.abc import Sequence
from pathlib import Path

from amaranth_src import ChoiceError, Variant
from db import Point, Store
from db.merge import Identity, Merged, Record, merge, snapshot
from flows.devices import DEVICES
from flows.tools import TOOLS, ToolError

from ..measure import FLOWS
from ..measure.measurement import Measurement
from ..space import Design
from ..workspace import Workspace

NOUNS = {
    "runs": "runs",
    "points": "points",
    "imported_rows": "imported rows",
    "software_rates": "software rates",
    "board_fmax": "searches on boards",
}


def merge_into(workspace: Workspace, path: Path) -> tuple[str, list[str]]:
    """Gives a summary, and remarks."""
    if workspace.database.exists() and path.samefile(workspace.database):
        raise ChoiceError(f"{path} is this workspace's own database; name another --workspace")
    with snapshot(path) as theirs, workspace.store(create=True) as store:
        merged = merge(store, theirs, _is_known)
        points = {point.identity: point for point in store.points()}
        foreign = [name for name in merged.taken if not _is_current(points[name], store)]
    return _summary(merged), _remarks(merged, foreign)


def _is_known(point: Record) -> bool:
    try:
        return bool(DEVICES[point["target"]] and FLOWS[point["flow"]])
    except KeyError:
        return False


def _is_current(point: Point, store: Store) -> bool:
    """Whether the sources and tools that are here would give the same runs."""
    synthesis = store.run(point.synthesis)
    if not synthesis or synthesis.status == "failed":
        return True
    try:
        try:
            design = Design(Variant.parse(point.variant), point.target, point.flow)
        except ChoiceError:  # someone's own core, of which we have no sources
            return all(TOOLS[name].version == theirs for name, theirs in synthesis.tools.items())
        return not Measurement(design, store, point, seeds=0).remaining()
    except (ToolError, KeyError):
        return False


def _summary(merged: Merged) -> str:
    parts = [f"{NOUNS.get(table, table)} {count:,}" for table, count in (+merged.added).items()]
    lines = [f"New: {', '.join(parts)}."] * bool(parts)
    if merged.taken:
        lines.append(f"Points that now have their measurements: {len(merged.taken):,}.")
    if merged.mended:
        lines.append(f"Failed runs of yours that now have their results: {merged.mended:,}.")
    return "\n".join(lines) or "Nothing is new, and nothing has changed."


def _remarks(merged: Merged, foreign: Sequence[Identity]) -> list[str]:
    groups = {
        "Added, but measured with other sources or tools than are here; a sweep of them brings"
        " them up to date": foreign,
        "Yours stay, as theirs are from other sources or tools": merged.kept,
        "Left out, as this version does not know their device or flow": merged.unusable,
    }
    remarks = [f"{text}: {_named(points)}." for text, points in groups.items() if points]
    for table, count in (+merged.differing).items():
        remarks.append(f"Yours stay, where theirs differ: {NOUNS.get(table, table)} {count:,}.")
    if merged.failures_left_out:
        remarks.append(f"Failed runs of theirs that were left out: {merged.failures_left_out:,}.")
    return remarks


def _named(points: Sequence[Identity], most: int = 3) -> str:
    names = ", ".join(f"{variant} on {target}" for variant, target, _ in points[:most])
    return names + f" and {len(points) - most:,} more" * (len(points) > most)
