"""The merge of a colleague's database into a workspace, and what a user must know of it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from amaranth_src import ChoiceError
from db import DatabaseError, Identity
from db.merge import Merged, merge, snapshot

from ..measure.catalogue import supports
from ..measure.recipe import changes_since
from ..results.measured import DAMAGE
from ..workspace import Workspace
from .checks import check_readable

NOUNS = {
    "runs": "runs",
    "points": "points",
    "earlier_points": "earlier measurements",
    "imported_rows": "imported rows",
    "software_rates": "software rates",
    "board_fmax": "searches on boards",
}


def merge_into(workspace: Workspace, path: Path) -> tuple[str, list[str]]:
    """Gives a summary, and remarks."""
    if workspace.database.exists() and path.samefile(workspace.database):
        raise ChoiceError(f"{path} is this workspace's own database; name another --workspace")
    with snapshot(path) as theirs:
        with refusing_damage(path):
            check_readable(theirs)
        with workspace.store(create=True) as store:
            merged = merge(store, theirs, supports)
            stale = {
                point.identity for point in store.points(measured=True) if changes_since(point)
            }
    return _summary(merged), _remarks(merged, [name for name in merged.taken if name in stale])


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong in reading someone's database into one refusal."""
    try:
        yield
    except (DatabaseError, sqlite3.DatabaseError, *DAMAGE) as error:
        raise DatabaseError(
            f"{path} is damaged ({type(error).__name__}: {error}), so nothing of it is used;"
            " ask for another copy"
        ) from None


def _summary(merged: Merged) -> str:
    parts = [f"{NOUNS.get(table, table)} {count:,}" for table, count in (+merged.added).items()]
    lines = [f"New: {', '.join(parts)}."] * bool(parts)
    if merged.taken:
        lines.append(f"Points that now have their measurements: {len(merged.taken):,}.")
    if merged.failures_replaced:
        lines.append(
            f"Failed runs of yours that now have their results: {merged.failures_replaced:,}."
        )
    return "\n".join(lines) or "Nothing is new, and nothing has changed."


def _remarks(merged: Merged, stale: Sequence[Identity]) -> list[str]:
    groups = {
        "Added as stale, because other sources or tools measured them; a sweep of them brings"
        " them up to date": stale,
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
