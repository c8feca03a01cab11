"""Szefer's tables of AES and Whirlpool."""

from db.published import PUBLISHED, Cells
from db.published.szefer import PAPER

from .comparison import Comparison

NO_SLICES = "Our device has no Virtex slices, so our area is in LUTs and has no ratio."
#: The paper's Virtex-5 is no target. The first of these has six-input LUTs and like block RAMs.
TARGETS = ("xc7z020", "ecp5-85f")
BLOCK_RAMS = (
    "Our block RAMs are of 18 Kb. The published counts are as printed, and a Virtex-5's block has"
    " 36 Kb. No figure per slice or per LUT counts them."
)
#: Our designs, by the label of the row that they stand below.
DESIGNS = {
    PAPER.short: ("aes128", "aes128-depth2"),
    f"{PAPER.short} (dedicated check)": ("whirlpool-host-bare",),
    f"{PAPER.short} (Beneš network)": ("whirlpool-benes-host-bare",),
}


def _designs(row: Cells) -> tuple[str, ...]:
    return DESIGNS.get(row["label"], ())


AREA = ("slices", "luts", "ffs", "brams")
RATES = ("fmax_mhz", "mbps", "mbps_per_slice", "mbps_per_lut")
SZEFER_TABLES = (
    Comparison(
        published=PUBLISHED["szefer-3"],
        figures=(*AREA, "cycles_per_block", *RATES),
        variants=_designs,
        targets=TARGETS,
        lacking=NO_SLICES,
        notes=(
            BLOCK_RAMS,
            "Our area includes the RAM for the round keys, an output queue and AXI4-Lite registers."
            " aes128-depth2 has Ptab and Perm pipelined: a block takes 22 cycles, and its rate"
            " needs two blocks in flight.",
        ),
    ),
    Comparison(
        published=PUBLISHED["szefer-4"],
        figures=(*AREA, "cycles_per_byte", *RATES),
        variants=_designs,
        targets=TARGETS,
        lacking=NO_SLICES,
        notes=(BLOCK_RAMS, "Like the paper's, our cores here have no padding and no bus."),
    ),
)
