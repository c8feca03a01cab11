"""The figures that five papers print. They are flagged where they disagree, and never corrected."""

from . import farahmand, szefer, tillich, ting, welte
from .record import Cells, Paper, PublishedTable

PUBLISHED = {
    table.name: table
    for paper in (welte, tillich, farahmand, szefer, ting)
    for table in paper.TABLES
}

__all__ = ["PUBLISHED", "Cells", "Paper", "PublishedTable"]
