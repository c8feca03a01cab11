"""A figure, in no format yet. Its text is plain, and colour never carries a meaning alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

#: In the order of use, with matplotlib's code for each.
SHAPES = ("o", "s", "^", "D", "v", "P", "<", "X", ">", "p", "*", "h")
#: Lengths of ink and gap, in line widths. The first line is solid.
DASHES = ((), (4, 2), (1, 1.5), (6, 1.5, 1, 1.5))
#: Those of Okabe and Ito's colours that stay dark in grey.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7")
INK, GREY = "#000000", "#666666"

#: A white mark hides what is behind it, and one with no fill does not.
Fill = Literal["full", "left", "white", "none"]
Point = tuple[float, float]


class Style(NamedTuple):
    """The look of a series, or of an entry in the legend. It has a shape, a line or both."""

    colour: str = INK
    shape: str | None = None
    fill: Fill = "full"
    dashes: tuple[float, ...] | None = None


#: A stroke, to lay over another mark, and the bar of a range.
STROKE, BAR = Style("#b3261e", "stroke"), Style(GREY, "bar")
#: It shows a fill in the legend, in a shape that no series has.
SWATCH = Style(GREY, "swatch")


@dataclass(frozen=True)
class Series:
    style: Style
    points: Sequence[Point]


class Label(NamedTuple):
    text: str
    point: Point


class Scale(NamedTuple):
    title: str
    is_log: bool = False
    #: The text at each tick, where round decimal numbers would not do.
    ticks: Mapping[float, str] | None = None


@dataclass(frozen=True, kw_only=True)
class Panel:
    x: Scale
    y: Scale
    #: Later ones lie on top.
    series: Sequence[Series]
    title: str = ""
    #: The two ends of each range.
    bars: Sequence[tuple[Point, Point]] = ()
    labels: Sequence[Label] = ()


@dataclass(frozen=True, kw_only=True)
class Figure:
    """Panels one above another, with one legend below them."""

    panels: Sequence[Panel]
    legend: Sequence[tuple[str, Style]]
    #: Small print that the figure would mislead without.
    footnote: str = ""
    #: What its maker should know, such as rows that were left out. It is not drawn.
    remarks: Sequence[str] = ()


def nth_mark(index: int) -> Style:
    return Style(COLOURS[index % len(COLOURS)], SHAPES[index])
