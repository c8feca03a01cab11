"""Routes designs that are not in the calibration, and prints the errors for docs/estimates.md.

    python benchmarks/estimates.py [WORKSPACE]

It goes on where it stopped. Each estimate is what `explore list` says from the single core alone.
"""

import sys

from calibrate import SAMPLES

from db import Store
from explore import Design, Variant, Workspace
from explore.results.rows import Results
from reports.formats import Row

HELD_OUT = (
    "siphash-1-4-iterative-w64-x2",
    "siphash-4-8-iterative-w64-x5",
    "siphash-2-4-unrolled-w64-x2-shared-host-bare",
    "siphash-1-3-unrolled-w64-x4-shared-host-bare",
    "siphash-1-3-interleaved-w64-x4-lanes-host-bare",
    "halfsiphash-2-4-interleaved-x7",
    "siphash-2-3-interleaved-w64-x3",
    "siphash-1-4-interleaved-w64-x12",
    "siphash-1-3-pipeline-x2",
    "siphash-1-3-serial-w64-x16",
    "halfsiphash-1-3-serial-x9",
    "siphash-3-5-iterative-w64-x3-bare",
    "siphash-1-2-interleaved-w64-x5",
    "siphash-2-4-unrolled-w64-x2",
)


def estimates(workspace: Workspace, designs: list[Design]) -> list[Row]:
    with workspace.store() as store, Store(None) as singles:
        store.connection.backup(singles.connection)
        singles.connection.execute("DELETE FROM points WHERE variant != core")
        results = Results(singles)
        return [results.row_or_blank(design.point).as_dict() for design in designs]


def line(guess: Row, real: Row) -> list[str]:
    if not (guess["status"] == real["status"] == "ok" and real["basis"] == "routed"):
        return [f"estimated {guess['status']}, and is {real['status']}: {real['reason']}"]
    inside = (
        guess["luts_low"] <= real["luts"] <= guess["luts_high"]
        and guess["fmax_low"] <= real["fmax_mhz"] <= guess["fmax_high"]
    )
    luts, ffs, mhz = (f"{guess[n] / real[n] - 1:+.1%}" for n in ("luts", "ffs", "fmax_mhz"))
    interval = f"{guess['fmax_low']:.1f}..{guess['fmax_high']:.1f}"
    clock = f"{real['fmax_mhz']:.1f}", mhz, interval
    return [f"{real['luts']:,}", luts, ffs, *clock, "yes" if inside else "no"]


def main(workspace: Workspace) -> None:
    designs = [Design(Variant.parse(name)) for name in HELD_OUT]
    if any(design.variant.name in SAMPLES for design in designs):
        sys.exit("a design of the calibration cannot check it")
    measured = workspace.sweep([d.single_core for d in designs] + designs, route="all")
    rows = {(row["variant"], row["target"], row["flow"]): row for row in measured}
    print("| Variant | LUTs | Error | FF error | MHz | Error | Interval | Both inside |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for design, guess in zip(designs, estimates(workspace, designs), strict=True):
        print(f"| `{design.variant}` | {' | '.join(line(guess, rows[design.identity]))} |")


if __name__ == "__main__":
    main(Workspace(*sys.argv[1:]))
