"""`explore verify` and `explore hash`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from amaranth_src import ChoiceError, Variant
from flows.devices import DEVICES
from flows.progress import step
from flows.simulation import best_simulator

from ...bench.keys import key_from_file, key_from_hex
from ...design import Design
from ...paths import expand_home
from ...space.names import variant_named
from ...verification.bench import Mismatch
from ...workspace import Workspace
from ..options import VariantArgument, WorkspaceOption, note

MAX_FILE_BYTES = 256 * 2**20
SLOW_BYTES = 2**16


def verify(
    name: VariantArgument,
    waves: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the waveforms, as VCD.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Check a variant against the model in simulation, and count its cycles."""
    variant = variant_named(name)
    runner = Workspace(workspace).runner()
    if waves:
        waves = expand_home(waves)
        waves.write_bytes(b"")  # fail now, not after the build, if it cannot be written
    from ...verification import simulate

    simulator = best_simulator()
    note(f"Verifying {variant} in {simulator}...")
    family = DEVICES[Design(variant).target].family
    with step(f"verifying {variant}"):
        report = simulate.verify(variant, simulator, runner, family=family, waves=waves)
    if report["failure"]:
        raise Mismatch(f"{variant} failed verification: {report['failure']}")
    for check in report["checks"]:
        print(f"ok  {check}")
    print(
        f"{variant} passed in {simulator} (form: {report['form']}):"
        f" {report['simulated_cycles']:,} cycles,"
        f" {report['cycles']['cycles_per_byte']:.4g} cycles per byte"
    )


def hash_files(
    name: VariantArgument,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="- is standard input.")],
    key: Annotated[
        str | None, typer.Option(metavar="HEX", help="The key's bytes in order, in hexadecimal.")
    ] = None,
    key_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The key, raw or hexadecimal; safer than --key."),
    ] = None,
    on: Annotated[
        str,
        typer.Option(
            metavar="sim|sim-uart|PORT",
            help="The simulated core, the simulated board, or the serial port of a real one.",
        ),
    ] = "sim",
    workspace: WorkspaceOption = None,
) -> None:
    """Print the digests that a core gives for files, as sha256sum does.

    A core with --tag check takes files that end in their tags, and says OK or FAILED for each.
    """
    variant = variant_named(name)
    variant.require_hash("explore hash")
    secret = _key(variant, key, key_file)
    runner = Workspace(workspace).runner()
    sizes = [_checked_size(variant, file) for file in files]
    if sum(sizes) > SLOW_BYTES and on.lower() == "sim-uart":
        note("The simulated UART needs minutes for each MiB; --on sim is far quicker.")
    elif sum(sizes) > SLOW_BYTES and on.lower() == "sim" and best_simulator() == "amaranth":
        note("Amaranth's simulator needs minutes for each MiB; Verilator would need seconds.")
    from ...bench.hashing import digests, verdicts

    if variant.tag == "check" and on.lower() == "sim":
        failed = False
        for good, file in zip(
            verdicts(variant, secret, _contents(files), runner), files, strict=True
        ):
            _print_line("", file, ": OK" if good else ": FAILED")
            failed |= not good
        raise typer.Exit(int(failed))
    found = digests(variant, secret, _contents(files), runner, on)
    for digest, file in zip(found, files, strict=True):
        _print_line(f"{digest.hex()}  ", file, "")


def _print_line(before: str, file: str, after: str) -> None:
    escaped = file.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    mark = "" if escaped == file else "\\"  # as sha256sum marks an escaped name
    sys.stdout.buffer.write(os.fsencode(f"{mark}{before}{escaped}{after}\n"))
    sys.stdout.buffer.flush()


def _key(variant: Variant, text: str | None, path: Path | None) -> bytes:
    size = variant.traits.key_bits // 8
    given = (text is not None) + (path is not None)
    if not size:
        if given:
            raise ChoiceError(f"{variant} takes no key")
        return b""
    if given != 1:
        raise ChoiceError(f"{variant} needs a {size}-byte key: give either --key or --key-file")
    try:
        return key_from_file(expand_home(path), size) if path else key_from_hex(text or "", size)
    except OSError as error:
        raise ChoiceError(f"cannot read --key-file: {error.strerror}") from None


def _checked_size(variant: Variant, file: str) -> int:
    """Refuse a file before any time goes into building the simulation."""
    path = Path(file)
    if file != "-" and (path.is_dir() or not os.access(path, os.R_OK)):
        cause = "is a folder" if path.is_dir() else "is missing or cannot be read"
        raise ChoiceError(f"{file} {cause}")
    if file == "-" or not path.is_file():
        return 0
    size = path.stat().st_size
    _check_size(file, size)
    variant.require_length(size, file)
    return size


def _check_size(file: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ChoiceError(f"{file} is over the {MAX_FILE_BYTES >> 20} MiB that explore hash takes")


def _contents(files: list[str]) -> Iterator[bytes]:
    for file in files:
        with open(0 if file == "-" else file, "rb", closefd=file != "-") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
        _check_size(file, len(content))
        yield content


COMMANDS = {"verify": verify, "hash": hash_files}
