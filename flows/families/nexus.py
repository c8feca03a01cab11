"""Lattice Nexus (CrossLink-NX)."""

from ..tool import yowasp
from .family import Device, Family, Footprint
from .sdf import Pin, TimingGraph
from .strategy import NO_WIDE_LUTS

PART = "LIFCL-40-7BG400C"
#: nextpnr picks no Nexus pins by itself. L13 leads to the global clock network.
HARNESS_PINS = {"clk": "L13", "rst": "G19", "serial_in": "F16", "serial_out": "F18"}
HARNESS_PDC = "".join(
    f"ldc_set_location -site {{{pin}}} [get_ports {port}]\n" for port, pin in HARNESS_PINS.items()
)
#: Yosys ties the unused carry input of each chain's first cell to 0, which nextpnr refuses.
#: These commands replace each such cell by one whose carry input is open.
OPEN_CARRY_INPUTS = (
    "design -push",
    "read_verilog <<END",
    "module CCU2(input A0, B0, C0, D0, A1, B1, C1, D1, CIN, output S0, S1, COUT);",
    '  parameter INIT0 = "", INIT1 = "", INJECT = "";',
    "  CCU2 #(.INIT0(INIT0), .INIT1(INIT1), .INJECT(INJECT)) _TECHMAP_REPLACE_(",
    "    .A0(A0), .B0(B0), .C0(C0), .D0(D0), .A1(A1), .B1(B1), .C1(C1), .D1(D1),",
    "    .S0(S0), .S1(S1), .COUT(COUT));",
    "endmodule",
    "END",
    "design -save open_carry",
    "design -pop",
    "techmap -max_iter 1 -map %open_carry t:CCU2 r:INIT0=0xFFFF %i",
)
#: Project Oxide has no setup time for a LUT RAM's write enable. This is that of a flip-flop's
#: reset in grade 7, which enters a slice by the same pin.
WRITE_ENABLE_SETUP_PS = 261


class Timing(TimingGraph):
    """nextpnr does not time the paths that end at a LUT RAM's write enable."""

    def time_input(self, pin: Pin, kind: str) -> bool:
        if (kind, pin.name) == ("RAMW", "LSR"):
            self.setups[pin] = Pin(pin.cell, "CLK"), WRITE_ENABLE_SETUP_PS
            return True
        # nextpnr wires up the multipliers' cascade inputs even in modes that do not use them.
        return kind.startswith(("MULT", "PREADD", "ACC"))


FAMILY = Family(
    title="Nexus",
    sources=(__name__, TimingGraph.__module__),
    devices={
        "lifcl-40": Device(
            part=PART,
            family="nexus",
            # The default router of nextpnr 0.11.1 finds no way from a clock pin to its buffer.
            nextpnr_options=("--device", PART, "--pdc", "pins.pdc", "--router", "router1"),
            nextpnr_files=(("pins.pdc", HARNESS_PDC),),
            luts=32_256,
            ffs=32_256,
            brams=84,
            dsps=56,
        )
    },
    synthesis="synth_nexus -noiopad",
    cells={
        **dict.fromkeys(("LUT4", "INV"), Footprint(luts=1)),
        **dict.fromkeys(("CCU2", "WIDEFN9"), Footprint(luts=2)),
        # Two slices hold the bits and a third the write port.
        "DPR16X4": Footprint(luts=6),
        **dict.fromkeys(("VHI", "VLO"), Footprint()),
        **{f"FD1P3{reset}X": Footprint(ffs=1) for reset in "BDIJ"},
        **dict.fromkeys(("DP16K", "PDP16K", "PDPSC16K"), Footprint(brams=1)),
        # Multipliers are counted in blocks of 18 by 18 bits.
        "MULT9X9": Footprint(dsps=0.5),
        **dict.fromkeys(("MULT18X18", "MULTPREADD18X18", "MULTADDSUB18X18"), Footprint(dsps=1)),
        **dict.fromkeys(("MULT18X36", "MULTADDSUB9X9WIDE"), Footprint(dsps=2)),
        **dict.fromkeys(("MULT36X36", "MULTADDSUB36X36"), Footprint(dsps=4)),
    },
    finishing=(*OPEN_CARRY_INPUTS, "iopadmap -bits -inpad IB O:I -outpad OB I:O harness"),
    tools={
        "nextpnr-nexus": yowasp("nextpnr-nexus", override="EXPLORE_NEXTPNR_NEXUS", extra="nexus")
    },
    router="nextpnr-nexus",
    strategies=NO_WIDE_LUTS,
    read_sdf=Timing.read,
    blocked_sites={"OXIDE_COMB": {"RAMW": 2}},
)
