"""AMD 7-series and UltraScale(+). Yosys gives their area, and only Vivado routes them."""

import re
from dataclasses import replace

from .family import Device, Family, Footprint, VivadoNeeds
from .strategy import NO_WIDE_LUTS

#: A part with its package and speed grade, as Vivado spells it. The group marks a 7-series part.
#: The pattern admits no character that is special in Tcl or in a path.
FULL_PART = re.compile(
    r"x(?:[acq]|qr)(?:(7[akvsz])|[akvzs]u|[uk]\d)[a-z0-9_-]{5,30}-\d[a-z0-9-]{0,12}"
)
SYNTHESIS = "synth_xilinx -family {} -flatten -noiopad -noclkbuf -nodsp"
CELLS = {
    **dict.fromkeys(("INV", *(f"LUT{inputs}" for inputs in range(1, 7))), Footprint(luts=1)),
    # These sit beside the LUTs that feed them.
    **dict.fromkeys(("CARRY4", "CARRY8", "MUXF7", "MUXF8", "MUXF9"), Footprint()),
    **{f"FD{kind}E{edge}": Footprint(ffs=1) for kind in "RSCP" for edge in ("", "_1")},
    **dict.fromkeys(("DSP48E1", "DSP48E2"), Footprint(dsps=1)),
    "SRL16E": Footprint(luts=1, shifted_bits=16),
    "SRLC32E": Footprint(luts=1, shifted_bits=32),
    **dict.fromkeys(("RAM32X1S", "RAM64X1S"), Footprint(luts=1)),
    **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), Footprint(luts=2)),
    **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), Footprint(luts=4)),
    **dict.fromkeys(
        ("RAM32M16", "RAM64M8", "RAM256X1D", "RAM512X1S", "RAM32X16DR8", "RAM64X8SW"),
        Footprint(luts=8),
    ),
    # Block RAM is counted in blocks of 18 Kb, two to a tile.
    **dict.fromkeys(("RAMB18E1", "RAMB18E2"), Footprint(brams=1)),
    **dict.fromkeys(("RAMB36E1", "RAMB36E2"), Footprint(brams=2)),
}


def _full_part(name: str) -> Device | None:
    if not (match := FULL_PART.fullmatch(name)):
        return None
    # Targets are typed in any case, but Vivado has capitals in grades such as -1L.
    part = re.sub(r"-\d[a-z]+|_civ", lambda grade: grade[0].upper(), name)
    return Device(part=part, family="xc7" if match[1] else "xcup")


XC7Z020 = Device(
    part="xc7z020clg484-1", family="xc7", luts=53_200, ffs=106_400, brams=280, dsps=220
)
XCZU7EV = Device(
    part="xczu7ev-ffvc1156-2-e", family="xcup", luts=230_400, ffs=460_800, brams=624, dsps=1_728
)
SERIES_7 = Family(
    title="7-series",
    sources=(__name__,),
    devices={"xc7z020": XC7Z020},
    unlisted=_full_part,
    synthesis=SYNTHESIS.format("xc7"),
    cells=CELLS,
    carry_models=("read_verilog -defer +/xilinx/cells_sim.v",),
    strategies=NO_WIDE_LUTS,
    vivado=VivadoNeeds(clock_buffer="BUFGCTRL", gibibytes=4),
)
ULTRASCALE = replace(
    SERIES_7,
    title="UltraScale",
    devices={"xczu7ev": XCZU7EV},
    other_targets="a 7-series or UltraScale part such as xc7a35tcpg236-1",
    synthesis=SYNTHESIS.format("xcup"),
    vivado=VivadoNeeds(clock_buffer="BUFGCE", gibibytes=8),
)
