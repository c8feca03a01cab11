"""The designs that no smaller one matches in throughput."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from .run_figures import Row, area_of

#: Rows compete only if they agree in these: fewer rounds or an easier source is no better design.
FRONT_FIELDS = ("target", "flow", "algo", "c", "d", "digest", "feed", "length")


def pareto_fronts(rows: Iterable[Row]) -> list[Row]:
    """Each front in turn, from its smallest design. A row with no throughput is on none."""
    kind_of = itemgetter(*FRONT_FIELDS)
    fronts: dict[object, tuple[list[float], list[float], list[Row]]] = defaultdict(
        lambda: ([], [], [])
    )
    # A beaten row is dropped at once, so that a long stream of them takes no memory.
    for row in rows:
        if row["status"] != "ok" or (gbps := row["gbps"]) is None:
            continue
        areas, rates, front = fronts[kind_of(row)]
        area = area_of(row)
        end = bisect_right(areas, area)
        if end and rates[end - 1] >= gbps:
            continue
        start = bisect_left(areas, area)
        while end < len(front) and rates[end] <= gbps:
            end += 1
        areas[start:end], rates[start:end], front[start:end] = [area], [gbps], [row]
    return [row for *_, front in fronts.values() for row in front]
