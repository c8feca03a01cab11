"""The LiteX example, run by the command that the docs give, against the figures that they give."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/systems.md").read_text()
ROW = re.compile(r"^ +(\d+) +([\d.]+) +([\d.]+) +([\d.]+) +[\d.]+$", re.MULTILINE)


@pytest.mark.needs("riscv64-linux-gnu-gcc-12", "verilator", "make", "openssl")
def test_the_driver_matches_openssl_and_is_ten_times_as_fast_as_c():
    command = shlex.split(re.search(r"^ +python (examples/litex_soc/run.py)$", PAGE, re.M)[1])
    output = subprocess.check_output([sys.executable, *command], cwd=ROOT, text=True)
    assert "92 digests match OpenSSL" in output
    measured, documented = (
        [float(n) for row in ROW.findall(t) for n in row] for t in (output, PAGE)
    )
    assert measured[::4] == [8, 64, 1500] and measured[-1] >= 10
    assert measured == pytest.approx(documented[:12], rel=0.05)
