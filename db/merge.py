"""The merge of another database's results into ours. Of ours, only failures are ever replaced."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import results_table
from .schema import APPLICATION_ID, MIGRATIONS, VERSION, DatabaseError
from .store import JSON_COLUMNS, Identity, Store

Record = dict[str, Any]
FIGURES = ("status", "luts", "ffs", "brams", "fmax_mhz", "cycles_per_byte")
#: How far a point got.
UNMEASURED, FAILURE, RESULT = range(3)


@dataclass
class Merged:
    #: By table: rows that are new, and rows that both have with other values, where ours stay.
    added: Counter[str] = field(default_factory=Counter)
    differing: Counter[str] = field(default_factory=Counter)
    #: Failed runs of ours that theirs replaced, and of theirs that were left out.
    failures_replaced: int = 0
    failures_left_out: int = 0
    #: Points whose measurements are now theirs; whose stay ours; and that were not `usable`.
    taken: list[Identity] = field(default_factory=list)
    kept: list[Identity] = field(default_factory=list)
    unusable: list[Identity] = field(default_factory=list)


@contextmanager
def snapshot(path: Path) -> Iterator[Store]:
    """A private copy of a database, in the present format.

    The file is only read, and not held for long.
    """
    with Store("") as store:
        copy = store.connection
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", 60, uri=True)) as it:
                version = _version(it, path)
                it.backup(copy)
            copy.execute("PRAGMA trusted_schema = OFF")
            for migration in MIGRATIONS[version:]:
                for statement in migration:
                    copy.execute(statement)
            _check(copy, path)
        except sqlite3.DatabaseError as error:
            raise DatabaseError(
                f"cannot read {path}: {error}; ask for a copy of results.sqlite that is made"
                " while no sweep runs"
            ) from None
        yield store


def merge(store: Store, theirs: Store, usable: Callable[[str, str], bool]) -> Merged:
    """One transaction. `usable` says whether this version knows a target with a flow."""
    merger = _Merger(store.connection, theirs.connection)
    with store.connection:
        store.connection.execute("BEGIN IMMEDIATE")
        merger.runs()
        merger.points(usable)
        for table in _layout(store.connection).keys() - {
            "runs",
            "logs",
            "points",
            results_table.TABLE,
        }:
            merger.add_missing_rows(table)
        if merger.merged.taken or merger.merged.added["runs"] or merger.merged.failures_replaced:
            store.changed(store.points(measured=True))
    return merger.merged


class _Merger:
    def __init__(self, ours: sqlite3.Connection, theirs: sqlite3.Connection) -> None:
        self._ours, self._theirs = ours, theirs
        self._layout = _layout(ours)
        self.merged = Merged()

    def runs(self) -> None:
        # Their failed routes are left out of these series, where they would mark rows of ours.
        our_series = {name for (name,) in self._ours.execute("SELECT series FROM points") if name}
        for run in _records(self._theirs, "runs"):
            own = self._own("runs", run)
            if run["status"] == "failed" and (own or run["series"] in our_series):
                self.merged.failures_left_out += own != run
            elif own and own["status"] != "failed":
                self.merged.differing["runs"] += any(own[name] != run[name] for name in FIGURES)
            else:
                self._write("runs", run)
                for log in _records(self._theirs, "logs", run=run["key"]):
                    self._write("logs", log)
                self.merged.failures_replaced += bool(own)
                self.merged.added["runs"] += not own

    def points(self, usable: Callable[[str, str], bool]) -> None:
        for point in _records(self._theirs, "points"):
            identity = point["variant"], point["target"], point["flow"]
            if not usable(*identity[1:]):
                self.merged.unusable.append(identity)
                continue
            own = self._own("points", point)
            ours, theirs = self._progress(own), self._progress(point)
            same = own and all(own[name] == point[name] for name in ("synthesis", "series"))
            if theirs > ours or not own:
                self._write("points", point)
            if theirs > ours:
                self.merged.taken.append(identity)
            elif theirs == RESULT and not same:
                self.merged.kept.append(identity)
            self.merged.added["points"] += not own

    def add_missing_rows(self, table: str) -> None:
        for record in _records(self._theirs, table):
            if own := self._own(table, record):
                self.merged.differing[table] += own != record
            else:
                self._write(table, record)
                self.merged.added[table] += 1

    def _progress(self, point: Record | None) -> int:
        if not point or not (point["verification"] or point["synthesis"]):
            return UNMEASURED
        synthesis = self._own("runs", {"key": point["synthesis"]})
        return RESULT if synthesis and synthesis["status"] != "failed" else FAILURE

    def _own(self, table: str, record: Record) -> Record | None:
        """Our row with the record's primary key, or, where there is none, with all its values."""
        key = [name for name, in_key in self._layout[table].items() if in_key] or list(record)
        return next(_records(self._ours, table, **{name: record[name] for name in key}), None)

    def _write(self, table: str, record: Record) -> None:
        names, marks = ", ".join(record), ", ".join("?" * len(record))
        self._ours.execute(
            f"INSERT OR REPLACE INTO {table} ({names}) VALUES ({marks})", tuple(record.values())
        )


def _records(connection: sqlite3.Connection, table: str, **values: object) -> Iterator[Record]:
    condition = " AND ".join(f"{name} IS :{name}" for name in values) or "true"
    rows = connection.execute(f"SELECT * FROM {table} WHERE {condition} ORDER BY rowid", values)
    names = [name for name, *_ in rows.description]
    return (dict(zip(names, row, strict=True)) for row in rows)


def _layout(connection: sqlite3.Connection) -> dict[str, dict[str, bool]]:
    """Each table's columns, and whether they are of its primary key."""
    layout: dict[str, dict[str, bool]] = {}
    for table, column, place in connection.execute(
        "SELECT t.name, c.name, c.pk FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
    ):
        layout.setdefault(table, {})[column] = bool(place)
    return layout


def _version(connection: sqlite3.Connection, path: Path) -> int:
    owner, version = connection.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID:
        raise DatabaseError(f"{path} is not this program's database; name a results.sqlite")
    if version > VERSION:
        raise DatabaseError(
            f"{path} has format {version}, from a newer version, and this one reads up to"
            f" {VERSION}; upgrade siphash-explorer"
        )
    return int(version)


def _check(copy: sqlite3.Connection, path: Path) -> None:
    """Refuses a damaged file, and one whose tables or columns are not the ones we know."""
    with Store(None) as blank:
        layout = _layout(blank.connection)
    found = _layout(copy)
    for table, columns in layout.items():
        if found.get(table) != columns:
            raise DatabaseError(f"the table {table} in {path} is not as this version makes it")
    faults = [
        "SELECT 1 FROM pragma_quick_check WHERE quick_check != 'ok'",
        "SELECT 1 FROM pragma_foreign_key_check",
        "SELECT 1 FROM runs WHERE key NOT IN (SELECT run FROM logs)",
        *(
            f"SELECT 1 FROM {table} WHERE {name} IS NOT NULL AND NOT json_valid({name})"
            for table, columns in layout.items()
            for name in columns.keys() & {*JSON_COLUMNS, "cells"}
        ),
    ]
    if any(copy.execute(query).fetchone() for query in faults):
        raise sqlite3.DatabaseError("it is damaged")
