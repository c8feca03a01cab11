"""The standard-cell plans, run on a component."""

from flows import rtlil
from flows.cells import plans, results
from flows.fmax_search import Trial
from flows.harness import TimingHarness
from flows.plan import FlowError
from flows.ports import Ports

FASTEST = len(plans.STRATEGIES) - 1


def synthesis(library, design):
    harness = rtlil.convert(TimingHarness(Ports.of(design)), name="harness")
    # Amaranth has no latch, and takes Yosys's for a module of the user's.
    text = rtlil.convert(design).replace(b"cell \\$dlatch", b"cell $dlatch")
    return plans.synthesis_plan(library, text, harness)


def measure(runner, library, plan, state_bits=0):
    try:
        return results.read_synthesis(library, runner.run(plan), state_bits=state_bits)
    except FlowError as error:
        raise results.explain(error) from None


def hurried(runner, library, plan):
    """The fastest strategy's products and figures, at a target that it cannot meet."""
    first = measure(runner, library, plan)
    files = {name: runner.run(plan).read(name) for name in plans.HANDED_ON}
    mapped = runner.run(plans.mapping_plan(library, files, Trial(500, FASTEST), overhead=0))
    return mapped, results.read_mapping(library, mapped, first, 500)
