"""The AXI ports against an independent implementation, in Icarus, where unreset state is X."""

from pathlib import Path

import pytest
from cocotb_tools.runner import get_results, get_runner

from amaranth_src import Variant
from flows import rtlil


@pytest.mark.needs("iverilog")
@pytest.mark.parametrize(
    "name",
    [
        "siphash-2-4-iterative-w32",
        "siphash-2-4-unrolled",
        "siphash-2-4-interleaved",
        "siphash-1-1-serial-depth8",
        "siphash-1-1-iterative-w128-x2",
    ],
)
def test_ports_follow_axi(runner, tmp_path, monkeypatch, name):
    design = rtlil.convert(Variant.parse(name).create())
    verilog = runner.run(rtlil.verilog_plan(design)).folder / "design.v"
    monkeypatch.syspath_prepend(Path(__file__).parent)
    icarus = get_runner("icarus")
    icarus.build(
        sources=[verilog], hdl_toplevel="top", build_dir=tmp_path, timescale=("1ns", "1ps")
    )
    results = icarus.test("axi_bench", "top", build_dir=tmp_path, extra_env={"VARIANT": name})
    assert get_results(results) == (4, 0)
