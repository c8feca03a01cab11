"""Farahmand, Homsirikamol and Gaj's round-two SHA-3 candidates, run on a Zedboard."""

from collections.abc import Sequence
from statistics import stdev

from .record import Cells, Derived, Paper, PublishedTable, block_rate
from .welte import ZEDBOARD

PAPER = Paper(
    key="farahmand-testbed",
    authors=("Farnoud Farahmand", "Ekawat Homsirikamol", "Kris Gaj"),
    title="A Zynq-based Testbed for the Experimental Benchmarking of Algorithms Competing in"
    " Cryptographic Contests",
    details={"year": "2016"},
)
COMMON = {"device": ZEDBOARD, "flow": "vivado"}
BOARDS = ("board_mhz", "second_board_mhz")
FORMULA = block_rate("formula_gbps", "board_mhz")
#: More than the rounding of the clock and of the rate can explain.
ROUNDING = 1.002


def _within_formula(row: Cells, table: Sequence[Cells]) -> str | None:
    ceiling = FORMULA.compute(row)
    if ceiling is None or row["board_gbps"] <= ceiling * ROUNDING:
        return None
    return f"The timed {row['board_gbps']} Gb/s is above the {ceiling:.3f} that the clock allows."


def _same_first_board(row: Cells, table: Sequence[Cells]) -> str | None:
    first, third = (t.row(row["algorithm"])["board_mhz"] for t in (CLOCKS, TWO_BOARDS))
    if first == third:
        return None
    return f"The first board reaches {first} MHz in Table I, but {third} MHz in Table III."


def _block(row: Cells) -> Cells:
    return {name: CYCLES.row(row["algorithm"])[name] for name in ("block_bits", "cycles_per_block")}


CLOCKS = PublishedTable(
    name="farahmand-1",
    paper=PAPER,
    place="Table I",
    title="Clock and throughput of SHA-3 candidates, by timing analysis and on a board",
    common=COMMON,
    extend=_block,
    checks=(FORMULA, _within_formula, _same_first_board),
    notes=("Both throughputs are at the board's clock, which holds for that one chip only.",),
)
CYCLES = PublishedTable(
    name="farahmand-2",
    paper=PAPER,
    place="Table II",
    title="Cycles that SHA-3 candidates take for N blocks",
    common=COMMON,
    notes=("The paper prints throughput as a formula: block bits over cycles and clock period.",),
)
TWO_BOARDS = PublishedTable(
    name="farahmand-3",
    paper=PAPER,
    place="Table III",
    title="Highest working clock of SHA-3 candidates on two boards",
    common=COMMON,
    checks=(
        Derived("mean_mhz", "The mean", BOARDS, lambda a, b: (a + b) / 2),
        Derived("deviation_mhz", "The standard deviation", BOARDS, lambda a, b: stdev((a, b))),
        _same_first_board,
    ),
)
SPEEDUPS = PublishedTable(
    name="farahmand-4",
    paper=PAPER,
    place="Table IV",
    title="Speed-up of SHA-3 candidates over software on the board, by message size",
    common=COMMON,
    notes=("The software ran on a Cortex-A9 at 667 MHz. The paper leaves out Grøstl here.",),
)
TABLES = (CLOCKS, CYCLES, TWO_BOARDS, SPEEDUPS)
