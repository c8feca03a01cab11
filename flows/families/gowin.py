"""Gowin. The PLL's limits and the added delays are those of the one listed part."""

import re
from collections.abc import Iterator
from typing import Any

from ..tool import Tool, yowasp
from .family import BITSTREAM, CONSTRAINTS, LAYOUT, Bitstream, Chip, Device, Family, Footprint, Pins
from .pll import Pll, Setting
from .sdf import Pin, TimingGraph
from .strategy import NO_WIDE_LUTS

PART = "GW1NR-LV9QN88PC6/I5"
OPTIONS = ("--device", PART, "--vopt", "family=GW1N-9C")
#: nextpnr picks no Gowin pins by itself. Pin 52 leads to the global clock network.
HARNESS_PINS = {"clk": 52, "rst": 4, "serial_in": 18, "serial_out": 17}
HARNESS_CST = "".join(f'IO_LOC "{port}" {pin};\n' for port, pin in HARNESS_PINS.items())

#: Apicula's slowest delays for the GW1N-9C in grade C6/I5, in picoseconds.
LUT_I3_PS = 626
LUT_RAM_READ_PS, LUT_RAM_CLOCK_PS, BLOCK_RAM_CLOCK_PS = 281, 393, 3460
RAM_SETUP_PS = 43
LUT_RAM = re.compile(r"RAM16SDP[124]")
BLOCK_RAM = re.compile(r"(SP|SDP|DP)(X9)?B?")


class Timing(TimingGraph):
    """nextpnr times neither the LUT that it puts before a lone flip-flop, nor many RAM pins."""

    def time_output(self, pin: Pin, kind: str) -> None:
        cell = pin.cell
        if cell.endswith("_passthrough_lut$"):
            self.arcs[pin] = {Pin(cell, "I3"): LUT_I3_PS}
        elif LUT_RAM.fullmatch(kind):
            # Each bit but the first takes its address through a LUT that is a cell of its own.
            bit = re.sub(r"\D", "", pin.name)
            self.arcs[pin] = {Pin(cell, "CLK"): LUT_RAM_CLOCK_PS}
            for n in range(4):
                self.arcs[pin][Pin(cell, f"RAD[{n}]")] = LUT_RAM_READ_PS
                self.arcs[pin][Pin(f"{cell}_LUT{bit}", f"I{n}")] = LUT_RAM_READ_PS
        elif BLOCK_RAM.fullmatch(kind) and pin not in self.arcs:
            clock = "CLK" if kind.startswith("SP") else "CLKA" if "DOA" in pin.name else "CLKB"
            self.arcs[pin] = {Pin(cell, clock): BLOCK_RAM_CLOCK_PS}

    def time_input(self, pin: Pin, kind: str) -> bool:
        if LUT_RAM.fullmatch(kind):
            clock = "CLK"
        elif BLOCK_RAM.fullmatch(kind) and re.fullmatch(r"(ADB|DI)\d+", pin.name):
            clock = "CLK" if kind.startswith("SP") else "CLKB" if "ADB" in pin.name else "CLKA"
        else:
            return False
        self.setups[pin] = Pin(pin.cell, clock), RAM_SETUP_PS
        return True


def _pll_settings(oscillator_mhz: float) -> Iterator[Setting]:
    for reference in range(64):
        detector_mhz = oscillator_mhz / (reference + 1)
        if detector_mhz < 3 or oscillator_mhz > 400:
            continue
        for feedback in range(64):
            mhz = detector_mhz * (feedback + 1)
            for output in (2, 4, 8, *range(16, 129, 16)):
                if 3.125 < mhz < 600 and 400 < mhz * output < 1200:
                    dividers = {"IDIV_SEL": reference, "FBDIV_SEL": feedback, "ODIV_SEL": output}
                    yield Setting(mhz, dividers)


SELECTORS = {"FBDSEL": 6, "IDSEL": 6, "ODSEL": 6, "PSDA": 4, "DUTYDA": 4, "FDLY": 4}
PLL = Pll(
    cell="rPLL",
    candidates=_pll_settings,
    inputs={"CLKIN": "pin"},
    outputs={"CLKOUT": "core_clock", "LOCK": "locked"},
    tied=dict.fromkeys(("RESET", "RESET_P", "CLKFB", *SELECTORS), 0),
    widths=SELECTORS,
    parameters={"DEVICE": "GW1NR-9C"},
    oscillator_parameters=("FCLKIN",),
)


def _chip(platform: Any, oscillator_pin: str) -> Chip | None:
    if not getattr(platform, "part", "").startswith("GW"):
        return None
    if (platform.part, platform.family) != (PART, "GW1NR-9C"):
        raise ValueError(f"it has another Gowin part than the GW1NR-9C's {PART}")
    return Chip("gowin", PART, OPTIONS, PLL)


def _cst(pins: Pins, clock: str, mhz: float) -> Iterator[str]:
    for port, (pin, attributes) in pins.items():
        yield f'IO_LOC "{port}" {pin};'
        yield from (f'IO_PORT "{port}" {name}={value};' for name, value in attributes.items())


FAMILY = Family(
    title="Gowin",
    sources=(__name__, TimingGraph.__module__),
    devices={
        "gw1nr-9": Device(
            part=PART,
            family="gowin",
            nextpnr_options=(*OPTIONS, "--vopt", "cst=pins.cst"),
            nextpnr_files=(("pins.cst", HARNESS_CST),),
            luts=8_640,
            ffs=6_480,
            brams=26,
        )
    },
    synthesis="synth_gowin -noiopads -setundef",
    cells={
        **dict.fromkeys(("LUT1", "LUT2", "LUT3", "LUT4", "ALU"), Footprint(luts=1)),
        # Four LUTs hold the bits, and nextpnr leaves the rest of their tile empty.
        **dict.fromkeys(("RAM16SDP1", "RAM16SDP2", "RAM16SDP4"), Footprint(luts=8)),
        **dict.fromkeys(("VCC", "GND", *(f"MUX2_LUT{n}" for n in range(5, 9))), Footprint()),
        **{f"DFF{kind}{e}": Footprint(ffs=1) for kind in ("", *"SRPC") for e in ("", "E")},
        **dict.fromkeys(("SP", "SPX9", "SDPB", "SDPX9B", "DPB", "DPX9B"), Footprint(brams=1)),
    },
    finishing=(
        "iopadmap -bits -inpad IBUF O:I -outpad OBUF I:O harness",
        # nextpnr has no timing for a smaller LUT. The bitstream is the same either way.
        *(f"chtype -map LUT{inputs} LUT4" for inputs in (1, 2, 3)),
    ),
    tools={
        "nextpnr-gowin": yowasp(
            "nextpnr-himbaechel-gowin", override="EXPLORE_NEXTPNR_GOWIN", extra="gowin"
        ),
        "gowin_pack": Tool(
            package="apycula", python_arguments=("-m", "apycula.gowin_pack"), extra="gowin"
        ),
    },
    router="nextpnr-gowin",
    strategies=NO_WIDE_LUTS,
    read_sdf=Timing.read,
    blocked_sites={"LUT4": {"ALU": 1, "RAM16SDP4": 4}},
    bitstream=Bitstream(
        chip=_chip,
        constraints=_cst,
        options=("--vopt", f"cst={CONSTRAINTS}", "--write", LAYOUT),
        packer=("gowin_pack", "--device", "GW1N-9C", "--output", BITSTREAM, LAYOUT),
        suffix=".fs",
        netlist_models=("read_verilog -defer +/gowin/cells_sim.v",),
        ram_model="flows.families.gowin_ram:GowinRam",
        blind_to_pll=True,
        # The author of nextpnr's Gowin timing found it about this much faster than Gowin's own.
        clock_margin=0.2,
    ),
)
