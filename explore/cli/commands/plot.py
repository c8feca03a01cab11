"""`explore plot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from amaranth_src import ChoiceError

from ...paths import expand_home
from ...space import Space
from ...workspace import Workspace
from ..options import (
    ClockOption,
    MessageBytesOption,
    ParetoOption,
    WhereOption,
    WorkspaceOption,
    note,
    with_axes,
)
from ..progress import ShownProgress

if TYPE_CHECKING:
    from reports.figures.figure import Figure

SUFFIXES = (".pdf", ".svg", ".png")
#: One column of an IEEE paper.
COLUMN_INCHES = 3.5
MIN_INCHES, MAX_INCHES = 2.5, 12


@with_axes
def plot(
    space: Space,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="A .pdf, .svg or .png file.")
    ],
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]", help="A paper's figure: welte-fig5, welte-fig6 or tillich-fig16."
        ),
    ] = None,
    x: Annotated[
        str | None, typer.Option("--x", metavar="FIELD", help="By default the area: luts or ge.")
    ] = None,
    y: Annotated[str | None, typer.Option("--y", metavar="FIELD", help="By default gbps.")] = None,
    scale: Annotated[
        Literal["auto", "linear", "log"],
        typer.Option(case_sensitive=False, help="auto makes an axis with a wide range log."),
    ] = "auto",
    inches: Annotated[
        float, typer.Option(metavar="WIDTH", help="The printed width; the default is a column's.")
    ] = COLUMN_INCHES,
    where: WhereOption = None,
    message_bytes: MessageBytesOption = None,
    clock: ClockOption = None,
    pareto: ParetoOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Draw stored results, or a paper's figure, for print. It takes the filters of list."""
    from ...figures import trade_off

    folder, progress, path = Workspace(workspace), ShownProgress(), expand_home(output)
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise ChoiceError(f"-o takes the name of a .pdf, .svg or .png file, not {str(path)!r}")
    if not MIN_INCHES <= inches <= MAX_INCHES:
        raise ChoiceError(f"--inches takes {MIN_INCHES} to {MAX_INCHES}, not {inches:g}")
    figure: Figure | None
    if name is not None:
        chooses_rows = where or pareto or clock is not None or message_bytes is not None
        if x or y or scale != "auto" or chooses_rows or space.values.keys() - {"target"}:
            raise ChoiceError(f"{name} has its own rows and axes; drop the filters, or the name")
        figure = _paper_figure(name, space, folder)
    else:
        rows = folder.select(
            space,
            where=where or (),
            message_bytes=message_bytes,
            clock=clock,
            pareto=pareto,
            observer=progress,
        )
        figure = trade_off(rows, x, y or "gbps", scale=scale, traffic=message_bytes is not None)
    if figure is None:
        note(
            f"explore: no matching row in {folder.path} has both {x or 'an area'} and"
            f" {y or 'gbps'}; {folder.command('list')} shows what is there"
        )
        raise typer.Exit(1)
    _save(figure, path, inches)
    if progress.failures:
        raise typer.Exit(1)


def _paper_figure(name: str, space: Space, folder: Workspace) -> "Figure":
    from flows.devices import DEVICES, STANDARD_CELLS

    from ...figures import paper_figure
    from ...tables import build_table

    library, *others = map(str, space.values.get("target", ["osu018"]))
    if others or DEVICES[library].family != STANDARD_CELLS:
        raise ChoiceError("a paper's figure takes no target but one cell library, for Tillich's")
    with folder.store() as store:
        return paper_figure(name, lambda table: build_table(store, table, library, folder.command))


def _save(figure: "Figure", path: Path, inches: float) -> None:
    from reports.figures.drawing import draw

    content, unplaced = draw(figure, path.suffix.lower().removeprefix("."), inches)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    for remark in figure.remarks:
        note(remark)
    if unplaced:
        note(f"Labels that found no room: {', '.join(unplaced)}. More --inches gives them some.")
    print(path)


COMMANDS = {"plot": plot}
