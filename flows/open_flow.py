"""The open flow: Yosys and nextpnr, from RTLIL to an area and a routed Fmax."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .families.family import RESOURCES, Clock, Family, Floorplan
from .plan import FlowError, Plan
from .rtlil import FORGET_INITIAL_VALUES, script
from .runner import Products

NETLIST, DELAYS = "netlist.json", "delays.sdf"
#: The name under which a synthesis script keeps the mapped `top`, for any commands that follow it.
SYNTHESIZED = "synthesized"
#: Tells logic from other sites: every device has more LUTs, and fewer pins or block RAMs.
MIN_LOGIC_SITES = 1000


class DoesNotFit(FlowError):
    """The device is too small, which is a result and not a fault."""


class Area(NamedTuple):
    #: The amount of each of `RESOURCES`: luts, ffs, brams and dsps.
    counts: dict[str, int]
    #: The number of cells of each type.
    cells: dict[str, int]


def synthesis_plan(family: Family, design: bytes, harness: bytes, apart: str = "") -> Plan:
    """Maps and counts the module `top` alone, and then places that same netlist in the harness.

    ABC lets every path of a module grow as long as its longest. `apart` names a module of the
    harness with a slower clock, which is therefore mapped separately.
    """
    map_harness = [f"{family.synthesis} -top harness"]
    if apart:
        keep, release = f"-set keep_hierarchy 1 {apart}", f"-unset keep_hierarchy {apart}"
        map_harness = [f"setattr -mod {keep}", *map_harness, f"setattr -mod {release}"]
    report = ["tee -q -o cells.json stat -json"]
    if family.pairing:
        report = ["design -push-copy", *family.pairing, *report, "design -pop"]
    map_design = (
        "read_rtlil design.il",
        *FORGET_INITIAL_VALUES,
        f"{family.synthesis} -top top",
        "delete t:$scopeinfo",
        *report,
        f"design -save {SYNTHESIZED}",
    )
    set_in_harness = (
        "design -copy-to mapped top",
        "blackbox top",
        "design -copy-to outline =top",
        "design -reset",
        "design -copy-from outline =top",
        "read_rtlil harness.il",
        *map_harness,
        "delete =top",
        "design -copy-from mapped top",
        "flatten -noscopeinfo",
        *family.finishing,
        "hierarchy -purge_lib -top harness",
        f"write_json {NETLIST}",
    )
    # A family without a router needs only the cell counts.
    steps = script(*map_design, *(set_in_harness if family.router else ()))
    return Plan(
        kind="synthesis",
        files={"design.il": design, "harness.il": harness, "synthesis.ys": steps},
        commands=(("yosys", "-Q", "-T", "synthesis.ys"),),
        products=("cells.json", NETLIST) if family.router else ("cells.json",),
    )


def count(family: Family, cells: Mapping[str, int]) -> dict[str, int]:
    """The `RESOURCES` that so many cells of each type occupy. Pads and PLLs add nothing."""
    known = [(family.cells[cell], n) for cell, n in cells.items() if cell in family.cells]
    return {
        name: math.ceil(sum(getattr(footprint, name) * n for footprint, n in known))
        for name in RESOURCES
    }


def read_area(family: Family, products: Products, *, state_bits: int, copies: int = 1) -> Area:
    """The area of so many `copies`. Refuses a cell that no figure counts, or too little storage."""
    cells = json.loads(products.read("cells.json"))["design"]["num_cells_by_type"]
    cells = {cell: n * copies for cell, n in cells.items()}
    if unknown := cells.keys() - family.cells.keys():
        raise FlowError(f"cannot count cells of type {', '.join(sorted(unknown))}", products.log)
    counts = count(family, cells)
    shifted_bits = sum(family.cells[cell].shifted_bits * n for cell, n in cells.items())
    if counts["ffs"] + shifted_bits < state_bits:
        reason = f"synthesis left {counts['ffs']} flip-flops for {state_bits} bits of state"
        raise FlowError(reason, products.log)
    return Area(counts, cells)


def floorplan(family: Family, netlist: bytes, part: str, *, congested: bool = False) -> Floorplan:
    """A congested design needs none, because it has a placer that spreads it."""
    if congested or not family.floorplan:
        return Floorplan(netlist)
    return family.floorplan(netlist, part)


def route_command(
    family: Family, device_options: Sequence[str], *, congested: bool = False
) -> tuple[str, ...]:
    if family.router is None:
        raise FlowError("no open tool routes this family")
    # The routed Fmax does not depend on the target frequency, so none is given.
    options = ["--json", NETLIST, "--report", "report.json", "--timing-allow-fail"]
    if family.read_sdf:
        options += ("--sdf", DELAYS)
    for option in {**(family.spreading if congested else {}), **family.routing}.items():
        options += option
    return family.router, *device_options, *options


def route_plan(
    command: Sequence[str], netlist: bytes, seed: int, files: Sequence[tuple[str, str]] = ()
) -> Plan:
    return Plan(
        kind="route",
        files={NETLIST: netlist} | {name: text.encode() for name, text in files},
        commands=((*command, "--seed", str(seed)),),
        products=("report.json", DELAYS) if DELAYS in command else ("report.json",),
    )


def read_clocks(family: Family, products: Products) -> list[Clock]:
    """Each clock's Fmax after routing. The log's earlier estimate after placement is never used."""
    log = products.log
    if "Routing complete" not in log:
        raise FlowError("nextpnr did not finish routing", log)
    if "Hold/min time violation" in log:
        raise FlowError("the routed design has a hold violation", log)
    if family.read_sdf:
        try:
            return family.read_sdf(products.read(DELAYS)).clocks()
        except ValueError as error:
            raise FlowError(str(error), log) from None
    clocks = json.loads(products.read("report.json"))["fmax"].values()
    return [Clock(None, clock["achieved"] or 0, clock["constraint"]) for clock in clocks]


def read_fmax(family: Family, products: Products) -> float:
    """The routed Fmax in MHz of a design with one clock."""
    clocks = read_clocks(family, products)
    if len(clocks) != 1 or not 0 < clocks[0].fmax_mhz < math.inf:
        raise FlowError("nextpnr gave no Fmax: it found no path between registers", products.log)
    return float(clocks[0].fmax_mhz)


def read_fill(family: Family, products: Products, reserved: Mapping[str, int]) -> float:
    """The share of the fullest kind of logic site that a routed design and its harness use."""
    sites = json.loads(products.read("report.json"))["utilization"]
    for kind in sites:
        sites[kind]["used"] -= reserved.get(kind, 0)
    for kind, blockers in family.blocked_sites.items():
        sites[kind]["used"] += sum(n * sites[other]["used"] for other, n in blockers.items())
    logic = [site for site in sites.values() if site["available"] > MIN_LOGIC_SITES]
    return max((site["used"] / site["available"] for site in logic), default=0)


def explain(failure: FlowError) -> FlowError:
    """A failed route as `DoesNotFit`, if its log shows that the device ran out of something."""
    for cell, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", failure.log):
        if int(used) > int(available):
            return DoesNotFit(f"needs {used} {cell} with the harness, of {available}", failure.log)
    if "Unable to find legal placement" in failure.log:
        return DoesNotFit("with the harness, nextpnr finds no room for some cells", failure.log)
    return failure
