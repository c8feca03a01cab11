"""Every table by its name, and our designs in each of the papers' tables."""

from collections.abc import Callable

from db.published import PUBLISHED, Cells
from db.published.welte import ZCU106
from reports.table import Table

from .candidates import CANDIDATE_TABLES
from .comparison import Comparison
from .counterparts import Reader
from .szefer import NO_SLICES, SZEFER_TABLES
from .user_rows import imported_table, own_cores_table
from .welte_registers import NAME as REGISTERS
from .welte_registers import REPRODUCTION, WithRegisters, registers_table
from .welte_system import PLOTS, SystemThroughput

#: Welte's arrangement of rounds, in the form whose routes of several cores calibrate estimates.
WELTE_DESIGN = "{algorithm}-unrolled-w64-x{cores}-plain-host"
INTERLEAVED = "{algorithm}-interleaved-w64-x1"
ITERATIVE = "{algorithm}-iterative-w64-x1"

DMA_LIMITED = {(ZCU106, "fmax_mhz"): "No ratio of clocks: the paper's is that of its DMAs."}


def welte_design(row: Cells) -> tuple[str, ...]:
    return (WELTE_DESIGN.format_map({"cores": 1} | row),)


def _siphash_designs(row: Cells) -> tuple[str, ...]:
    return (*welte_design(row), ITERATIVE.format_map(row), INTERLEAVED.format_map(row))


COMPARISONS = (
    WithRegisters(
        published=PUBLISHED["welte-2"],
        figures=("fmax_mhz", "luts", "luts_percent", "ffs", "ffs_percent", "brams"),
        variants=lambda row: (REPRODUCTION.format_map(row),),
        ratios=("fmax_mhz", "luts", "ffs"),
        unfair=DMA_LIMITED,
        notes=(
            "Ours is the paper's architecture, with its bus wrapper. The table"
            f" {REGISTERS} accounts for the difference in flip-flops.",
        ),
    ),
    SystemThroughput(
        published=PUBLISHED["welte-3"],
        figures=(
            *("cores", "gbps", "modelled_gbps", "error_percent", "limit"),
            *("gbps_single", "speedup", "software_gbps"),
        ),
        lacking="Our rate is the fabric's, with no memory system, so it has no ratio or speed-up.",
        variants=welte_design,
        on_their_device=False,
    ),
    Comparison(
        published=PUBLISHED["welte-4"],
        figures=("cycles_per_byte", "fmax_mhz", "luts", "ffs", "brams", "gbps", "gbps_single"),
        variants=_siphash_designs,
        ratios=("cycles_per_byte",),
        on_their_device=False,
        notes=(
            "Only cycles per byte compare between these rows. The areas and clocks come from"
            " different devices and tools, and one family's LUT is not another's.",
            "Our unrolled core has Welte's rounds and two more stages of registers; the other two"
            " also pad in hardware. The interleaved core needs several messages at once: One"
            " message is its rate on one. Ratios are against Welte's rows.",
        ),
    ),
    *CANDIDATE_TABLES,
    *SZEFER_TABLES,
    Comparison(
        published=PUBLISHED["ting"],
        figures=("slices", "luts", "brams", "cycles_per_block", "fmax_mhz", "mbytes_per_s"),
        variants=lambda row: ("sha256",) if "timing analysis" in row["label"] else (),
        ratios=("cycles_per_block",),
        lacking=NO_SLICES,
    ),
)
RECIPES: dict[str, Callable[[Reader], Table]] = {
    **{comparison.published.name: comparison for comparison in COMPARISONS},
    REGISTERS: registers_table,
    **{plot.name: plot for plot in PLOTS},
    "imported": imported_table,
    "own": own_cores_table,
}
