"""Lattice ECP5."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from ..tool import Tool, yowasp
from . import ecp5_die, ecp5_fences, ecp5_timing
from .family import (
    BITSTREAM,
    CONSTRAINTS,
    LAYOUT,
    Bitstream,
    Chip,
    Device,
    Family,
    Floorplan,
    Footprint,
    Pins,
)
from .pll import Pll, Setting
from .strategy import NO_WIDE_LUTS, PLACERS, ROUTER_2, Strategy

#: A part by our name or by Lattice's. Neither its package nor a UM's SERDES changes a figure.
SPELLING = re.compile(r"(?:ecp5|lfe5)(?:um?)?(-?5g)?-(\d\d)[fk]?(?:-(5g|\d)(?:[bmt]g\d{3}[ci]?)?)?")
PART = re.compile(r"LFE5(U|UM|UM5G)-(12|25|45|85)F-(\d)([BM]G)(\d{3})C?")
CARRY_MODEL = "read_verilog -defer +/lattice/ccu2c_sim.vh"


def _nextpnr_options(part: str) -> tuple[str, ...]:
    if not (match := PART.fullmatch(part)):
        raise ValueError(f"nextpnr does not know the part {part}")
    series, size, speed, package, balls = match.groups()
    device = f"--{size}k" if series == "U" else f"--{series.lower()}-{size}k"
    return device, "--package", {"BG": "CABGA", "MG": "CSFBGA"}[package] + balls, "--speed", speed


def _grades(size: int, *, balls: int, luts: int, brams: int, dsps: int) -> dict[str, Device]:
    """One size in each speed grade. The slowest has no suffix, and ECP5-5G counts as a grade."""
    parts = {f"ecp5-{size}f-{speed}": f"LFE5U-{size}F-{speed}BG{balls}C" for speed in "678"}
    if size > 12:
        parts[f"ecp5-{size}f-5g"] = f"LFE5UM5G-{size}F-8BG381C"
    device = partial(Device, family="ecp5", luts=luts, ffs=luts, brams=brams, dsps=dsps)
    return {
        name.removesuffix("-6"): device(part=part, nextpnr_options=_nextpnr_options(part))
        for name, part in parts.items()
    }


def _standard_name(text: str) -> str:
    if match := SPELLING.fullmatch(text):
        is_5g, size, grade = match.groups()
        if not is_5g or grade in (None, "8"):
            return f"ecp5-{size}f-{'5g' if is_5g else grade or 6}".removesuffix("-6")
    return text


def _pll_settings(oscillator_mhz: float) -> Iterator[Setting]:
    """Within the data sheet: a phase detector at 10 to 400 MHz, and a VCO at 400 to 800 MHz.

    ecppll lets the phase detector run slower, and the PLL may then never report a lock. CLKOP only
    closes the loop, so that CLKOS can divide the VCO by any whole number.
    """
    for reference in range(1, 129):
        detector_mhz = oscillator_mhz / reference
        if detector_mhz < 10 or oscillator_mhz > 400:
            continue
        # A VCO near the middle of its range is preferred.
        for feedback in sorted(range(1, 81), key=lambda n: abs(n * detector_mhz - 600)):
            vco_mhz = feedback * detector_mhz
            for output in range(1, 81):
                if 400 <= vco_mhz <= 800 and 10 <= vco_mhz / output <= 400:
                    dividers = {"CLKI_DIV": reference, "CLKOP_DIV": feedback, "CLKOS_DIV": output}
                    unshifted = {"CLKOP_CPHASE": feedback - 1, "CLKOS_CPHASE": output - 1}
                    yield Setting(vco_mhz / output, dividers | {"CLKFB_DIV": 1} | unshifted)


PLL = Pll(
    cell="EHXPLLL",
    candidates=_pll_settings,
    inputs={"CLKI": "pin"},
    outputs={"CLKOS": "core_clock", "LOCK": "locked"},
    feedback=("CLKOP", "CLKFB"),
    tied=dict.fromkeys(("RST", "STDBY", "PHASESEL0", "PHASESEL1", "PLLWAKESYNC", "ENCLKOP"), 0)
    | dict.fromkeys(("PHASEDIR", "PHASESTEP", "PHASELOADREG"), 1),
    parameters={"FEEDBK_PATH": "CLKOP", "OUTDIVIDER_MUXA": "DIVA", "OUTDIVIDER_MUXB": "DIVB"}
    | dict.fromkeys(("CLKOP_ENABLE", "CLKOS_ENABLE"), "ENABLED")
    | dict.fromkeys(("PLLRST_ENA", "INTFB_WAKE", "STDBY_ENABLE", "DPHASE_SOURCE"), "DISABLED"),
    attributes={"ICP_CURRENT": "12", "LPF_RESISTOR": "8"}
    | {"MFG_ENABLE_FILTEROPAMP": "1", "MFG_GMCREF_SEL": "2"},
)


def _chip(platform: Any, oscillator_pin: str) -> Chip | None:
    if getattr(platform, "family", None) != "ecp5":
        return None
    part = f"{platform.device}-{platform.speed}{platform.package}"
    return Chip("ecp5", part, _nextpnr_options(part), PLL)


def _floorplan(netlist: bytes, part: str) -> Floorplan:
    luts = {name: footprint.luts for name, footprint in FAMILY.cells.items()}
    return ecp5_fences.fence(netlist, ecp5_die.Die.of(part), luts)


def _lpf(pins: Pins, clock: str, mhz: float) -> Iterator[str]:
    for port, (pin, attributes) in pins.items():
        yield f'LOCATE COMP "{port}" SITE "{pin}";'
        if attributes:
            settings = " ".join(f"{name}={value}" for name, value in attributes.items())
            yield f'IOBUF PORT "{port}" {settings};'
    yield f'FREQUENCY PORT "{clock}" {mhz} MHZ;'


FAMILY = Family(
    title="ECP5",
    sources=(__name__, ecp5_die.__name__, ecp5_fences.__name__, ecp5_timing.__name__),
    devices={
        **_grades(85, balls=381, luts=83_640, brams=208, dsps=156),
        **_grades(45, balls=381, luts=43_848, brams=108, dsps=72),
        **_grades(25, balls=256, luts=24_288, brams=56, dsps=28),
        # nextpnr gives the 12F all of the 25F's fabric, but Lattice promises only this much.
        **_grades(12, balls=256, luts=12_000, brams=32, dsps=28),
    },
    standard_name=_standard_name,
    other_targets="an ECP5 with -7, -8 or -5g for its grade",
    synthesis="synth_ecp5",
    cells={
        "LUT4": Footprint(luts=1),
        "CCU2C": Footprint(luts=2),
        # Two slices hold the bits and a third the write port.
        "TRELLIS_DPR16X4": Footprint(luts=6),
        **dict.fromkeys(("PFUMX", "L6MUX21"), Footprint()),
        "TRELLIS_FF": Footprint(ffs=1),
        **dict.fromkeys(("DP16KD", "PDPW16KD"), Footprint(brams=1)),
        "MULT18X18D": Footprint(dsps=1),
    },
    carry_models=("read_verilog -defer +/lattice/common_sim.vh", CARRY_MODEL),
    tools={
        "nextpnr-ecp5": yowasp("nextpnr-ecp5", override="EXPLORE_NEXTPNR_ECP5"),
        "numba": Tool(package="numba"),  # It compiles the tiled flow's placer.
        "ecppack": yowasp("nextpnr-ecp5", "ecppack"),
    },
    router="nextpnr-ecp5",
    floorplan=_floorplan,
    clock_limit=ecp5_timing.clock_limit,
    spreading={"--placer": "static"},
    strategies=NO_WIDE_LUTS | PLACERS | ROUTER_2 | {"unfenced": Strategy(floorplanned=False)},
    bitstream=Bitstream(
        chip=_chip,
        constraints=_lpf,
        options=("--lpf", CONSTRAINTS, "--textcfg", LAYOUT),
        packer=("ecppack", "--compress", LAYOUT, BITSTREAM),
        suffix=".bit",
        netlist_models=("read_verilog -defer -DNO_INCLUDES +/lattice/common_sim.vh", CARRY_MODEL),
        ram_model="flows.families.ecp5_ram:Dp16kd",
    ),
)
