import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from amaranth.sim import Simulator

ROOT = Path(__file__).parents[2]
EXAMPLE = "examples/ulx3s_self_test.py"


@pytest.mark.usefixtures("first_plans")  # Amaranth would compile Yosys without the runner's lock.
def test_the_documented_command_builds_a_bitstream_with_the_familys_cells(tmp_path):
    (command,) = re.findall(rf"^python {EXAMPLE}.*", (ROOT / "docs/python.md").read_text(), re.M)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    subprocess.run([sys.executable, *shlex.split(command)[1:]], cwd=tmp_path, check=True)
    assert b"LFE5U-12F" in (tmp_path / "build/top.bit").read_bytes()[:100]
    assert "cell \\LUT4" in (tmp_path / "build/top.il").read_text()
    assert "PASS at 25.00 MHz" in (tmp_path / "build/top.tim").read_text()


def test_the_self_test_passes_in_simulation():
    top = runpy.run_path(str(ROOT / EXAMPLE))["SelfTest"]()

    async def watch(context):
        await context.tick().repeat(600)
        assert (context.get(top.passed), context.get(top.failed)) == (1, 0)

    simulator = Simulator(top)
    simulator.add_clock(4e-8)
    simulator.add_testbench(watch)
    simulator.run()
