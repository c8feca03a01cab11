"""Options that several commands share."""

import functools
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from amaranth_src import ChoiceError
from flows.fmax_search import MAX_TRIALS

from ..search.sweep import MAX_SEEDS
from ..space import Space
from ..space.axes import AXES, choices
from ..workspace import Workspace

LIST_OPTIONS = (*AXES, "-P", "parameter", "with")

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="DIR",
        help="Folder of the database and jobs; else EXPLORE_WORKSPACE, else ./explore-work.",
    ),
]
LibertyOption = Annotated[
    list[Path] | None,
    typer.Option("--liberty", metavar="FILE", help="Your own standard-cell library, as a target."),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="CONDITION", help="Such as 'luts<=4000'. May be repeated."),
]
MessageBytesOption = Annotated[
    int | None, typer.Option(metavar="N", help="Take the rates on messages of this length.")
]
ClockOption = Annotated[
    float | None,
    typer.Option(metavar="MHZ", help="Take the rates at this clock; designs that miss it are out."),
]
ParetoOption = Annotated[bool, typer.Option("--pareto", help="Only the Pareto fronts.")]
SeedsOption = Annotated[int, typer.Option(min=1, max=MAX_SEEDS, help="Route seeds 1 to N.")]
TrialsOption = Annotated[
    int,
    typer.Option(min=1, max=MAX_TRIALS, help="Runs in a search for Fmax: Vivado, standard cells."),
]
JobsOption = Annotated[
    int | None, typer.Option(min=1, help="Tools at once; by default one a CPU, as memory allows.")
]
TimeLimitOption = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="For each job, as in 30m; by default it grows with size."),
]
VariantArgument = Annotated[
    str, typer.Argument(metavar="VARIANT", help="A name such as siphash-2-4-interleaved-w64-x4.")
]


def with_axes(command: Callable[..., None], names: Iterable[str] = AXES) -> Callable[..., None]:
    """Give a command an option for each axis, and pass them to it as its `space`."""

    @functools.wraps(command)
    def wrapper(**options: Any) -> None:
        axes = {name: options.pop(name) or None for name in names}
        space = Space(liberty=options.pop("liberty") or (), **axes)
        if space.own_names:
            with Workspace(options["workspace"]).store() as store:
                own = {point.axes["algo"] for point in store.points(measured=True) if point.is_own}
            space.check_own_names(sorted(own))
        command(space, **options)

    _, *own = inspect.signature(command).parameters.values()
    annotations = {parameter.name: parameter.annotation for parameter in own}
    for name in names:
        axis = AXES[name]
        option = typer.Option(
            f"--{name}",
            metavar="LIST",
            help=f"{axis.help}: {choices(axis)}.",
        )
        annotations[name] = Annotated[list[str] | None, option]
    annotations["liberty"] = LibertyOption
    for name in (*names, "liberty"):
        own.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotations[name]
            )
        )
    wrapper.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
    wrapper.__annotations__ = annotations
    wrapper.__doc__ = f"{command.__doc__}\n\nEach LIST is a list (1,2), a range (1..16) or all."
    return wrapper


def rejoin_lists(arguments: list[str]) -> list[str]:
    """Undo the shell's splitting of an unquoted list, as in `--cores 1..4, 8`."""
    joined: list[str] = []
    for argument in arguments:
        in_list = len(joined) > 1 and joined[-2].removeprefix("--") in LIST_OPTIONS
        if in_list and joined[-1].endswith(",") and not argument.startswith("-"):
            joined[-1] += argument
        else:
            joined.append(argument)
    return joined


def as_options(axes: Mapping[str, Any]) -> list[str]:
    """The words that give a command these values of the axes."""
    given = {name: value for name, value in axes.items() if value is not None}
    return [word for name, value in given.items() for word in (f"--{name}", str(value))]


def parse_duration(text: str, option: str, *, may_be_zero: bool = False) -> float:
    """Seconds, from `90s`, `30m` or `2h`."""
    if may_be_zero and re.fullmatch(r"\s*0+\s*[smh]?\s*", text.lower()):
        return 0
    match = re.fullmatch(r"\s*([0-9]*\.?[0-9]+)\s*(s|sec|m|min|h)\s*", text.lower())
    if not match or not float(match[1]):
        raise ChoiceError(
            f"{option} takes a time with its unit, as in 90s, 30m or 2h, not {text!r}"
        )
    return float(match[1]) * {"s": 1, "m": 60, "h": 3600}[match[2][0]]


def note(text: str) -> None:
    """Progress and remarks go to standard error, so that standard output is only results."""
    print(
        f"{text}\n", end="", file=sys.stderr, flush=True
    )  # one write, as the heartbeat writes too
