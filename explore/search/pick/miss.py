"""The nearest miss: the design that comes closest when none meets the limits."""

from collections.abc import Iterable, Sequence

from db import Row

from ...results.conditions import Condition


def missed(row: Row, limits: Sequence[Condition]) -> list[Condition]:
    """The limits that a row breaks. A figure that it lacks breaks none."""
    return [limit for limit in limits if row[limit.field] is not None and not limit(row)]


def nearest_miss(rows: Iterable[Row], limits: Sequence[Condition]) -> Row | None:
    """The row that misses by the least, relatively and summed over the limits."""

    def distance(row: Row) -> float:
        return sum(_shortfall(row[x.field], x.value) for x in limits if not x(row))

    return min((row for row in rows if missed(row, limits)), key=distance, default=None)


def _shortfall(figure: object, limit: object) -> float:
    """From 0 where two numbers are equal to 1 where they are far apart, or are no numbers."""
    if not (isinstance(figure, int | float) and isinstance(limit, int | float)):
        return 1
    low, high = sorted((abs(figure), abs(limit)))
    return 1 - low / high if high else 0
