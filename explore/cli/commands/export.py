"""`explore export`."""

from pathlib import Path
from typing import Annotated

import typer

from amaranth_src import ChoiceError, Variant
from boards import BOARDS
from boards.zynq import ZYNQ_BOARDS, System
from boards.zynq.system import DEFAULT_MHZ
from flows.progress import step

from ...design import Design
from ...paths import expand_home
from ...space.axes import AXES, parse_values
from ...workspace import Workspace
from ..options import VariantArgument, WorkspaceOption


def export(
    name: VariantArgument,
    folder: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")
    ],
    rtl: Annotated[
        bool,
        typer.Option(
            "--rtl", help="Verilog, a C header, a test bench, a FuseSoC core and a datasheet."
        ),
    ] = False,
    target: Annotated[
        str | None,
        typer.Option(metavar="DEVICE", help="With --rtl: whose primitives and figures to give."),
    ] = None,
    board: Annotated[
        str | None,
        typer.Option(
            "--board",
            metavar="BOARD",
            help=f"A bitstream for {', '.join(BOARDS | ZYNQ_BOARDS)},"
            " or an Amaranth platform as module:class.",
        ),
    ] = None,
    clock: Annotated[
        float | None,
        typer.Option(
            metavar="MHZ",
            help=f"With --board: by default the fastest that is met, or {DEFAULT_MHZ:g} on a Zynq.",
        ),
    ] = None,
    testbed: Annotated[
        bool,
        typer.Option(
            "--testbed", help="On a Zynq: a clock that software sets, for bench --find-fmax."
        ),
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Verify a variant and write it out. Other files in the folder are left alone."""
    variant = Variant.parse(name)
    if rtl == (board is not None):
        raise ChoiceError("give either --rtl or --board BOARD")
    if rtl and clock is not None:
        raise ChoiceError("--clock goes with --board; RTL takes any clock")
    if not rtl and target is not None:
        raise ChoiceError("--target goes with --rtl; a board has its own device")
    zynq = ZYNQ_BOARDS.get((board or "").strip().lower())
    if testbed and not zynq:
        raise ChoiceError(f"--testbed goes with --board {' or '.join(ZYNQ_BOARDS)}")
    system = zynq and System(variant, zynq, DEFAULT_MHZ if clock is None else clock, testbed)
    design = Design(variant) if target is None else Design(variant, _one_target(target))
    folder, work = expand_home(folder), Workspace(workspace)

    with step(f"exporting {variant} for {board or design.target}"):
        if system:
            from ...export.zynq import export_system

            text = export_system(system, folder, work)
        elif board is not None:
            from ...export.board import export_board

            text = export_board(variant, board, clock, folder, work)
        else:
            from ...export.rtl import export_rtl

            files = export_rtl(design, folder, work)
            width = max(len(str(path)) for path in files)
            text = "\n".join(f"{path!s:{width}}  {purpose}" for path, purpose in files.items())
    print(text)


def _one_target(text: str) -> str:
    target, *others = parse_values(AXES["target"], text)
    if others:
        raise ChoiceError(f"export takes one --target, not {text!r}")
    return str(target)


COMMANDS = {"export": export}
