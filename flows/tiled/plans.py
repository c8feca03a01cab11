"""The plans of the tiled flow."""

from collections.abc import Sequence

from ..families.family import CONSTRAINTS, LAYOUT
from ..open_flow import DELAYS, NETLIST
from ..plan import Plan
from ..runner import Products
from .records import PACKED, PLACEMENT, ROUTED, STAMPED, TIMINGS

ROUTER = "nextpnr-ecp5"
STEP = ("python", "-m", "flows.tiled")


class TiledPlans:
    def __init__(self, part: str, nextpnr_options: Sequence[str], code: str) -> None:
        """`code` is a digest of this package, which becomes part of each plan's key."""
        self._part = part
        self._nextpnr = ROUTER, *nextpnr_options
        self._code = {"sources.sha256": code.encode()}

    def placement(self, netlist: bytes, most_copies: int, seed: int, pins: bytes = b"") -> Plan:
        """Packs a netlist and places as many copies as fit. `pins` is a board's LPF file."""
        pack = *self._nextpnr, "--json", NETLIST, "--pack-only", "--write", PACKED
        return Plan(
            kind="placement",
            files={NETLIST: netlist, CONSTRAINTS: pins} | self._code,
            commands=(
                (*pack, "--lpf", CONSTRAINTS) if pins else pack,
                (*STEP, "place", self._part, str(most_copies), str(seed)),
            ),
            products=(PACKED, PLACEMENT),
            indirect_tools=("numba",),
        )

    def route(self, placed: Products, copies: int, seed: int) -> Plan:
        """Routes the first `copies` of a placement, and then proves and times the result."""
        # nextpnr still runs its placer, which checks each site and finds only pads left to place.
        route = *self._nextpnr, "--json", STAMPED, "--no-pack", "--timing-allow-fail"
        outputs = "--sdf", DELAYS, "--write", ROUTED, "--textcfg", LAYOUT
        return Plan(
            kind="route",
            files={name: placed.read(name) for name in (PACKED, PLACEMENT)} | self._code,
            commands=(
                (*STEP, "stamp", str(copies)),
                (*route, *outputs, "--seed", str(seed)),
                (*STEP, "check", str(copies), self._part),
            ),
            products=(TIMINGS, LAYOUT),
        )
