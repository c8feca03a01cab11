"""The least and the most that the figures of a design may be once it is routed."""

import math
from typing import NamedTuple

from db import FIELDS, Row
from db.fields import FIGURES, Scaling

from ...measure.catalogue import flow_for

Bounds = dict[str, tuple[float, float]]

#: How far a figure with no interval is taken to be out. It only decides what is worth routing.
LEEWAY = 1.25


class Margins(NamedTuple):
    """The factors by which a row's area, clock and cycle counts may be out, either way."""

    area: float
    clock: float
    cycles: float = 1

    @classmethod
    def of(cls, row: Row) -> "Margins":
        """From the row's own intervals."""
        clock = row["fmax_high"] / row["fmax_mhz"] if row.fmax_high else LEEWAY
        if (
            row.basis == "synthesized"
            and flow_for(row["target"], row["flow"]).synthesis_settles_area
        ):
            return cls(1, clock)
        interval = FIELDS[row.area_field].interval
        return cls(row[interval[1]] / row.area if interval and row[interval[1]] else LEEWAY, clock)


def bounds_of(row: Row, forecast: Margins | None = None) -> Bounds:
    """A figure that the design will never have is left out. `forecast` is for a predicted row."""
    area, clock, cycles = forecast or Margins.of(row)
    rate = cycles * (1 if row.clock_mhz else clock)
    margins = {Scaling.SAME: cycles, Scaling.RESOURCE: area, Scaling.EFFICIENCY: area * rate}
    bounds = {}
    for name, field in FIGURES.items():
        if (value := row[name]) is not None and field.scaling:
            margin = clock if name == "fmax_mhz" else margins.get(field.scaling, rate)
            # Synthesis does not optimise block RAMs and the like, so their count is exact.
            if (
                field.scaling is Scaling.RESOURCE
                and row.basis
                and name not in (row.area_field, "ffs")
            ):
                margin = 1
            bounds[name] = value / margin, value * margin
            if field.interval and row[field.interval[0]] and not forecast:
                bounds[name] = row[field.interval[0]], row[field.interval[1]]
        elif field.area in (None, row.area_field):
            flow = flow_for(row["target"], row["flow"])
            may_come = (
                bool(forecast or row.fmax_mhz is None)
                if field.scaling
                else name in flow.further_fields
            )
            if may_come:
                bounds[name] = 0, math.inf
    return bounds
