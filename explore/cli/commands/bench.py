"""`explore bench`."""

import json
import re
from typing import Annotated, Any, Literal

import typer

from amaranth_src import ChoiceError, Variant
from boards.driver import Driver
from db.board_fmax import add_board_fmax
from flows.progress import step
from reports.formats import aligned

from ...space.names import variant_named
from ...workspace import Workspace
from ..options import VariantArgument, WorkspaceOption, note

MAX_MESSAGE_BYTES = 2**20
DEFAULT_SIMULATED_MHZ = 100.0
SIMULATED_MHZ = (16, 1000)
#: The heading and the format of each field in the table.
COLUMNS = {
    "message_bytes": ("bytes", ","),
    "messages": ("messages", ","),
    "cycles_per_byte": ("cycles/byte", ".4f"),
    "gbps": ("Gb/s", ".3f"),
    "link_mbps": ("link Mb/s", ".3f"),
    "transfer_overhead": ("overhead", ",.0f"),
    "software_gbps": ("software Gb/s", ".3f"),
    "speedup": ("speed-up", ".2f"),
}


def bench(
    name: VariantArgument,
    on: Annotated[
        str,
        typer.Option(
            metavar="sim-uart|PORT", help="The simulated board, or the serial port of a real one."
        ),
    ] = "sim-uart",
    message_bytes: Annotated[
        str | None, typer.Option(metavar="LIST", help="Message lengths, such as 64,1500.")
    ] = None,
    clock: Annotated[
        float | None,
        typer.Option(
            metavar="MHZ", help=f"The simulated core's clock; else {DEFAULT_SIMULATED_MHZ:g}."
        ),
    ] = None,
    find_fmax: Annotated[
        bool,
        typer.Option(
            "--find-fmax", help="On a Zynq --testbed: find the fastest clock with right digests."
        ),
    ] = False,
    output_format: Annotated[
        Literal["table", "json"], typer.Option("--format", case_sensitive=False)
    ] = "table",
    workspace: WorkspaceOption = None,
) -> None:
    """Measure a test bed: rate against message size, transfer overhead and speed-up."""
    from ...bench import benchmark, board_fmax, software_rate
    from ...bench.transports import SIM_UART, connect

    variant = variant_named(name)
    variant.require_hash("explore bench")
    lengths = _lengths(variant, message_bytes) or benchmark.DEFAULT_MESSAGE_BYTES
    simulated, folder = on.lower() == SIM_UART, Workspace(workspace)
    if on.lower() == "sim":
        raise ChoiceError(f"bench needs the test bed: --on takes {SIM_UART} or a serial port")
    if clock is not None and not simulated:
        raise ChoiceError("a board's clock is set by explore export; leave out --clock")
    if clock is not None and not SIMULATED_MHZ[0] <= clock <= SIMULATED_MHZ[1]:
        raise ChoiceError("--clock takes {} to {} MHz, not {:g}".format(*SIMULATED_MHZ, clock))

    if find_fmax:
        if message_bytes is not None:
            raise ChoiceError("--find-fmax has its own messages; leave out --message-bytes")
        if simulated:
            raise ChoiceError(board_fmax.NO_CLOCK)
        with connect(variant, on, folder.runner()) as driver:
            _find_fmax(driver, output_format, folder)
        return

    note(f"Measuring {variant} on {on}...")
    with connect(variant, on, folder.runner(), clock or DEFAULT_SIMULATED_MHZ) as driver:
        with step(f"measuring {variant} on {on}"):
            mhz = driver.clock_mhz()
            rows = [benchmark.measure(driver, length, mhz) for length in lengths]
    software, processor = benchmark.software_gbps(variant), driver.processor
    simulated = simulated or bool(processor and processor.simulated)
    for row in rows:
        row |= {"software_gbps": software, "speedup": software and row["gbps"] / software}
    if output_format == "json":
        basis = "simulated" if simulated else "board"
        source = "dma" if processor else "chip"
        about = {"variant": variant.name, "basis": basis, "source": source, "clock_mhz": mhz}
        print(json.dumps([about | row for row in rows], indent=2))
        return
    source = "assumed, and says nothing of Fmax" if simulated else "counted on the board"
    print(f"{variant} on {on}. The clock of {mhz:g} MHz is {source}.")
    print(_table(rows), end="")
    fed = "by DMA, a message at a time" if processor else "on the chip"
    print(f"Gb/s: all cores, fed {fed}. Link: one message from the host, to its digest.")
    print("Overhead: that time over the core's own time for the message.")
    if software:
        print(f"{software_rate.METHOD} It ran on {software_rate.cpu_name()}.")
    else:
        print("There is no speed-up, because no compiled software for this function is at hand.")


def _find_fmax(driver: Driver, output_format: str, workspace: Workspace) -> None:
    from ...bench.board_fmax import describe, find_fmax

    found = find_fmax(driver, lambda mhz, ok: note(f"{mhz:8.2f} MHz: {'right' if ok else 'wrong'}"))
    physical = driver.processor is not None and not driver.processor.simulated
    if output_format == "json":
        basis = "board" if physical else "simulated"
        print(json.dumps([found._asdict() | {"basis": basis}], indent=2))
    else:
        where = f"this {found.board}" if physical else f"a simulated {found.board}"
        print(f"{driver.variant} on {where}: {describe(found)}.")
    if not physical:
        note("A simulation's figure says nothing of a board, and is not stored.")
        return
    with workspace.store(create=True) as store:
        add_board_fmax(store, found)


def _lengths(variant: Variant, text: str | None) -> list[int]:
    if text is None:
        return [variant.length] if variant.length else []
    parts = [part.strip() for part in text.split(",")]
    lengths = [int(part) if re.fullmatch("[0-9]{1,9}", part) else 0 for part in parts]
    if not all(1 <= length <= MAX_MESSAGE_BYTES for length in lengths):
        raise ChoiceError(f"--message-bytes takes lengths of 1..{MAX_MESSAGE_BYTES}, not {text!r}")
    if variant.length and set(lengths) != {variant.length}:
        raise ChoiceError(f"{variant} takes exactly {variant.length} bytes")
    return lengths


def _table(rows: list[dict[str, Any]]) -> str:
    lines = [
        ["-" if row[f] is None else format(row[f], spec) for f, (_, spec) in COLUMNS.items()]
        for row in rows
    ]
    return aligned([heading for heading, _ in COLUMNS.values()], lines, left=0)


COMMANDS = {"bench": bench}
