"""The flows. A new one is a subclass of `Flow` and an entry in `FLOWS`."""

from functools import cache

from amaranth_src import ChoiceError
from flows.devices import DEVICES
from flows.families import FAMILIES

from ..design import AnyDesign, split_flow
from .cell_flow import CellFlow
from .flow import Flow
from .open_flow import OpenFlow
from .tiled_flow import TiledFlow
from .vivado_flow import VivadoFlow

#: The first is the default.
FLOWS: tuple[type[Flow], ...] = (OpenFlow, CellFlow, TiledFlow, VivadoFlow)
FLOW_NAMES = tuple(dict.fromkeys(flow.name for flow in FLOWS))
STRATEGIES = sorted({name for family in FAMILIES.values() for name in family.strategies})


def flow_named(text: str) -> str | None:
    """The standard name of a flow, which has its strategies in alphabetical order."""
    tools, strategies = split_flow(text)
    known = tools in FLOW_NAMES and set(strategies) <= set(STRATEGIES)
    return "+".join([tools, *sorted(set(strategies))]) if known else None


def supports(target: str, flow: str) -> bool:
    """Whether this version knows both, and the flow takes the target."""
    try:
        return bool(flow_for(target, flow))
    except ChoiceError:
        return False


@cache
def flow_for(target: str, flow: str) -> type[Flow]:
    tools, strategies = split_flow(flow)
    refusal = f"there is no --flow {flow} for --target {target}"
    try:
        device = DEVICES[target]
        found = next(each for each in FLOWS if each.name == tools and each.supports(device))
        found.check_strategies(device, strategies)
    except (KeyError, StopIteration):
        raise ChoiceError(refusal) from None
    except ValueError as error:
        raise ChoiceError(f"{refusal}: {error}") from None
    if (standard := flow_named(flow)) != flow:  # One point must not have two identities.
        raise ChoiceError(f"--flow {flow} is called {standard}")
    return found


def why_no_clock(design: AnyDesign) -> str | None:
    """Why the design cannot be routed on this machine, if it cannot."""
    return flow_for(design.target, design.flow).why_no_clock(DEVICES[design.target])
