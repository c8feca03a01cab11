"""Times a sweep from an empty workspace, and says where its CPU went, for docs/performance.md.

python benchmarks/sweep.py [OPTION...]

With no option it is the README's sweep, without the reference points.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

HEADLINE = ("--c", "1,2", "--d", "3,4", "--cores", "1..16", "--no-references")
#: Makes each Python process of the project's own note its CPU time, without its children's.
SITECUSTOMIZE = """
import atexit, os, sys, time

def note():
    if "-m" in sys.orig_argv:
        with open(os.environ["CPU_LOG"], "a") as log:
            print(time.process_time(), *sys.argv[1:2], file=log)

atexit.register(note)
"""
PARTS = {"sweep": "coordinator", "generation": "generators", "verification": "test benches"}


def main(folder: Path) -> None:
    (folder / "sitecustomize.py").write_text(SITECUSTOMIZE)
    command = [sys.executable, "-m", "explore", "sweep", *(sys.argv[1:] or HEADLINE)]
    environment = {"PYTHONPATH": str(folder), "CPU_LOG": str(folder / "cpu")}
    started, first = time.perf_counter(), None
    with subprocess.Popen(
        [*command, "--workspace", folder / "work"],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as sweep:
        for line in sweep.stderr or ():
            print(line, end="", file=sys.stderr)
            if first is None and " MHz" in line:
                first = time.perf_counter() - started
    wall, cpu = time.perf_counter() - started, sum(os.times()[2:4])
    if sweep.returncode:
        sys.exit("the sweep failed")
    own: Counter[str] = Counter()
    for line in (folder / "cpu").read_text().splitlines():
        seconds, _, step = line.partition(" ")
        own[PARTS.get(step, "other steps")] += float(seconds)
    print(f"{wall:.0f} s, with {cpu:.0f} s of CPU; the first routed row after {first or 0:.0f} s")
    for part, seconds in (*own.items(), ("all but the tools", own.total())):
        print(f"{part}: {seconds:.1f} s, {seconds / cpu:.1%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
