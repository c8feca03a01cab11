"""Lattice iCE40."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..tool import yowasp
from .family import BITSTREAM, CONSTRAINTS, LAYOUT, Bitstream, Chip, Device, Family, Footprint, Pins
from .pll import Pll, Setting
from .strategy import PLACERS, ROUTER_2

#: nextpnr's name for the die in each device. Some dies are also sold as a smaller device.
DIES = {
    **{f"iCE40{die.upper()}": die for die in ("lp384", "lp1k", "lp8k", "hx1k", "hx8k", "up5k")},
    **{"iCE40LP4K": "lp8k", "iCE40HX4K": "hx8k", "iCE40UP3K": "up5k"},
    **{f"iCE5LP{size}K": "u4k" for size in (1, 2, 4)},
}
#: By package, the pin whose input buffer the device's only PLL takes for itself.
PLL_PADS = {"SG48": "35"}
FF_MODES, FF_RESETS = ("", "N", "E", "NE"), ("", "SR", "SS", "R", "S")


def _nextpnr_options(device: str, package: str) -> tuple[str, ...]:
    if device not in DIES:
        raise ValueError(f"nextpnr does not know the part {device}")
    pinout = ":4k" if device in ("iCE40LP4K", "iCE40HX4K") else ""
    return f"--{DIES[device]}", "--package", package.lower() + pinout


def _device(device: str, package: str, *, luts: int, brams: int) -> Device:
    sized = Device(part=f"{device}-{package}", family="ice40", luts=luts, ffs=luts, brams=brams)
    return replace(sized, nextpnr_options=_nextpnr_options(device, package))


def _pll_settings(oscillator_mhz: float) -> Iterator[Setting]:
    for reference in range(16):
        detector_mhz = oscillator_mhz / (reference + 1)
        if detector_mhz < 10 or oscillator_mhz > 133:
            continue
        filter_range = 1 + bisect_right((17, 26, 44, 66, 101), detector_mhz)
        for feedback in range(128):
            vco_mhz = detector_mhz * (feedback + 1)
            for output in range(1, 7):
                if 533 <= vco_mhz <= 1066 and 16 <= vco_mhz / 2**output <= 275:
                    dividers = {"DIVR": reference, "DIVF": feedback, "DIVQ": output}
                    yield Setting(vco_mhz / 2**output, dividers | {"FILTER_RANGE": filter_range})


PLL = Pll(
    cell="SB_PLL40_CORE",
    candidates=_pll_settings,
    inputs={"REFERENCECLK": "pin"},
    outputs={"PLLOUTGLOBAL": "core_clock", "LOCK": "locked"},
    tied={"RESETB": 1, "BYPASS": 0},
    parameters={"FEEDBACK_PATH": "SIMPLE"},
)
#: On the PLL's own pad the oscillator reaches the fabric only through the PLL's port A.
PAD_PLL = replace(
    PLL,
    cell="SB_PLL40_2_PAD",
    inputs={"PACKAGEPIN": "pin"},
    outputs={"PLLOUTGLOBALA": "oscillator", "PLLOUTGLOBALB": "core_clock", "LOCK": "locked"},
)


def _chip(platform: Any, oscillator_pin: str) -> Chip | None:
    if not getattr(platform, "device", "").startswith("iCE"):
        return None
    device, package = platform.device, platform.package
    pll = PAD_PLL if PLL_PADS.get(package.upper()) == oscillator_pin else PLL
    return Chip("ice40", f"{device}-{package}", _nextpnr_options(device, package), pll)


def _pcf(pins: Pins, clock: str, mhz: float) -> Iterator[str]:
    for port, (pin, attributes) in pins.items():
        yield f"set_io -pullup {'yes' if attributes.get('PULLUP') else 'no'} {port} {pin}"
    yield f"set_frequency {clock} {mhz}"


FAMILY = Family(
    title="iCE40",
    sources=(__name__,),
    devices={
        "ice40-hx8k": _device("iCE40HX8K", "CT256", luts=7_680, brams=32),
        "ice40-up5k": _device("iCE40UP5K", "SG48", luts=5_280, brams=30),
    },
    synthesis="synth_ice40",
    cells={
        "SB_LUT4": Footprint(luts=1),
        # A carry shares a logic cell only with a LUT of the same inputs. Alone, it fills one.
        "$__ICE40_CARRY_WRAPPER": Footprint(luts=1),
        "SB_CARRY": Footprint(luts=1),
        **{f"SB_RAM40_4K{edges}": Footprint(brams=1) for edges in ("", "NR", "NW", "NRNW")},
        **{f"SB_DFF{mode}{reset}": Footprint(ffs=1) for mode in FF_MODES for reset in FF_RESETS},
    },
    pairing=("ice40_wrapcarry",),
    tools={
        "nextpnr-ice40": yowasp("nextpnr-ice40", override="EXPLORE_NEXTPNR_ICE40"),
        "icepack": replace(yowasp("nextpnr-ice40", "icepack"), tells_version=False),
    },
    router="nextpnr-ice40",
    strategies=PLACERS | ROUTER_2,
    bitstream=Bitstream(
        chip=_chip,
        constraints=_pcf,
        options=("--pcf", CONSTRAINTS, "--asc", LAYOUT),
        packer=("icepack", LAYOUT, BITSTREAM),
        suffix=".bin",
        netlist_models=("read_verilog -defer +/ice40/cells_sim.v",),
    ),
)
