"""Routes real multi-core designs, and writes the samples that estimates are fitted to.

    python benchmarks/calibrate.py [WORKSPACE]

It goes on where it stopped. benchmarks/estimates.py checks the result on other designs.
"""

import json
import sys

from explore import Design, Variant, Workspace
from explore.results.estimates import calibration
from flows.tools import TOOLS
from reports.formats import Row

SAMPLES = (
    "siphash-2-4-iterative-w64-x2",
    "siphash-1-3-iterative-w64-x8",
    "siphash-2-3-iterative-w64-x12",
    "siphash-1-3-unrolled-w64-x2",
    "siphash-2-4-interleaved-w64-x2",
    "siphash-2-4-interleaved-w64-x4",
    "siphash-1-4-interleaved-w64-x3",
    "siphash-1-3-interleaved-w64-x6",
    "siphash-2-4-interleaved-w64-x16-lanes-host-bare",
    "siphash-2-4-serial-w64-x16",
)


def figures(row: Row) -> Row:
    if row["basis"] != "routed":
        sys.exit(f"{row['variant']} was not routed: {row['reason']}")
    exact = {name: row[name] for name in ("arch", "cores", "luts", "ffs")}
    return exact | {"fmax_mhz": round(row["fmax_mhz"], 2)}


def main(workspace: Workspace) -> None:
    designs = [Design(Variant.parse(name)) for name in SAMPLES]
    measured = workspace.sweep([d.single_core for d in designs] + designs, route="all")
    rows = {row["variant"]: row for row in measured}
    samples = [
        {"variant": design.variant.name, "target": design.target}
        | {"several": figures(rows[design.variant.name])}
        | {"single": figures(rows[design.single_core.variant.name])}
        for design in designs
    ]
    tools = [TOOLS[name].version for name in ("yosys", "nextpnr-ecp5")]
    record = {"family": "ecp5", "flow": "open", "tools": tools, "samples": samples}
    calibration.SAMPLES.write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main(Workspace(*sys.argv[1:]))
