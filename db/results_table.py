"""The table `results`: a copy of each measured point's row, for people who query in SQL.

The program reads none of its figures. Its columns follow the fields, so no migration makes it.
"""

from collections.abc import Iterable, Sequence

from .fields import Row
from .store import Identity, Store

TABLE = "results"


def stale_flags(store: Store, columns: Sequence[str]) -> dict[Identity, bool] | None:
    """Whether the table calls each of its rows stale; `None` if it lacks those very columns."""
    present = store.connection.execute("SELECT name FROM pragma_table_info(?)", (TABLE,))
    if [name for (name,) in present] != list(columns):
        return None
    rows = store.connection.execute(f"SELECT variant, target, flow, stale FROM {TABLE}")
    return {(variant, target, flow): bool(stale) for variant, target, flow, stale in rows}


def create(store: Store, columns: Sequence[str]) -> None:
    """An empty table, in place of any that is there."""
    names = ", ".join(f'"{name}"' for name in columns)
    store.connection.execute(f"DROP TABLE IF EXISTS {TABLE}")
    store.connection.execute(f"CREATE TABLE {TABLE} ({names}, PRIMARY KEY (variant, target, flow))")


def write(store: Store, rows: Iterable[Row]) -> None:
    for row in rows:
        values = tuple(row.as_dict().values())
        marks = ", ".join("?" * len(values))
        store.connection.execute(f"INSERT OR REPLACE INTO {TABLE} VALUES ({marks})", values)
