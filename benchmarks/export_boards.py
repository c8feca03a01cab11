"""Exports a core for each family twice, from empty workspaces, and times `hash --on sim`.

Run as `python benchmarks/export_boards.py [BOARD...]`. Fails if two bitstreams differ.
"""

import json
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from amaranth_src import Variant
from explore.bench.hashing import digests
from explore.export.board import export_board
from explore.workspace import Workspace

CORES = {
    "ulx3s-85f": "siphash-2-4-interleaved",
    "icebreaker": "siphash-2-4-iterative",
    "ecpix5-85f": "siphash-2-4-iterative",
    "ice40-hx8k-evn": "siphash-2-4-iterative",
    "tang-nano-9k": "siphash-2-4-iterative",
}


def cpu_seconds() -> float:
    """Of this process and its tools."""
    return sum(os.times()[:4])


def export(board: str, clock_mhz: float | None) -> dict:
    """The manifest of an export that has no earlier job to draw on."""
    variant, started, cpu = Variant.parse(CORES[board]), time.monotonic(), cpu_seconds()
    with TemporaryDirectory() as folder:
        export_board(variant, board, clock_mhz, Path(folder), Workspace(Path(folder, "work")))
        manifest = json.loads(Path(folder, f"{variant}-{board}.json").read_text())
    print(
        f"{variant} on {board}, --clock {clock_mhz or 'left out'}:"
        f" {time.monotonic() - started:.0f} s at a load of {os.getloadavg()[0]:.1f},"
        f" {cpu_seconds() - cpu:.0f} s of CPU;"
        f" {manifest['timing']}; netlist: {manifest['verification']['netlist']}",
        flush=True,
    )
    return manifest


def time_hash(name: str) -> None:
    variant = Variant.parse(name)
    with TemporaryDirectory() as folder:
        runner = Workspace(folder).runner()
        list(digests(variant, bytes(16), [b""], runner))  # builds it
        started, cpu = time.monotonic(), time.process_time()
        list(digests(variant, bytes(16), [bytes(2**20)], runner))
    print(
        f"{variant} hashes 1 MiB in {time.monotonic() - started:.2f} s,"
        f" {time.process_time() - cpu:.2f} s of CPU"
    )


if __name__ == "__main__":
    for board in sys.argv[1:] or CORES:
        first = export(board, None)
        if export(board, first["clock_mhz"]) != first:
            sys.exit(f"the second export for {board} differs")
        print("The second bitstream and its manifest are identical.")
        time_hash(CORES[board])
