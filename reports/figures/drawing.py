"""The drawing of a figure with matplotlib, at its printed size."""

import io
import math
from collections.abc import Sequence
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib.figure
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D
from matplotlib.typing import FillStyleType

from .figure import BAR, GREY, STROKE, SWATCH, Figure, Label, Panel, Style
from .labels import place_labels
from .ticks import set_scale

#: With no date in it, the same figure is always the same file.
METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
#: It comes with matplotlib, and matches the Times of most journals.
FONT = "STIXGeneral"
SETTINGS = {
    "font.family": FONT,
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.4,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.25,
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "explore",
}
PRINT_DPI = 600
#: A panel's height with its axes' titles, as a share of the width and at most.
PANEL_ASPECT, MAX_PANEL_INCHES = 0.72, 3.6
FOOTNOTE_POINTS, CHARACTERS_PER_INCH = 7, 22
#: An entry of the legend is wrapped to its column, but to no shorter lines than this.
MIN_LEGEND_CHARACTERS = 35
#: A panel with more marks has them as one image, which keeps the file small and quick to open.
MAX_VECTOR_MARKS = 5000
THIN_SHAPES = {
    STROKE.shape: MarkerStyle("|", transform=Affine2D().rotate_deg(-45)),
    BAR.shape: MarkerStyle("|"),
}


class Drawing(NamedTuple):
    content: bytes
    #: The labels that found no room.
    unplaced: list[str]


def draw(figure: Figure, file_format: str, inches: float) -> Drawing:
    """`file_format` is one of `METADATA`, and `inches` is the width."""
    with matplotlib.style.context(["default", SETTINGS]):
        page = matplotlib.figure.Figure(figsize=(inches, 1), dpi=144)
        FigureCanvasAgg(page)
        below = _draw_key(page, figure)
        height = below + len(figure.panels) * min(PANEL_ASPECT * inches, MAX_PANEL_INCHES)
        page.set_figheight(height)
        all_axes = page.subplots(len(figure.panels), squeeze=False)[:, 0]
        for axes, panel in zip(all_axes, figure.panels, strict=True):
            _draw_panel(axes, panel)
        page.tight_layout(pad=0.3, h_pad=1, rect=(0, below / height, 1, 1))
        unplaced = []
        for axes, panel in zip(all_axes, figure.panels, strict=True):
            labels = [Label(_printable(text), point) for text, point in panel.labels]
            unplaced += place_labels(axes, labels)
        file = io.BytesIO()
        page.savefig(file, format=file_format, dpi=PRINT_DPI, metadata=METADATA[file_format])
    return Drawing(file.getvalue(), unplaced)


def _draw_panel(axes: Axes, panel: Panel) -> None:
    crowded = sum(len(series.points) for series in panel.series) > MAX_VECTOR_MARKS
    axes.add_collection(LineCollection(panel.bars, colors=BAR.colour, linewidths=0.5, zorder=1))
    for series in panel.series:
        axes.plot(*zip(*series.points, strict=True), rasterized=crowded, **_look(series.style))
    axes.margins(0.12 if panel.labels else 0.06)
    axes.set_title(_printable(panel.title), pad=3)
    set_scale(axes, panel.x, panel.y)


def _look(style: Style) -> dict[str, Any]:
    """The properties of a line of matplotlib's."""
    look: dict[str, Any] = {"color": style.colour, "linewidth": 0.8, "linestyle": "none"}
    if style.dashes is not None:
        look["linestyle"] = (0, style.dashes)
    if style.shape in THIN_SHAPES:
        look |= {"marker": THIN_SHAPES[style.shape], "markersize": 8, "markeredgewidth": 0.6}
    elif style.shape:
        filled: FillStyleType = "full" if style.fill == "white" else style.fill
        if style.shape == SWATCH.shape:
            marker = MarkerStyle("s", filled, transform=Affine2D().scale(2.6, 0.9))
        else:
            marker = MarkerStyle(style.shape, filled)
        face = "white" if style.fill == "white" else style.colour
        look |= {"marker": marker, "markerfacecolor": face, "markerfacecoloralt": "white"}
        look |= {"markersize": 4.5 if style.shape != "D" else 3.8, "markeredgewidth": 0.6}
    return look


def _draw_key(page: matplotlib.figure.Figure, figure: Figure) -> float:
    """Puts the footnote and the legend at the foot of the page, and gives their inches."""
    top = 0.02
    if figure.footnote:
        text = fill(figure.footnote, int(CHARACTERS_PER_INCH * page.get_figwidth()))
        style = {"size": FOOTNOTE_POINTS, "color": GREY, "ha": "center", "va": "bottom"}
        footnote = page.text(
            page.get_figwidth() / 2, top, _printable(text), style, transform=page.dpi_scale_trans
        )
        top = footnote.get_window_extent().y1 / page.dpi
    legend = _widest_legend(page, figure.legend, top)
    return float(legend.get_window_extent().y1 / page.dpi)


def _widest_legend(
    page: matplotlib.figure.Figure, entries: Sequence[tuple[str, Style]], bottom: float
) -> Legend:
    """The legend in as few rows as the page's width allows."""
    characters = math.floor(CHARACTERS_PER_INCH * (page.get_figwidth() - 0.8))
    for columns in range(min(len(entries), 5), 0, -1):
        legend = page.legend(
            [Line2D([], [], **_look(style)) for _, style in entries],
            [
                fill(_printable(text), max(characters // columns, MIN_LEGEND_CHARACTERS))
                for text, _ in entries
            ],
            ncols=columns,
            loc="lower center",
            bbox_to_anchor=(page.get_figwidth() / 2, bottom),
            bbox_transform=page.dpi_scale_trans,
        )
        for text in legend.get_texts():
            text.set_linespacing(1)
        if columns == 1 or legend.get_window_extent().width <= page.bbox.width:
            break
        legend.remove()
    return legend


def _printable(text: str) -> str:
    """A character that the font lacks is shown by its code point."""
    font = get_font(findfont(FontProperties(family=[FONT])))
    return "".join(
        each if each == "\n" or font.get_char_index(ord(each)) else f"[U+{ord(each):04X}]"
        for each in text
    )
