"""`explore export --board`: a bitstream and its manifest."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

from amaranth_src import ChoiceError, Variant
from boards import protocol
from boards.board import Board
from boards.driver import LinkError
from flows.bitstream import FORMATS
from flows.devices import DEVICES
from flows.netlist import NoModel
from flows.plan import FlowError
from flows.progress import step
from flows.simulation import best_simulator

from ..bench.benchmark import check_hash, checked_run
from ..design import Design
from ..verification.bench import Mismatch
from ..workspace import Workspace
from .board_build import SEED, BoardBuild, Layout
from .folder import exporting, write_files
from .tiled_build import TiledBuild
from .verified import verified

BUILDS = {"open": BoardBuild, "tiled": TiledBuild}
#: Lengths on both sides of a half word, a word and the reference cores' blocks.
NETLIST_MESSAGE_BYTES = (0, 3, 8, 21, 64, 141)


def export_board(
    variant: Variant,
    board: str,
    clock_mhz: float | None,
    folder: Path,
    workspace: Workspace,
    flow: str = "open",
) -> str:
    """Build the test bed round `variant`, write it into `folder`, and give the text to print.

    Without `clock_mhz` the core gets the fastest clock that it meets.
    """
    if flow not in BUILDS:
        raise ChoiceError(f"--board takes --flow {' or '.join(BUILDS)}, not {flow}")
    runner = workspace.runner()
    build = BUILDS[flow](variant, Board.load(board), runner)
    clock = None if clock_mhz is None else build.clock_for(clock_mhz)
    name = f"{variant}-{build.board.name}"
    bitstream_file, manifest_file = name + FORMATS[build.chip.family].suffix, f"{name}.json"
    with exporting(folder, name, (bitstream_file, manifest_file)):
        target = next(t for t, device in DEVICES.items() if device.family == build.chip.family)
        verification = verified(Design(variant, target), workspace).details
        build.area()  # refuses a netlist that has lost the algorithm's state
        with ThreadPoolExecutor(1) as pool:
            checking = pool.submit(check_netlist, build)  # routing leaves a second CPU core idle
            try:
                layout = build.route(clock) if clock else build.route_fastest()
                bitstream = build.pack(layout)
                netlist_check = checking.result()
            finally:
                runner.cancel()

    manifest = _manifest(build, layout) | {
        "flow": flow,
        "verification": {
            "source": f"passed in {verification['simulator']} (form: {verification['form']})",
            "netlist": netlist_check,
        },
        "sha256": {bitstream_file: hashlib.sha256(bitstream).hexdigest()},
        "load": build.board.load_command(Path(bitstream_file)),
        "caution": build.board.entry.caution or None,
    }
    text = json.dumps(manifest, indent=2) + "\n"
    write_files(folder, name, {bitstream_file: bitstream, manifest_file: text.encode()})
    core = layout.timings["core"]
    return (
        f"Bitstream: {folder / bitstream_file}\n"
        f"Manifest:  {folder / manifest_file}\n"
        f"Clock:     {core.mhz:g} MHz; routed Fmax {core.fmax_mhz:.2f} MHz,"
        f" slack {core.slack_ns:.3f} ns\n"
        f"Netlist:   {netlist_check}\n"
        f"Load:      {build.board.load_command(folder / bitstream_file)}\n"
        + (f"Caution:   {caution}\n" if (caution := build.board.entry.caution) else "")
        + f"Measure:   explore bench {variant} --on PORT"
    )


def check_netlist(build: BoardBuild) -> str:
    """Hash through the UART pins of the synthesized netlist, and say what came of it."""
    if best_simulator() != "verilator":
        return "not simulated, which needs Verilator"
    variant, random = build.variant, Random(1)
    lengths = [variant.length] * 2 if variant.length else NETLIST_MESSAGE_BYTES
    try:
        with step(f"simulating the netlist of {variant}"), build.simulated_netlist() as driver:
            for length in lengths:
                check_hash(driver, length, random)
            checked_run(driver, lengths[-1], count=20)
    except NoModel as error:
        return f"not simulated: {error}"
    except (LinkError, Mismatch) as error:
        raise FlowError(f"the synthesized netlist of {variant} failed: {error}") from None
    return "right digests in verilator, through the UART pins"


def _manifest(build: BoardBuild, layout: Layout) -> dict[str, Any]:
    board, area = build.board, build.area()
    return {
        "variant": build.variant.name,
        "board": board.name,
        "part": build.chip.part,
        "pins": {port: pin for port, (pin, _) in board.pins.items()},
        "baud": protocol.BAUD,
        "protocol": protocol.VERSION,
        "tools": build.versions,
        "seed": SEED,
        "clock_mhz": layout.clock.mhz,
        "pll": layout.clock.dividers,
        "timing": {
            name: {
                "mhz": timing.mhz,
                "fmax_mhz": round(timing.fmax_mhz, 3),
                "slack_ns": round(timing.slack_ns, 3),
            }
            for name, timing in layout.timings.items()
        },
        "cores_alone": area.counts,
    }
