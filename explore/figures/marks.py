"""The mark of each row in a figure, and the legend that explains it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from amaranth_src import Variant
from db import Row
from reports.figures.figure import (
    SHAPES,
    STROKE,
    SWATCH,
    Fill,
    Point,
    Series,
    Style,
    nth_mark,
)

from ..results.pareto import FRONT_FIELDS, front_of
from ..space.axes import PLACE_AXES
from ..space.references import REFERENCES

#: By basis. The best known come last, and so lie on top.
FILLS: dict[str | None, Fill] = {"estimated": "white", "synthesized": "left", "routed": "full"}
FILL_NAMES = {"full": "filled", "left": "half filled", "white": "hollow"}
STALE_ENTRY = "struck: stale", STROKE


def front_name(row: Row) -> str:
    """The work that a row's design does, which all its rivals share."""
    if row.is_own:
        return f"{row['algo']} (unverified)"
    return _generated_front_name(front_of(row))


@cache
def _generated_front_name(front: tuple[object, ...]) -> str:
    axes = dict(zip(FRONT_FIELDS, front, strict=True))
    name = "-".join(str(axes[axis]) for axis in ("algo", "c", "d") if axes[axis] is not None)
    standard = Variant(algo=str(axes["algo"])).axes
    unusual = [
        f"{axis} {value}"
        for axis, value in axes.items()
        if axis not in ("algo", "c", "d", *PLACE_AXES) and value not in (None, standard.get(axis))
    ]
    return ", ".join([REFERENCES.get(name, name), *unusual])


def _front_and_architecture(row: Row) -> str:
    return ", ".join(filter(None, (front_name(row), row["arch"])))


def _architecture(row: Row) -> str:
    return "own RTL (unverified)" if row.is_own else row["arch"] or "other algorithms"


class Marks:
    """A shape for each group of rows, a fill for each basis, and a stroke through stale rows.

    The groups are the finest for which there are enough shapes.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        for group in (_front_and_architecture, front_name, _architecture):
            groups = dict.fromkeys(map(group, rows))
            if len(groups) <= len(SHAPES):
                break
        #: Gives the name of a row's shape in the legend.
        self.group = group
        self._styles = {name: nth_mark(index) for index, name in enumerate(groups)}
        #: Whether a mark says which front its row competes on.
        self.tell_fronts = self.group is not _architecture

    def series(self, rows: Sequence[Row], place: Callable[[Row], Point]) -> Iterator[Series]:
        points: dict[Style, list[Point]] = defaultdict(list)
        for row in rows:
            style = self._styles[self.group(row)]._replace(fill=FILLS[row.basis])
            points[style].append(place(row))
        for fill in FILLS.values():
            yield from (Series(style, points[style]) for style in points if style.fill == fill)
        yield from strokes(place(row) for row in rows if row.stale)

    def legend(self) -> Iterator[tuple[str, Style]]:
        bases = {row.basis for row in self._rows}
        if len(bases) == 1:
            fill = FILLS[self._rows[0].basis]
            yield from ((name, style._replace(fill=fill)) for name, style in self._styles.items())
        else:
            yield from self._styles.items()
        for basis, fill in reversed(FILLS.items()):
            if basis in bases:
                yield f"{FILL_NAMES[fill]}: {basis}", SWATCH._replace(fill=fill)
        if any(row.stale for row in self._rows):
            yield STALE_ENTRY


def strokes(points: Iterable[Point]) -> list[Series]:
    struck = list(points)
    return [Series(STROKE, struck)] if struck else []
