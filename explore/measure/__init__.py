"""The flows that measure a design. A new one is a `Flow` and an entry in `FLOWS`."""

from flows.devices import Device

from .cells import CellFlow
from .flow import Flow
from .open_flow import OpenFlow
from .vivado import VivadoFlow

__all__ = ["FLOWS", "Flow", "flow_for"]

#: By `--flow` name; the first is the default. The flows of one name take different devices.
FLOWS: dict[str, tuple[type[Flow], ...]] = {"open": (OpenFlow, CellFlow), "vivado": (VivadoFlow,)}


def flow_for(name: str, device: Device) -> type[Flow] | None:
    return next((flow for flow in FLOWS[name] if flow.supports(device)), None)
