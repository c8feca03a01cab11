"""The papers' tables, with this toolkit's figures beside the published ones."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from amaranth_src import ChoiceError
from db import Store
from reports.table import Column, Table

from ..workspace import Workspace
from .candidates import InCells
from .catalogue import RECIPES
from .counterparts import Reader
from .joining import joined
from .points import published_points

__all__ = ["all_tables", "build_table", "index", "published_points"]

#: Gives the text of an `explore` command from its words, as `Workspace.command` does.
Command = Callable[..., str]


def build_table(
    store: Store,
    name: str,
    library: str | None = None,
    command: Command | None = None,
    *,
    joined_with: Iterable[str] = (),
) -> Table:
    """One table, from what is stored. `library` is the target that takes the place of `osu018`.

    `joined_with` names the user's rows to add below it: `own`, `imported` or both.
    """
    if name.strip().lower() not in RECIPES:
        raise ChoiceError(f"no table is called {name!r}; there are {', '.join(RECIPES)}")
    reader = Reader(store, command or Workspace().command)
    return joined(_build(name.strip().lower(), reader, library), joined_with, reader)


def all_tables(
    store: Store, library: str | None = None, command: Command | None = None
) -> list[Table]:
    """Every table that has rows, from what is stored."""
    reader = Reader(store, command or Workspace().command)
    return [table for name in RECIPES if (table := _build(name, reader, library)).rows]


def _build(name: str, reader: Reader, library: str | None) -> Table:
    recipe = RECIPES[name]
    if library and isinstance(recipe, InCells):
        recipe = replace(recipe, targets=(library,))
    return recipe(reader)


def index(tables: list[Table], command: Command) -> Table:
    """The list of the tables, with how many of our rows in each have figures."""
    rows = []
    for table in tables:
        filled = [bool(row.get("basis")) for row in table.rows if row.get("counterpart")]
        stale = sum(row.get("stale", False) for row in table.rows)
        counts = [filled and f"{sum(filled)} of {len(filled)}", stale and f"{stale} stale"]
        cells = {"name": table.name, "title": table.title, "citation": table.source}
        rows.append(cells | {"filled": ", ".join(str(n) for n in counts if n) or None})
    headings = {"name": "Name", "citation": "Source", "title": "Title", "filled": "Our rows"}
    return Table(
        name="index",
        title="Tables",
        columns=[Column(key, heading) for key, heading in headings.items()],
        rows=rows,
        notes=[f"{command('table', 'NAME')} prints one, and --measure first runs what it lacks."],
    )
