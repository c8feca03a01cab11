"""A table's rows for programs: unrounded, under their keys, each with its own notes."""

from decimal import Decimal
from typing import Any

from ..formats import as_csv, as_json
from ..table import Table


def as_json_records(table: Table) -> str:
    return as_json(
        [{key: _number(value) for key, value in record.items()} for record in _records(table)]
    )


def as_csv_records(table: Table) -> str:
    records = [
        record | {key: " ".join(record[key]) for key in ("flags", "notes")}
        for record in _records(table)
    ]
    keys = [*(column.key for column in table.columns), "citation", "flags", "notes", "stale"]
    return as_csv(records, list(dict.fromkeys(keys)))


def _records(table: Table) -> list[dict[str, Any]]:
    return [
        {column.key: row.get(column.key) for column in table.columns}
        | {
            "citation": table.source if row.get("basis") == "published" else row.get("citation"),
            "flags": row.get("flags", []),
            "notes": row.get("remarks", []),
            "stale": row.get("stale", False),
        }
        for row in table.rows
    ]


def _number(value: object) -> object:
    if not isinstance(value, Decimal):
        return value
    return int(value) if value == int(value) else float(value)
