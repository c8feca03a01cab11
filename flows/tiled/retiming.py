"""The timing of each copy in a routed layout, from nextpnr's delays."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ..breakdown.critical_path import hops_in_graph
from ..families.ecp5_die import Site
from ..families.ecp5_timing import Timing
from ..plan import FlowError
from .records import TileTiming
from .stamping import COPY, copy_prefix

CELL = "(CELLTYPE "


def time_copies(sdf: str, part: str, sites: Sequence[Mapping[str, Site]]) -> Iterator[TileTiming]:
    """`sites` has each copy's, by the names of its cells. Refuses a hold violation."""
    for copy, (its_sdf, its_sites) in enumerate(zip(_split(sdf, len(sites)), sites, strict=True)):
        try:
            graph = Timing(its_sdf, part).completed()
        except ValueError as error:
            raise FlowError(str(error)) from None
        if not (clocks := graph.clocks()):
            raise FlowError("there is no Fmax: no path runs between two registers")
        if (slack := graph.hold_slack()) < 0:
            raise FlowError(f"tile {copy + 1} has a hold violation of {-slack} ps")
        hops = hops_in_graph(graph)
        places = groupby(its_sites[hop.cell][:2] for hop in hops)
        yield TileTiming(clocks, hops, [list(place) for place, _ in places])


def _split(sdf: str, copies: int) -> Iterator[str]:
    """Each copy's delays, under its cells' own names. No path leads from one copy to another.

    One graph of all the copies would take gigabytes.
    """
    _, top, *cells = sdf.replace("\\", "").split(CELL)
    heading, *wires = top.split("(INTERCONNECT")
    for copy in range(copies):
        prefix = copy_prefix(copy)
        own_wires = [wire for wire in wires if prefix in wire or COPY not in wire]
        own_cells = [cell for cell in cells if prefix in cell or COPY not in cell]
        own_top = "(INTERCONNECT".join([heading, *own_wires])
        yield CELL.join(["", own_top, *own_cells]).replace(prefix, "")
