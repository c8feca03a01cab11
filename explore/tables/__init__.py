"""The papers' tables, with this toolkit's figures beside the published ones."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from amaranth_src import ChoiceError
from db import Store
from reports.table import Column, Table

from ..workspace import Workspace
from .candidates import InCells
from .catalogue import COMPARISONS
from .imported import Imported
from .ours import Counterpart, Ours
from .own import Own
from .points import published_points
from .welte_system import FIGURES


class Recipe(Protocol):
    """An entry of the catalogue."""

    @property
    def name(self) -> str: ...

    @property
    def title(self) -> str: ...

    def counterparts(self) -> list[Counterpart]:
        """Our designs in the table."""

    def table(self, ours: Ours) -> Table: ...


_ALL: tuple[Recipe, ...] = (*COMPARISONS, *FIGURES, Imported(), Own())
RECIPES = {recipe.name: recipe for recipe in _ALL}


def find_recipe(name: str, library: str | None = None) -> Recipe:
    """`library` is the target that takes the place of `osu018`."""
    if recipe := RECIPES.get(name.strip().lower()):
        return (
            replace(recipe, library=library) if library and isinstance(recipe, InCells) else recipe
        )
    raise ChoiceError(f"no table is called {name!r}; there are {', '.join(RECIPES)}")


Command = Callable[..., str]


def build_table(
    store: Store, name: str, library: str | None = None, command: Command | None = None
) -> Table:
    """One table, from what is stored. Nothing is measured."""
    return find_recipe(name, library).table(Ours(store, command or Workspace().command))


def all_tables(
    store: Store, library: str | None = None, command: Command | None = None
) -> list[Table]:
    """Every table that has rows, from what is stored. Nothing is measured."""
    ours = Ours(store, command or Workspace().command)
    return [table for name in RECIPES if (table := find_recipe(name, library).table(ours)).rows]


def index(tables: list[Table], command: Command) -> Table:
    """The list of the tables, with how many of our rows in each have figures."""
    rows = []
    for table in tables:
        filled = [bool(row.get("basis")) for row in table.rows if row.get("ours")]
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


__all__ = ["RECIPES", "all_tables", "build_table", "find_recipe", "index", "published_points"]
