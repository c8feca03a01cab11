"""Tagging cores against independent peers, in Icarus, where unreset state is X."""

from pathlib import Path

import pytest
from cocotb_tools.runner import get_results, get_runner

from amaranth_src import Variant
from flows import rtlil

AT_LINE_RATE, UNDER_STALLS = "at_line_rate", "survive_stalls"


@pytest.mark.needs("iverilog")
@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("siphash-2-4-interleaved-tagcheck", [AT_LINE_RATE, UNDER_STALLS]),
        ("siphash-2-4-unrolled-shared-tagappend", [AT_LINE_RATE, UNDER_STALLS]),
        ("siphash-2-4-iterative-w32-tagcheck-markbad", [UNDER_STALLS]),
    ],
)
def test_frames_pass_between_independent_peers(runner, tmp_path, monkeypatch, name, tests):
    design = rtlil.convert(Variant.parse(name).create())
    verilog = runner.run(rtlil.verilog_plan(design)).folder / "design.v"
    monkeypatch.syspath_prepend(Path(__file__).parent)
    icarus = get_runner("icarus")
    icarus.build(
        sources=[verilog], hdl_toplevel="top", build_dir=tmp_path, timescale=("1ns", "1ps")
    )
    results = icarus.test(
        "ethernet_bench",
        "top",
        build_dir=tmp_path,
        test_filter="|".join(tests),
        extra_env={"VARIANT": name, "COCOTB_LOG_LEVEL": "WARNING"},
    )
    assert get_results(results) == (len(tests), 0)
