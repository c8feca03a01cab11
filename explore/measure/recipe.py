"""A point's recipe: the digest or version of everything that shaped its figures.

A point is stale if today's recipe differs from its own. Each design's recipe covers only the
modules that built it, so an edit to one generator leaves the other cores current.
"""

from functools import cache

from db import Point
from flows.devices import DEVICES
from flows.tools import ToolError

from .catalogue import flow_for, supports
from .code_digest import code_digest
from .flow import installed_versions
from .source import CYCLE_COUNTING

#: The modules that stand between any design and its flow.
HARNESS = ("flows.harness", "flows.ports", "flows.black_box", "flows.rtlil")
#: Those that take the place of a generator, for a user's own core.
OWN_RTL = "flows.own_rtl"


@cache
def recipe_today(modules: str, target: str, flow: str) -> dict[str, str]:
    """`modules` are the names of those that make the design, with spaces between them.

    A tool that this machine lacks is left out, so that another machine's rows are not stale for it.
    """
    device, flow_class = DEVICES[target], flow_for(target, flow)
    counting = (*flow_class.sources(device), *(() if modules == OWN_RTL else CYCLE_COUNTING))
    recipe = {
        "modules": modules,
        "design": code_digest(*modules.split(), *HARNESS),
        "counting": code_digest(*counting),
        "amaranth": installed_versions("python")["python"],
    }
    try:
        return recipe | flow_class.tools(device)
    except ToolError:  # one that is broken is no better known than one that is missing
        return recipe


def changes_since(point: Point) -> list[str]:
    """The parts of a measured point's recipe that are not today's. With none it is current."""
    if not (stored := point.recipe):  # it is from database format 1
        return ["design", "counting"]
    if not supports(point.target, point.flow):  # a later version wrote it
        return ["flow"]
    today = recipe_today(stored["modules"], point.target, point.flow)
    return [part for part, value in today.items() if stored.get(part, value) != value]
