"""A database whose `results` table keeps step with its runs."""

import contextlib
import sqlite3
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from amaranth_src import AXES, ChoiceError, Variant
from db import Point, Store, results_table

from ..measure.catalogue import supports
from ..measure.recipe import changes_since
from .measured import measured_row
from .rows import COLUMNS, known_points


class ResultsStore(Store):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        # The table may be from another version, or of another machine's tools.
        stale = {point.identity: bool(changes_since(point)) for point in known_points(self)}
        if results_table.stale_flags(self, COLUMNS) != stale:
            # A database that cannot be written can still be read.
            with contextlib.suppress(sqlite3.OperationalError), self.connection:
                self.connection.execute("BEGIN IMMEDIATE")
                results_table.create(self, COLUMNS)
                self.changed(known_points(self))

    def points(self, *, measured: bool = False) -> list[Point]:
        """A variant that was stored before an axis existed has that axis's default."""
        points = super().points(measured=measured)
        for point in points:
            if not point.is_own and not AXES.keys() <= point.axes.keys():
                point.axes = _axes_of(point.core) | point.axes
        return points

    def changed(self, points: Sequence[Point]) -> None:
        points = [point for point in points if supports(point.target, point.flow)]
        results_table.write(self, map(measured_row, points, self.runs_of(points)))


@cache
def _axes_of(variant: str) -> dict[str, Any]:
    try:
        return dict(Variant.parse(variant).axes)
    except ChoiceError:  # only a later version knows it
        return {}
