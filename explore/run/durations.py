"""How long jobs should take: for the plan that a sweep shows, and for its time limits."""

from flows.devices import DEVICES, STANDARD_CELLS
from flows.simulation import best_simulator

from ..space import AnyDesign

#: Seconds for a design of `REFERENCE_CELLS` on a recent server core, and their growth with size.
REFERENCE_CELLS = 4000
SECONDS = {
    "verilator": (8, 0.8),
    "amaranth": (30, 1.0),
    "generation": (1, 1.0),
    "synthesis": (5, 1.0),
    "route": (65, 1.2),
    "verilog": (2, 1.0),
    "mapping": (4, 1.0),
    # Guesses, on the generous side: Vivado has not been timed.
    "vivado-synthesis": (120, 0.5),
    "trial": (360, 0.7),
}
LEAST_TIME_LIMIT = 15 * 60


def expected_seconds(kind: str, design: AnyDesign) -> float:
    traits = design.variant.traits
    cells = traits.rough_cells
    if kind != "verification" and DEVICES[design.target].family == STANDARD_CELLS:
        cells += 8 * traits.buffer_bytes  # with no RAM, each bit is a flip-flop
    seconds, growth = SECONDS[best_simulator() if kind == "verification" else kind]
    return float(seconds * (cells * design.variant.cores / REFERENCE_CELLS) ** growth)


def default_time_limit(kind: str, design: AnyDesign) -> float:
    return round(max(LEAST_TIME_LIMIT, 20 * expected_seconds(kind, design)))


def spoken(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
