"""The plans that turn a netlist and its pins into a bitstream, with the open tools."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from . import open_flow
from .families import FAMILIES
from .families.family import BITSTREAM, CONSTRAINTS, LAYOUT, Chip, Clock, Pins
from .plan import FlowError, Plan
from .rtlil import script

FORMATS = {name: family.bitstream for name, family in FAMILIES.items() if family.bitstream}
#: nextpnr rounds every period to whole picoseconds, even the short one of a PLL's VCO.
CLOCK_TOLERANCE = 0.005


class Timing(NamedTuple):
    mhz: float
    fmax_mhz: float

    @property
    def slack_ns(self) -> float:
        return 1000 / self.mhz - 1000 / self.fmax_mhz


def chip_on(platform: Any, oscillator_pin: str, oscillator_mhz: float) -> Chip:
    """The FPGA of an Amaranth platform. Raises `ValueError` if no bitstream can be built for it."""
    for each in FORMATS.values():
        if chip := each.chip(platform, oscillator_pin):
            if not chip.pll.settings(oscillator_mhz):
                raise ValueError(f"the PLL does not take its {oscillator_mhz:g} MHz clock")
            return chip
    titles = ", ".join(FAMILIES[name].title for name in FORMATS)
    raise ValueError(f"it is not an Amaranth platform for {titles}")


def constraints(family: str, pins: Pins, clock: str, mhz: float) -> bytes:
    """Constrains only the port `clock`. nextpnr derives the PLL's output frequency from it."""
    return script(*FORMATS[family].constraints(pins, clock, mhz))


def layout_plan(
    chip: Chip, netlist: bytes, constraints: bytes, seed: int, *, congested: bool = False
) -> Plan:
    family = FAMILIES[chip.family]
    command = open_flow.route_command(family, chip.nextpnr_options, congested=congested)
    netlist = open_flow.floorplan(family, netlist, chip.part, congested=congested).netlist
    route = open_flow.route_plan((*command, *FORMATS[chip.family].options), netlist, seed)
    files = {**route.files, CONSTRAINTS: constraints}
    return replace(route, kind="layout", files=files, products=(*route.products, LAYOUT))


def pack_plan(family: str, layout: bytes) -> Plan:
    commands = (FORMATS[family].packer,)
    return Plan(kind="pack", files={LAYOUT: layout}, commands=commands, products=(BITSTREAM,))


def name_clocks(
    chip: Chip, found: Sequence[Clock], clocks: Mapping[str, float], log: str
) -> dict[str, Timing]:
    """The timing of the `clocks`, given in MHz, which must be all that were `found`.

    Synthesis renames nets, so a clock is recognised by the frequency that nextpnr derived for it,
    which also checks the PLL's dividers. Two clocks of one frequency both get the lower Fmax. If
    nextpnr derives no frequency, the clock named "core" is the one that the PLL drives.
    """

    def matches(clock: Clock, name: str) -> bool:
        if clock.source:
            return (clock.source == chip.pll.cell) == (name == "core")
        return math.isclose(clock.constraint_mhz, clocks[name], rel_tol=CLOCK_TOLERANCE)

    timings = {}
    for name, mhz in clocks.items():
        fmax_mhz = min((clock.fmax_mhz for clock in found if matches(clock, name)), default=0)
        if len(found) != len(clocks) or not 0 < fmax_mhz < math.inf:
            raise FlowError(f"nextpnr gave no Fmax for the {mhz:g} MHz {name} clock", log)
        timings[name] = Timing(mhz, fmax_mhz)
    return timings
