"""Puts a variant on the bench, in either simulator."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from amaranth_src import Variant
from amaranth_src.axes import TAG_MODES
from amaranth_src.parts.family import Primitives
from amaranth_src.ports import has_streams
from flows import rtlil
from flows.families import FAMILIES
from flows.progress import step
from flows.runner import Runner
from flows.simulation import Simulator, verilator
from flows.simulation.amaranth import AmaranthSimulator
from flows.simulation.packed import Packed

from ..traffic import Traffic
from .bench import Bench, Mismatch
from .checks import Checks
from .cycle_counts import count_at_length, count_cycles
from .line_rate import line_rate, usual_line_rates
from .processor_checks import ProcessorChecks
from .tag_checks import TagChecks


@contextmanager
def on_bench(
    variant: Variant,
    simulator: str,
    runner: Runner,
    *,
    carry: str | None = None,
    waves: Path | None = None,
    brief: bool = False,
) -> Iterator[Bench]:
    """`carry` names the family whose carry cells Verilator runs; block RAM has no model."""
    running: Simulator
    with step(f"building for {simulator}"):
        if simulator == "verilator":
            packed = Packed(variant.create())
            design = rtlil.convert(packed, platform=Primitives(carry=carry))
            models = FAMILIES[carry].carry_models if carry else ()
            library = verilator.build(runner, design, models=models, trace=bool(waves), brief=brief)
            running = verilator.VerilatorSimulator(library, packed.ports, waves=waves)
        else:
            running = AmaranthSimulator(variant.create(), waves=waves)
    with closing(running):
        yield Bench(variant, running)


def verify(
    variant: Variant,
    simulator: str,
    runner: Runner,
    *,
    family: str | None = None,
    waves: Path | None = None,
) -> dict[str, Any]:
    """Run the checks and count the cycles. `failure` is `None` if the core is right."""
    has_cells = (
        family in FAMILIES and FAMILIES[family].carry_models and variant.traits.uses_carry_cells
    )
    # Cells are simulated bit by bit, and further cores are only copies of the first.
    carry = family if has_cells and simulator == "verilator" and variant.cores == 1 else None
    report: dict[str, Any] = {
        "simulator": simulator,
        "form": f"{carry} carry cells" if carry else "portable",
        "failure": None,
    }
    with on_bench(variant, simulator, runner, carry=carry, waves=waves, brief=True) as bench:
        try:
            with step("running the checks"):
                checks = _checks_for(bench).run()
            with step("counting cycles"):
                cycles = count_cycles(bench)
            with step("searching for the worst mix of frames"):
                cycles["line_rates"] = usual_line_rates(bench)
            report |= {"checks": checks, "cycles": cycles}
        except Mismatch as error:
            report["failure"] = str(error)
        return report | {"simulated_cycles": bench.cycle}


def _checks_for(bench: Bench) -> Checks | TagChecks | ProcessorChecks:
    if bench.variant.tag in TAG_MODES:
        return TagChecks(bench)
    return Checks(bench) if has_streams(bench.variant) else ProcessorChecks(bench)


def count_length(
    variant: Variant, simulator: str, runner: Runner, *, message_bytes: int
) -> dict[str, float]:
    """One more entry for the `lengths` of the cycle counts. A wrong digest is a `Mismatch`."""
    variant.require_length(message_bytes)
    # Only a core with a buffer runs long enough to repay an optimised build.
    brief = not variant.traits.buffer_bytes
    with on_bench(variant.single_core, simulator, runner, brief=brief) as bench:
        return count_at_length(bench, message_bytes)


def count_traffic(
    variant: Variant, simulator: str, runner: Runner, traffic: Traffic
) -> dict[str, Any]:
    """One more entry for the `line_rates` of the cycle counts. A wrong digest is a `Mismatch`."""
    with on_bench(variant.single_core, simulator, runner, brief=True) as bench:
        return line_rate(bench, traffic)
