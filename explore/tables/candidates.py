"""The tables of SHA-3 candidates: Tillich's in standard cells, and Farahmand's on an FPGA."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isclose

from db.published import PUBLISHED, Cells
from reports.table import Table

from .columns import SPEEDUP_KILOBYTES
from .comparison import CYCLES, Comparison
from .counterparts import Reader
from .ranks import OUTLYING, median_ratio, outliers, spearman

#: Neither paper's cores pad or have a bus, so ours is an algorithm's bare core, except for these.
VARIANTS = {"sha256": "sha256-host-bare", "skein512-512": "skein512-256-bare"}
#: Why some of our figures differ much from Tillich's.
DIFFERENCES = {
    "sha256": "Our SHA-256 is pipelined as Ting's is, so each loop has one adder, and it stores a"
    " whole block that arrives 32 bits at a time.",
    "bmw256": "Yosys turns BMW's long sums into carry-save trees, where the paper has generic"
    " adders. It is also the paper's one core that got faster in layout, by 45%.",
    "luffa256": "Ours has no Luffa-224. On osu018 its fastest mapping is much larger for little"
    " more speed, so the row is a smaller one.",
    "echo256": "ECHO and SHAvite-3 each have one AES round in a cycle. Yet the paper's ECHO is much"
    " slower than its SHAvite-3, and it does not say why.",
    "skein512-512": "Ours is Skein-512-256, for which the paper's row stands in.",
}
OTHER_CYCLES = {"sha256": "Ours takes a cycle less: it adds to the hash during the last rounds."}
RANKED = {"ge": "area", "gbps": "throughput"}
OTHER_ARCHITECTURES = (
    "The paper's cores are George Mason University's, and ours have Tillich's architectures. Theirs"
    " read blocks over a 32- or 64-bit bus, and many unroll or fold the rounds otherwise."
)
NEEDS_BOARD = "The paper's figures come from runs on a board, and this table makes none."


def bare_core(row: Cells) -> tuple[str, ...]:
    return (VARIANTS.get(row["algorithm"], f"{row['algorithm']}-bare"),)


def _cycles_differ(row: Cells, theirs: Cells) -> bool:
    ours, published = row.get("cycles_per_block"), theirs.get("cycles_per_block")
    return bool(ours and published) and not isclose(ours or 0, published or 0)


@dataclass(frozen=True, kw_only=True)
class InCells(Comparison):
    """A comparison in standard cells. Our library is never the paper's, which is not public."""

    targets: tuple[str, ...] = ("osu018",)

    def __call__(self, reader: Reader) -> Table:
        table = super().__call__(reader)
        agreement = _agreement(table) if self.ratios else ()
        return replace(table, notes=[*agreement, *table.notes])

    def _differences(self, row: Cells, theirs: Cells) -> Iterator[str]:
        algorithm = theirs["algorithm"]
        yield DIFFERENCES.get(algorithm, "")
        if _cycles_differ(row, theirs):
            yield OTHER_CYCLES.get(algorithm, "Our cycles differ, and no cause is known.")

    def _why_unfair(self, name: str, row: Cells, theirs: Cells) -> str | None:
        unfinished = name not in CYCLES and row["fmax_mhz"] is None
        return "This area is not that of a fast mapping, and has no ratio." if unfinished else None


def _agreement(table: Table) -> Iterator[str]:
    """Notes on how well our ranks agree with the paper's. Our row follows each published one."""
    if any(row.get("stale") for row in table.rows):
        yield "The correlations include stale rows."
    both = list(zip(table.rows[1::2], table.rows[::2], strict=True))
    for field, name in RANKED.items():
        pairs = {
            theirs["label"]: (ours[field], float(theirs[field]))
            for ours, theirs in both
            if ours.get("gbps")
        }
        if (rho := spearman(pairs)) is None:
            continue
        named = ", ".join(f"{label} ({r:.2f})" for label, r in outliers(pairs).items())
        yield (
            f"Spearman's rank correlation with the paper in {name} is {rho:.2f}, over"
            f" {len(pairs)} of {len(both)} rows. The median ratio is"
            f" {median_ratio(pairs):.2f}. Outliers, {OUTLYING} times or more from it:"
            f" {named or 'none'}."
        )


@dataclass(frozen=True, kw_only=True)
class OtherArchitectures(Comparison):
    on_their_device: bool = False
    notes: tuple[str, ...] = (OTHER_ARCHITECTURES,)

    def _differences(self, row: Cells, theirs: Cells) -> Iterator[str]:
        if _cycles_differ(row, theirs):
            yield "The cycles differ because the architectures do."


IN_CELLS = ("block_bits", "cycles_per_block", "ge", "fmax_mhz", "gbps")
ON_ECP5 = ("luts", "brams", "ffs", "fmax_mhz", "gbps")
CANDIDATE_TABLES = (
    InCells(
        published=PUBLISHED["tillich-1"],
        figures=IN_CELLS,
        variants=bare_core,
        notes=("The paper's figures are after layout and ours before it, so there is no ratio.",),
    ),
    InCells(
        published=PUBLISHED["tillich-2"],
        figures=IN_CELLS,
        variants=bare_core,
        ratios=("cycles_per_block", "ge", "fmax_mhz", "gbps"),
        notes=(
            "Both sides are before layout. The paper's library is not public, its tools are"
            " commercial and its synthesis had to meet worst-case conditions, so compare the ratios"
            " with each other and not with 1.",
        ),
    ),
    OtherArchitectures(
        published=PUBLISHED["farahmand-1"],
        figures=("cycles_per_block", *ON_ECP5, "board_mhz", "formula_gbps", "board_gbps"),
        variants=bare_core,
        lacking="The board's clock and rates come from runs on a board, and this table makes none.",
    ),
    OtherArchitectures(
        published=PUBLISHED["farahmand-2"],
        figures=("bus_bits", "hash_cycles", "block_bits", "cycles_per_block", *ON_ECP5),
        variants=bare_core,
        ratios=("cycles_per_block",),
        lacking="Our cycles are counted in simulation, so there is no formula.",
    ),
    OtherArchitectures(
        published=PUBLISHED["farahmand-3"],
        figures=("fmax_mhz", "board_mhz", "second_board_mhz", "mean_mhz", "deviation_mhz"),
        variants=bare_core,
        lacking=NEEDS_BOARD,
    ),
    OtherArchitectures(
        published=PUBLISHED["farahmand-4"],
        figures=(*(f"speedup_{size}kb" for size in SPEEDUP_KILOBYTES), "gbps_single"),
        variants=bare_core,
        lacking=NEEDS_BOARD,
    ),
)
