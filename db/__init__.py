"""The SQLite database of results."""

from .fields import FIELDS, Row
from .schema import DatabaseError
from .store import Identity, Point, Run, Store

__all__ = ["FIELDS", "DatabaseError", "Identity", "Point", "Row", "Run", "Store"]
