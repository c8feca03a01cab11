"""Axes whose ticks are plain numbers, and few enough for a column."""

import math

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, Locator, LogLocator, MaxNLocator, NullFormatter

from .figure import Scale

MAX_TICKS = 8


def set_scale(axes: Axes, x: Scale, y: Scale) -> None:
    """Call it once the marks are drawn, since the ticks follow from their range."""
    axes.set_xscale("log" if x.is_log else "linear")
    axes.set_yscale("log" if y.is_log else "linear")
    axes.autoscale_view()
    for axis, scale in ((axes.xaxis, x), (axes.yaxis, y)):
        axis.set_label_text(scale.title)
        axis.set_minor_formatter(NullFormatter())
        if scale.ticks:
            axis.set_ticks(list(scale.ticks), list(scale.ticks.values()))
            axis.minorticks_off()
        else:
            axis.set_major_locator(_locator(axis, scale.is_log))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:z,.10g}"))


def _locator(axis: Axis, is_log: bool) -> Locator:
    low, high = axis.get_view_interval()
    decades = math.log10(high / low) if is_log else 0
    if decades < 1:
        is_whole = all(end == round(end) for end in axis.get_data_interval())
        return MaxNLocator(MAX_TICKS - 1, steps=[1, 2, 5, 10], integer=is_whole)
    if 3 * decades <= MAX_TICKS:
        return LogLocator(subs=(1, 2, 5))
    return LogLocator(numticks=MAX_TICKS)
