"""`explore export`."""

from pathlib import Path
from typing import Annotated

import typer

from amaranth_src import ChoiceError
from boards import BOARDS
from boards.zynq import ZYNQ_BOARDS, System
from boards.zynq.system import DEFAULT_MHZ
from flows.progress import step

from ...design import Design
from ...paths import expand_home
from ...space import Space
from ...space.names import variant_named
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
    flow: Annotated[
        str | None,
        typer.Option(
            "--flow",
            metavar="FLOW",
            help="With --rtl: whose figures to give. With --board: open or tiled.",
        ),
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
    variant = variant_named(name)
    if rtl == (board is not None):
        raise ChoiceError("give either --rtl or --board BOARD")
    if rtl and clock is not None:
        raise ChoiceError("--clock goes with --board; RTL takes any clock")
    if not rtl and target is not None:
        raise ChoiceError("--target goes with --rtl; a board has its own device")
    zynq = ZYNQ_BOARDS.get((board or "").strip().lower())
    if zynq and flow is not None:
        raise ChoiceError("a Zynq's project is built by Vivado, so it takes no --flow")
    if testbed and not zynq:
        raise ChoiceError(f"--testbed goes with --board {' or '.join(ZYNQ_BOARDS)}")
    system = zynq and System(variant, zynq, DEFAULT_MHZ if clock is None else clock, testbed)
    design = Design(variant, *_one_place(target, flow))
    folder, work = expand_home(folder), Workspace(workspace)

    with step(f"exporting {variant} for {board or design.target}"):
        if system:
            from ...export.zynq import export_system

            text = export_system(system, folder, work)
        elif board is not None:
            from ...export.board import export_board

            text = export_board(variant, board, clock, folder, work, design.flow)
        else:
            from ...export.rtl import export_rtl

            files = export_rtl(design, folder, work)
            width = max(len(str(path)) for path in files)
            text = "\n".join(f"{path!s:{width}}  {purpose}" for path, purpose in files.items())
    print(text)


def _one_place(target: str | None, flow: str | None) -> tuple[str, str]:
    space = Space(target=target, flow=flow)
    for axis, text in {"target": target, "flow": flow}.items():
        if len(space.values.get(axis, ())) > 1:
            raise ChoiceError(f"export takes one --{axis}, not {text!r}")
    places, unsupported = space.places()
    if unsupported:
        raise ChoiceError(unsupported[0])
    return places[0]


COMMANDS = {"export": export}
