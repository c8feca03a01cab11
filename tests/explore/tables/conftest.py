import pytest

from amaranth_src import Variant
from db import Run
from explore import Design
from tests.support.made_up import current, outdated


@pytest.fixture
def record(store):
    """Stores made-up runs of a design, with a route for each of `clocks`."""

    def add(
        name,
        *,
        target="ecp5-85f",
        flow="open",
        clocks=(100.0,),
        cycles=0.125,
        misfit=None,
        stale=False,
    ):
        variant, key = Variant.parse(name), f"{name} {target} {flow}"
        counts = dict.fromkeys(("cycles_per_byte", "cycles_per_byte_single"), cycles)
        counts |= {"cycles_per_byte_mixed": None}
        counts |= {"lengths": [{"bytes": 64, "cycles": 9, "latency": 14}]}
        area = {"luts": 3000, "ffs": 1500, "brams": 0, "tools": {"yosys": "yosys 1.2"}}
        verdict = {"status": "no-fit", "reason": misfit} if misfit else {}
        power = {"total_w": 0.3, "dynamic_w": 0.2}
        trial = {"details": {"last": True, "power": power}, **area} if flow == "vivado" else {}
        runs = [
            Run(key=f"v{key}", kind="verification", details={"cycles": counts}),
            Run(key=f"s{key}", kind="synthesis", **area, **verdict),
            *(
                Run(key=f"{seed}{key}", kind="route", series=key, seed=seed, fmax_mhz=mhz, **trial)
                for seed, mhz in enumerate(clocks, 1)
            ),
        ]
        for run in runs:
            store.add_run(run, "")
        links = {"verification": f"v{key}", "synthesis": f"s{key}", "series": key}
        point = current(Design(variant, target, flow), **links)
        store.link(outdated(point) if stale else point)

    return add
