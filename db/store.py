"""Runs and points, and their storage. Every write is one transaction."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self, TypeVar

import orjson

from .schema import MEASURED, DatabaseError, connect

#: A variant's name, a target and a flow.
Identity = tuple[str, str, str]


@dataclass
class Run:
    """The outcome of one job. The schema explains the fields."""

    key: str
    kind: str
    status: str = "ok"
    reason: str | None = None
    series: str | None = None
    seed: int | None = None
    luts: int | None = None
    ffs: int | None = None
    brams: int | None = None
    fmax_mhz: float | None = None
    cycles_per_byte: float | None = None
    details: dict[str, Any] = field(default_factory=dict)
    tools: dict[str, str] = field(default_factory=dict)
    commands: list[list[str]] = field(default_factory=list)
    seconds: float | None = None
    finished_at: str | None = None

    @property
    def figures(self) -> dict[str, Any]:
        """Its values for fields of a row: those that have a column, and any others."""
        area = {"luts": self.luts, "ffs": self.ffs, "brams": self.brams}
        return {**area, **self.details.get("figures", {})}


@dataclass
class Point:
    """A design on a target in a flow, with the keys of the runs that measured it, if any did."""

    variant: str
    target: str
    flow: str
    axes: dict[str, Any]
    core: str
    recipe: dict[str, str] | None = None
    verification: str | None = None
    synthesis: str | None = None
    series: str | None = None

    @property
    def identity(self) -> Identity:
        return self.variant, self.target, self.flow

    @property
    def core_identity(self) -> Identity:
        """The identity of the same design with one core."""
        return self.core, self.target, self.flow

    @property
    def all_axes(self) -> dict[str, Any]:
        return self.axes | {"target": self.target, "flow": self.flow}

    @property
    def is_own(self) -> bool:
        """Whether it is a user's own core, and not a generated one."""
        return "source" in self.axes


Record = TypeVar("Record", Run, Point)
JSON_COLUMNS = ("axes", "recipe", "details", "tools", "commands")
POINT_COLUMNS = ", ".join(column.name for column in fields(Point))


class Store:
    """An open database. With no path it is in memory, and with an empty one in a temporary file."""

    def __init__(self, path: Path | str | None) -> None:
        self.connection = connect(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.connection.close()

    def add_points(self, points: Iterable[Point]) -> None:
        """Points that are there already keep their runs."""
        with self.connection:
            for point in points:
                self._insert("INSERT OR IGNORE INTO points", point)

    def link(self, point: Point) -> None:
        """Store the runs that a point now has. Any others that it had become its history."""
        with self.connection:
            self.connection.execute(
                f"INSERT INTO earlier_points ({POINT_COLUMNS}) SELECT {POINT_COLUMNS} FROM points"
                " WHERE (variant, target, flow) = (?, ?, ?) AND synthesis IS NOT NULL"
                " AND (verification, synthesis, series) IS NOT (?, ?, ?)",
                (*point.identity, point.verification, point.synthesis, point.series),
            )
            self._insert("INSERT OR REPLACE INTO points", point)
            self.changed([point])

    def add_run(self, run: Run, log: str) -> None:
        """A run replaces a failed one with its key, and never a finished one."""
        with self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            earlier = self.run(run.key)
            if earlier is None or earlier.status == "failed":
                self._insert("INSERT OR REPLACE INTO runs", run)
                self.connection.execute(
                    "INSERT OR REPLACE INTO logs VALUES (?, ?)",
                    (run.key, zlib.compress(log.encode())),
                )
                self.changed(self._select(Point, "points WHERE series = ?", run.series))

    def changed(self, points: Sequence[Point]) -> None:
        """For a subclass to extend: called inside each transaction that changes points' runs."""

    def run(self, key: str | None) -> Run | None:
        return next(iter(self._select(Run, "runs WHERE key = ?", key)), None)

    def series(self, name: str | None) -> list[Run]:
        """The routes of one netlist or the trials of one search, by their number."""
        return self._select(Run, "runs WHERE series = ? ORDER BY seed", name)

    def runs_of(self, points: Sequence[Point]) -> list[list[Run]]:
        """Each point's verification, further cycle counts, synthesis, and routes or trials."""
        names = json.dumps(
            [name for p in points for name in (p.verification, p.synthesis, p.series)]
        )
        among = "IN (SELECT value FROM json_each(?))"
        steps: dict[str | None, list[Run]] = defaultdict(list)
        series: dict[str | None, list[Run]] = defaultdict(list)
        query = f"runs WHERE key {among} OR series {among} ORDER BY seed"
        for run in self._select(Run, query, names, names):
            (series[run.series] if run.series else steps[run.key]).append(run)
        return [
            steps[p.verification] + series[p.verification] + steps[p.synthesis] + series[p.series]
            for p in points
        ]

    def points(self, *, measured: bool = False) -> list[Point]:
        """All, or only those that have runs."""
        return self._select(Point, f"points WHERE {MEASURED}" if measured else "points")

    def earlier_points(self, identity: Identity) -> list[Point]:
        """A point's earlier measurements, the latest first."""
        query = "earlier_points WHERE (variant, target, flow) = (?, ?, ?) ORDER BY rowid DESC"
        return self._select(Point, query, *identity)

    def log(self, key: str) -> str:
        found = self.connection.execute("SELECT zlib FROM logs WHERE run = ?", (key,)).fetchone()
        try:
            return zlib.decompress(found[0]).decode()
        except (zlib.error, UnicodeError, TypeError):
            raise DatabaseError(f"the stored log of the run {key} is damaged") from None

    def _insert(self, statement: str, record: Run | Point) -> None:
        values = {
            name: json.dumps(value) if name in JSON_COLUMNS else value
            for name, value in vars(record).items()
            if value is not None
        }
        marks = ", ".join("?" * len(values))
        self.connection.execute(
            f"{statement} ({', '.join(values)}) VALUES ({marks})", tuple(values.values())
        )

    def _select(self, record: type[Record], source: str, *parameters: object) -> list[Record]:
        names = [column.name for column in fields(record)]
        encoded = [index for index, name in enumerate(names) if name in JSON_COLUMNS]
        records = []
        for row in self.connection.execute(f"SELECT {', '.join(names)} FROM {source}", parameters):
            values = list(row)
            for index in encoded:
                values[index] = values[index] and orjson.loads(values[index])
            records.append(record(*values))
        return records
