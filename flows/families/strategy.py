"""Strategies: named options for Yosys and nextpnr, which `--flow open+NAME` selects."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Strategy:
    #: Options for the family's synthesis command.
    synthesis: tuple[str, ...] = ()
    #: nextpnr's options with their values. Two strategies that set the same one do not combine.
    routing: Mapping[str, str] = field(default_factory=dict)
    #: Whether the netlist still gets the family's floorplan.
    floorplanned: bool = True


NO_WIDE_LUTS = {"nowidelut": Strategy(synthesis=("-nowidelut",))}
PLACERS = {name: Strategy(routing={"--placer": name}) for name in ("heap", "static")}
ROUTER_2 = {"router2": Strategy(routing={"--router": "router2"})}
