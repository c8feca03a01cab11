"""Times the dashboard on large made-up workspaces: python -m benchmarks.dashboard"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.dashboard_support import LAPTOP, chromium, invent_sweep, open_page
from explore import Space, Workspace

ROWS = 10_000
REPEATS = 3
WIDE = {"c": "all", "d": "all", "width": "64,32", "adder": "all", "cores": "all"}
#: Every option of SipHash-2-4, so that thousands of rows compete on one front.
DEEP = dict.fromkeys(("arch", "cores", "final", "depth", "adder", "padding"), "all")
DEEP["width"] = "64,32"
DEEP |= {"keying": "all", "bus": "axi,bare", "d": "4,5"}
CASES = {
    "many fronts, --route auto": (WIDE, False),
    "many fronts, all routed": (WIDE, True),
    "few fronts, all routed": (DEEP, True),
}


def time_building(workspace: Workspace) -> tuple[float, float]:
    """Wall and CPU seconds of the whole command, in a new process."""
    command = [sys.executable, "-m", "explore", "dashboard", "--workspace", str(workspace.path)]
    start, before = time.perf_counter(), os.times()
    subprocess.check_output(command)
    wall, after = time.perf_counter() - start, os.times()
    user = after.children_user - before.children_user
    return wall, user + after.children_system - before.children_system


def time_opening(workspace: Workspace) -> tuple[float, float]:
    """Wall seconds from the address to the paint in a new browser, and the tab's CPU seconds."""
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        tab = page.context.new_cdp_session(page)
        tab.send("Performance.enable")
        start = time.perf_counter()
        open_page(page, workspace.path / "dashboard.html")
        wall = time.perf_counter() - start
        metrics = tab.send("Performance.getMetrics")["metrics"]
        return wall, next(item["value"] for item in metrics if item["name"] == "ProcessTime")


def main() -> None:
    for name, (axes, route_all) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            workspace = Workspace(folder)
            with workspace.store(create=True) as store:
                invent_sweep(store, Space(**axes).designs()[0][:ROWS], route_all=route_all)
            print(f"{len(workspace.rows()):,} rows, {name}")
            for step, timer in (("build", time_building), ("open", time_opening)):
                wall, cpu = zip(*(timer(workspace) for _ in range(REPEATS)), strict=True)
                spread = f"{min(wall):.1f} to {max(wall):.1f}"
                print(f"  {step:6}{median(wall):.1f} s ({spread}), {median(cpu):.1f} s of CPU")
            print(f"  size  {Path(folder, 'dashboard.html').stat().st_size / 1e6:.1f} MB")
    print(f"Load average {os.getloadavg()[1]:.1f} on {os.cpu_count()} CPUs")


if __name__ == "__main__":
    main()
