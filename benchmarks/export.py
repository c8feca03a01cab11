"""Times an export, and compares its Verilog's area with the measured one, for docs/export.md.

python benchmarks/export.py [VARIANT...]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from explore import Design, Variant, Workspace
from explore.export.rtl import Bundle, export_rtl
from flows import open_flow
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.plan import Plan
from flows.rtlil import FORGET_INITIAL_VALUES, script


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

    def area(text: bytes, top: str, *reading: str) -> dict[str, int]:
        mapping = (f"{family.synthesis} -top {top}", "delete t:$scopeinfo", *family.pairing)
        steps = script(*reading, *mapping, "tee -o cells.json stat -json")
        plan = Plan(
            kind="synthesis",
            files={"design": text, "area.ys": steps},
            commands=(("yosys", "area.ys"),),
            products=("cells.json",),
        )
        return open_flow.read_area(family, workspace.runner().run(plan), state_bits=0).counts

    for path in (path for path in files if "Verilog" in files[path]):
        print(f"  {path.name}: {area(path.read_bytes(), path.stem, 'read_verilog design')}")

    # ABC's result depends on the order of the cells, and so on their names.
    measured = Bundle(design).measured.rtlil
    for seed in (1, 2, 3):
        rename = ("proc", "flatten", f"rename -scramble-name -seed {seed} c:* w:* x:* %d")
        renamed = area(measured, "top", "read_rtlil design", *FORGET_INITIAL_VALUES, *rename)
        print(f"  the measured RTLIL with other names: {renamed}")


if __name__ == "__main__":
    for name in sys.argv[1:] or [
        "siphash-2-4-iterative",
        "siphash-2-4-interleaved",
        "siphash-2-4-serial",
    ]:
        with TemporaryDirectory() as folder:
            main(Design(Variant.parse(name)), Path(folder))
