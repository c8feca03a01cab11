"""The least and the most that the figures of a design may be once it is routed."""

import math

from db import FIELDS, Row
from db.fields import FIGURES, Scaling

from ...measure.catalogue import flow_for

Bounds = dict[str, tuple[float, float]]

#: How far a figure with no interval is taken to be out. It only decides what is worth routing.
LEEWAY = 1.25


def bounds_of(row: Row) -> Bounds:
    """A figure that the design will never have is left out."""
    area = _area_margin(row)
    clock = row["fmax_high"] / row["fmax_mhz"] if row.fmax_high else LEEWAY
    margins = {Scaling.SAME: 1, Scaling.RESOURCE: area, Scaling.EFFICIENCY: area * clock}
    bounds = {}
    for name, field in FIGURES.items():
        if (value := row[name]) is not None and field.scaling:
            # Block RAMs and the like are not optimised, so that their count is exact.
            is_exact = field.scaling is Scaling.RESOURCE and name not in (row.area_field, "ffs")
            margin = 1 if is_exact else margins.get(field.scaling, clock)
            bounds[name] = value / margin, value * margin
            if field.interval and row[field.interval[0]]:
                bounds[name] = row[field.interval[0]], row[field.interval[1]]
        elif _may_appear(row, name):
            bounds[name] = 0, math.inf
    return bounds


def _area_margin(row: Row) -> float:
    if row.basis == "synthesized" and flow_for(row["target"], row["flow"]).synthesis_settles_area:
        return 1
    interval = FIELDS[row.area_field].interval
    return row[interval[1]] / row.area if interval and row[interval[1]] else LEEWAY


def _may_appear(row: Row, name: str) -> bool:
    """Whether a figure that the row lacks could come with more runs."""
    field = FIELDS[name]
    if field.area not in (None, row.area_field):
        return False
    if field.scaling is None:  # no estimate has it, but a flow may measure it
        return name in flow_for(row["target"], row["flow"]).further_fields
    return row.fmax_mhz is None
