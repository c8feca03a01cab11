"""Tables of rows as Markdown or LaTeX, for readers who cannot ask the workspace."""

from collections.abc import Sequence
from dataclasses import replace

from db import Row
from reports.table import Table

from ..results.rows import Results
from ..workspace import Workspace


def as_document(table: Table, rows: Sequence[Row], folder: Workspace, output_format: str) -> str:
    """The table of those rows, with the tools and seeds behind them."""
    from reports.tables import FORMATS

    from ..tables.counterparts import STALE
    from ..tables.method import method

    notes = [*table.notes, *[STALE] * any(row.stale for row in rows)]
    with folder.store() as store:
        results = Results(store)
        shown = [results.points[row.identity] for row in rows]
    return FORMATS[output_format](replace(table, notes=notes, method=method(results, shown)))
