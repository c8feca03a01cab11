"""Times an export, and compares its Verilog's area with the measured one, for docs/export.md.

python benchmarks/export.py [VARIANT...]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from explore import Design, Variant, Workspace
from explore.export.rtl import export_rtl
from flows import open_flow
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.plan import Plan


def main(design: Design, scratch: Path) -> None:
    workspace = Workspace(scratch / "work")
    seconds = []
    for _ in range(2):
        started = time.monotonic()
        files = export_rtl(design, scratch / "out", workspace)
        seconds.append(round(time.monotonic() - started, 1))
    print(f"{design.variant}: {seconds[0]} s from an empty workspace, then {seconds[1]} s")

    (row,) = workspace.sweep([design], route="none")
    print(f"  measured: {row['luts']} LUTs, {row['ffs']} FFs, {row['brams']} block RAMs")
    family = FAMILIES[DEVICES[design.target].family]
    for path in (path for path in files if "Verilog" in files[path]):
        script = f"{family.synthesis} -top {path.stem}; delete t:$scopeinfo"
        plan = Plan(
            kind="synthesis",
            files={"design.v": path.read_bytes()},
            commands=(("yosys", "-p", f"{script}; tee -o cells.json stat -json", "design.v"),),
            products=("cells.json",),
        )
        area = open_flow.read_area(family, workspace.runner().run(plan), state_bits=0)
        print(f"  {path.name}: {area.counts}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["siphash-2-4-iterative", "siphash-2-4-interleaved"]:
        with TemporaryDirectory() as folder:
            main(Design(Variant.parse(name)), Path(folder))
