"""The note of method below a table: the devices, tools and seeds behind its rows."""

from collections import defaultdict
from collections.abc import Sequence

from db import Identity, Point, Row
from flows.devices import DEVICES

from ..results.rows import Results

#: How area and clock are measured, by a flow's unit of area.
METHODS = {
    "luts": "Our area is of the design alone, with carry cells and LUT RAM counted as LUTs. Our"
    " clock is after routing, with every port registered.",
    "ge": "Our area is of the design alone, in the library's NAND2 gates. Our clock is from timing"
    " analysis before layout, with no wires, an ideal clock and every port registered.",
}


def method(results: Results, shown: Sequence[Point]) -> str:
    """`shown` are the points whose figures a table has, measured or estimated."""
    rows = results.rows(shown)
    sources: dict[tuple[str, str], dict[Identity, Point]] = defaultdict(dict)
    for source in filter(None, map(results.source_of, shown)):
        sources[source.target, source.flow][source.identity] = source
    sentences = []
    for (target, _), points in sources.items():
        runs = (run for point in points.values() for run in results.runs(point))
        tools = ", ".join(sorted({tool for run in runs for tool in run.tools.values()}))
        part = DEVICES[target].part
        clocks = _clocks(results.rows(points.values()))
        sentences.append(f"{target}{f' is {part}' * (part != target)}, with {tools}; {clocks}.")
    sentences += dict.fromkeys(METHODS[row.area_field] for row in rows)
    if any(not row.is_own for row in rows):
        sentences.append("Our cycles are counted in simulation.")
    if any(row.is_own and row.cycles_per_byte for row in rows):
        sentences.append("The cycles of an unverified core are as its owner states them.")
    if any(row.basis == "estimated" for row in rows):
        sentences.append("A figure marked ~ is scaled from the single core.")
    return " ".join(sentences)


def _clocks(rows: list[Row]) -> str:
    if any(row.trials for row in rows):
        return "the fastest clock that met timing in a search, and the area at that clock"
    seeds = [row.seeds for row in rows if row.seeds]
    least, most = min(seeds, default=0), max(seeds, default=0)
    if most <= 1:
        return "one placement seed" if most else "not routed"
    return f"the median of {'' if least == most else f'{least} to '}{most} placement seeds"
