"""The flows. A new one is a subclass of `Flow` and an entry in `FLOWS`."""

from functools import cache

from amaranth_src import ChoiceError
from flows.devices import DEVICES

from ..design import AnyDesign
from .cell_flow import CellFlow
from .flow import Flow
from .open_flow import OpenFlow
from .vivado_flow import VivadoFlow

#: The first is the default.
FLOWS: tuple[type[Flow], ...] = (OpenFlow, CellFlow, VivadoFlow)
FLOW_NAMES = tuple(dict.fromkeys(flow.name for flow in FLOWS))


def supports(target: str, flow: str) -> bool:
    """Whether this version knows both, and the flow takes the target."""
    try:
        return bool(flow_for(target, flow))
    except ChoiceError:
        return False


@cache
def flow_for(target: str, flow: str) -> type[Flow]:
    try:
        return next(each for each in FLOWS if each.name == flow and each.supports(DEVICES[target]))
    except (KeyError, StopIteration):
        raise ChoiceError(f"there is no --flow {flow} for --target {target}") from None


def why_no_clock(design: AnyDesign) -> str | None:
    """Why the design cannot be routed on this machine, if it cannot."""
    return flow_for(design.target, design.flow).why_no_clock(DEVICES[design.target])
