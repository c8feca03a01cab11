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
    assert run_bench("axi_bench", name, runner, tmp_path, monkeypatch) == (4, 0)


@pytest.mark.needs("iverilog")
def test_a_core_keeps_up_with_a_10gbe_mac(runner, tmp_path, monkeypatch):
    name = "siphash-2-4-interleaved"
    assert run_bench("line_rate_bench", name, runner, tmp_path, monkeypatch) == (1, 0)


def run_bench(bench, name, runner, tmp_path, monkeypatch):
    """The number of cocotb tests that ran, and of those that failed."""
    design = rtlil.convert(Variant.parse(name).create())
    verilog = runner.run(rtlil.verilog_plan(design)).folder / "design.v"
    monkeypatch.syspath_prepend(Path(__file__).parent)
    icarus = get_runner("icarus")
    icarus.build(
        sources=[verilog], hdl_toplevel="top", build_dir=tmp_path, timescale=("1ns", "1ps")
    )
    return get_results(icarus.test(bench, "top", build_dir=tmp_path, extra_env={"VARIANT": name}))
