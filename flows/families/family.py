"""The types in which an FPGA family is declared."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ..tool import Tool
from .pll import Pll
from .strategy import Strategy

if TYPE_CHECKING:
    from .sdf import TimingGraph

#: The pin and the I/O attributes of each port.
Pins = Mapping[str, tuple[str, Mapping[str, Any]]]
#: The files of a bitstream's build.
CONSTRAINTS, LAYOUT, BITSTREAM = "constraints.txt", "layout.txt", "bitstream"
#: The resources that are counted, with their names in messages.
RESOURCES = {"luts": "LUTs", "ffs": "FFs", "brams": "block RAMs", "dsps": "multipliers"}


class Footprint(NamedTuple):
    """The resources that one cell occupies."""

    luts: float = 0
    ffs: int = 0
    brams: float = 0
    dsps: float = 0
    #: The bits of state that a shift-register cell can hold in place of flip-flops.
    shifted_bits: int = 0


@dataclass(frozen=True, kw_only=True)
class Device:
    part: str
    #: The key in `FAMILIES`, which also selects the generators' vendor primitives.
    family: str
    #: The options that select the part in nextpnr, and the name and text of each file they read.
    nextpnr_options: tuple[str, ...] = ()
    nextpnr_files: tuple[tuple[str, str], ...] = ()
    #: The capacities that nextpnr or Vivado reports. An unknown capacity is infinite.
    luts: float = math.inf
    ffs: float = math.inf
    brams: float = math.inf
    dsps: float = math.inf

    def exceeded(self, **needs: float) -> str | None:
        """Why a design that needs these `RESOURCES` does not fit, or `None` if it fits."""
        for name, needed in needs.items():
            if needed > (available := getattr(self, name)):
                return f"needs {needed:,.0f} {RESOURCES[name]}; {self.part} has {available:,}"
        return None


class Clock(NamedTuple):
    """A routed clock, identified by the type of the cell that drives it or by its constraint."""

    source: str | None
    fmax_mhz: float
    constraint_mhz: float = math.nan


class ClockLimit(NamedTuple):
    """The fastest clock that a part is specified for, however short a design's paths are."""

    mhz: float
    cause: str


class Floorplan(NamedTuple):
    """A netlist for the router, and the sites of each type that were taken only to guide it."""

    netlist: bytes
    reserved: Mapping[str, int] = {}


class Chip(NamedTuple):
    """The FPGA on a board, and the PLL that the board's oscillator can drive."""

    family: str
    part: str
    nextpnr_options: tuple[str, ...]
    pll: Pll


@dataclass(frozen=True, kw_only=True)
class Bitstream:
    """How the open tools build a family's bitstreams."""

    #: The chip of an Amaranth platform, given its oscillator's pin; `None` for another family's.
    #: Raises `ValueError` for a part of this family that cannot be built.
    chip: Callable[[Any, str], Chip | None]
    #: The lines of `CONSTRAINTS`, given the pins, and the clock's port and MHz.
    constraints: Callable[[Pins, str, float], Iterator[str]]
    #: nextpnr's options that read `CONSTRAINTS` and write `LAYOUT`.
    options: tuple[str, ...]
    #: The command that packs `LAYOUT` into `BITSTREAM`.
    packer: tuple[str, ...]
    suffix: str
    #: Yosys commands that load simulation models of the cells of a synthesized netlist.
    netlist_models: tuple[str, ...]
    #: Our model of the block RAM as `module:class`, if Yosys has none.
    ram_model: str | None = None
    #: Whether nextpnr ignores the PLL's dividers and writes its layout as a netlist. One route
    #: then serves every clock, and the dividers are set in the layout.
    blind_to_pll: bool = False
    #: The share of the routed Fmax that the default clock leaves unused, for doubtful delays.
    clock_margin: float = 0


class VivadoNeeds(NamedTuple):
    #: The type of site that drives a global clock.
    clock_buffer: str
    #: The memory for one run. Vivado loads the whole part, whatever the design's size.
    gibibytes: int


@dataclass(frozen=True, kw_only=True)
class Family:
    """Everything that the flows know of one FPGA family."""

    title: str
    #: The modules whose code decides the family's figures. An edit to one makes its rows stale.
    sources: tuple[str, ...]

    #: The listed parts, by `--target` name.
    devices: Mapping[str, Device]
    #: Turns another spelling of a target into its name in `devices`, and leaves other text alone.
    standard_name: Callable[[str], str] = str
    #: Finds a part that is not listed.
    unlisted: Callable[[str], Device | None] = lambda name: None
    #: Describes the speed grades and unlisted parts, for messages.
    other_targets: str = ""

    #: Yosys's synthesis command.
    synthesis: str
    #: The footprint of each type of cell. A netlist with any other type is refused.
    cells: Mapping[str, Footprint]
    #: Yosys commands that merge cells which share a site. They run only on the counted copy.
    pairing: tuple[str, ...] = ()
    #: Yosys commands that prepare the finished netlist for the router.
    finishing: tuple[str, ...] = ()
    #: Yosys commands that load models of the carry cells, for simulation and proofs.
    carry_models: tuple[str, ...] = ()

    #: The family's own entries of `tools.TOOLS`, and the name of the one that routes.
    tools: Mapping[str, Tool] = field(default_factory=dict)
    router: str | None = None
    #: Adds guidance for the placer to a netlist, given the part.
    floorplan: Callable[[bytes, str], Floorplan] | None = None
    #: The router's options with their values, which `using` takes from the strategies.
    routing: Mapping[str, str] = field(default_factory=dict)
    #: The router's options for a design that its default placer packs too tightly to route.
    spreading: Mapping[str, str] = field(default_factory=dict)
    #: Reads the delays in the router's SDF file, if the router's own Fmax leaves out paths.
    #: Raises `ValueError` for a design that cannot be timed.
    read_sdf: Callable[[bytes], "TimingGraph"] | None = None
    #: The limit for a part and a design's number of block RAMs, if one is known.
    clock_limit: Callable[[str, float], ClockLimit | None] = lambda part, brams: None
    #: Sites that the router's report counts as free, by type: how many each other type blocks.
    blocked_sites: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    #: The other ways to run the open tools, by the name that follows `--flow open+`.
    strategies: Mapping[str, Strategy] = field(default_factory=dict)
    bitstream: Bitstream | None = None
    vivado: VivadoNeeds | None = None

    def using(self, strategies: Iterable[str]) -> "Family":
        """The family with these strategies' options. Raises `ValueError` if it cannot take them."""
        synthesis = [self.synthesis]
        routing: dict[str, str] = {}
        floorplan = self.floorplan
        for name in strategies:
            if not (strategy := self.strategies.get(name)):
                known = ", ".join(self.strategies) or "none"
                raise ValueError(f"{self.title} has no strategy {name}; it has {known}")
            if twice := routing.keys() & strategy.routing.keys():
                raise ValueError(f"two of its strategies set {min(twice)}")
            synthesis += strategy.synthesis
            routing |= strategy.routing
            floorplan = floorplan if strategy.floorplanned else None
        return replace(self, synthesis=" ".join(synthesis), routing=routing, floorplan=floorplan)
