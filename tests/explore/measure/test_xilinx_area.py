"""The open flow on Xilinx parts."""

import json

import pytest

from tests.support import listed
from tests.support.vivado import CORE, NAME


@pytest.mark.needs("verilator")
@pytest.mark.parametrize(("target", "family"), [("xc7z020", "xc7"), ("xczu7ev", "xcup")])
def test_it_gives_the_area_of_a_verified_core_and_no_clock(explore, target, family):
    sweep = ("sweep", *CORE, "--target", target, "--no-references")
    assert "only Yosys's area" in explore(*sweep).stderr
    (row,) = listed(explore)
    assert (row["flow"], row["basis"], row["fmax_mhz"]) == ("open", "synthesized", None)
    assert row["ffs"] >= 128 <= row["luts"]
    assert "Jobs:" not in explore(*sweep).stderr
    assert f"form: {family} carry cells" in explore("show", NAME).stdout

    picked = explore("pick", *CORE, "--target", target, "--format", "json", status=1)
    assert json.loads(picked.stdout) == []
    assert "--flow vivado" in picked.stderr
