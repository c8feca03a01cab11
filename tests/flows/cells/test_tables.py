"""Tables that an FPGA keeps in block RAM become gates."""

from random import Random

import pytest

from amaranth_src.ptab_perm.ptab import Ptab
from flows.cells import plans
from tests.support import yosys
from tests.support.cells import hurried, synthesis


@pytest.mark.needs("sta")
def test_a_ptab_keeps_its_contents_in_standard_cells(runner, osu018):
    table = Random(1).sample(range(256), 16)
    plan = synthesis(osu018, Ptab([[table]], entry_bits=8, inputs=1, outputs=1))
    mapped, _ = hurried(runner, osu018, plan)
    files = {"shell.v": runner.run(plan).read(plans.SHELL), "gates.v": mapped.read(plans.GATES)}
    proofs = (
        f"sat -verify -seq 2 -set aux 0 -set-at 1 indices {index} -prove-skip 1 -prove result {e}"
        for index, e in enumerate(table)
    )
    steps = (
        *("read_liberty -ignore_miss_func cells.lib", "read_verilog shell.v gates.v"),
        *("hierarchy -check -top top", "flatten -noscopeinfo", "cd top", *proofs),
    )
    log = yosys(runner, files | {"cells.lib": osu018.text}, *steps).log
    assert log.count("SUCCESS!") == len(table)
