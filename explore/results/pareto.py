"""Pareto fronts: the designs that no smaller one matches in throughput."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from db import Row

from ..space.axes import AXES

#: Rows compete only if they agree in these: fewer rounds or an easier source is no better design.
FRONT_FIELDS = tuple(name for name, axis in AXES.items() if axis.separates_fronts)
T = TypeVar("T")


def pareto_front(items: Iterable[T], cost_and_gain: Callable[[T], tuple[float, float]]) -> list[T]:
    """From the cheapest, each item that gains more than all the cheaper ones."""
    front: list[T] = []
    best_gain = float("-inf")
    scored = ((*cost_and_gain(item), item) for item in items)
    for _, gain, item in sorted(scored, key=lambda each: (each[0], -each[1])):
        if gain > best_gain:
            front.append(item)
            best_gain = gain
    return front


def front_of(row: Row) -> tuple[object, ...]:
    return tuple(map(row.axes.get, FRONT_FIELDS))


def rivals(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows that have a throughput, in groups that compete. No stale row hides a current one."""
    groups: dict[object, list[Row]] = defaultdict(list)
    for row in rows:
        if row.status == "ok" and row.gbps is not None:
            groups[front_of(row), row.stale].append(row)
    return list(groups.values())


def pareto_fronts(rows: Iterable[Row]) -> list[Row]:
    """Each front of area against throughput in turn, from its smallest design."""
    fronts = (
        pareto_front(group, lambda row: (row.area or 0, row.gbps or 0)) for group in rivals(rows)
    )
    return [row for front in fronts for row in front]
