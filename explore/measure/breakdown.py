"""The details of the open flow's runs that say where the area and the time go."""

import contextlib
from typing import Any

from flows.breakdown.blocks import read_blocks
from flows.breakdown.critical_path import read_critical_path
from flows.families import Family
from flows.runner import Products


def area_details(family: Family, synthesized: Products) -> dict[str, Any]:
    with contextlib.suppress(Exception):  # the figures hold without their breakdown
        return {"blocks": read_blocks(family, synthesized)}
    return {}


def route_details(family: Family, synthesized: Products, routed: Products) -> dict[str, Any]:
    with contextlib.suppress(Exception):
        return {"critical_path": read_critical_path(family, synthesized, routed)}
    return {}
