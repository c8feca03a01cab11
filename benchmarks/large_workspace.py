"""Times commands on 10,000 and on 100,000 made-up rows, for docs/performance.md and figures.md.

    python benchmarks/large_workspace.py [FOLDER [ROWS...]]

The rows are those of a sweep: each core is routed, and estimated 2 to 16 times.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from dashboard_support import invent_sweep

from explore import Space, Workspace

ROWS = (10_000, 100_000)
COMMANDS = (
    "list --c 2 --d 4",
    "list --where luts<=1000",
    "list --pareto",
    "pick",
    "pick --where luts<=4000 --maximize gbps",
    "list",
    "list --format json",
    "list --format csv",
    "list --format latex",
    "table welte-4 --with own,imported",
    "plot -o {folder}/figure.pdf",
    "reproduce {folder} --sample 5 --dry-run",
)


def fill(workspace: Workspace, rows: int) -> None:
    axes = {"c": "all", "d": "all", "cores": "all", "padding": "all", "adder": "all"}
    axes["arch"] = "iterative,unrolled,interleaved"
    spaces = (
        Space(target=target, bus=bus, digest=digest, **axes)
        for target in ("ecp5-85f", "ecp5-45f", "ecp5-25f")
        for bus in ("axi", "bare")
        for digest in (64, 128)
    )
    designs = (design for space in spaces for design in space.designs()[0])
    with workspace.store(create=True) as store:
        invent_sweep(store, islice(designs, rows), seeds=1)


def seconds(command: str, workspace: Workspace) -> tuple[float, float]:
    """Of the wall clock, and of CPU."""
    # Every contender that `pick` would go on to route is made up too.
    words = [word.format(folder=workspace.path) for word in command.split()]
    words += ["--budget", "0s"] * command.startswith("pick")
    before, started = os.times(), time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "explore", *words, "--workspace", workspace.path],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for rows in map(int, sys.argv[2:] or ROWS):
            workspace = Workspace(Path(sys.argv[1] if sys.argv[1:] else scratch, str(rows)))
            if not workspace.database.exists():
                fill(workspace, rows)
            print(f"{len(workspace.rows()):,} rows; medians of three runs")
            for command in COMMANDS:
                runs = [seconds(command, workspace) for _ in range(3)]
                wall, cpu = map(statistics.median, zip(*runs, strict=True))
                print(f"{wall:5.2f} s ({cpu:.2f} s of CPU)  explore {command}")
