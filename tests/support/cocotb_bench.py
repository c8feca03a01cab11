"""Runs a file of cocotb tests on a variant, in Icarus, where unreset state is X."""

from cocotb_tools.runner import get_results, get_runner

from amaranth_src import Variant
from flows import rtlil


def run_bench(runner, monkeypatch, folder, bench, name, tests=()):
    """Gives how many tests of the file `bench` ran, and how many failed."""
    design = rtlil.convert(Variant.parse(name).create())
    verilog = runner.run(rtlil.verilog_plan(design)).folder / "design.v"
    monkeypatch.syspath_prepend(bench.parent)
    icarus = get_runner("icarus")
    icarus.build(sources=[verilog], hdl_toplevel="top", build_dir=folder, timescale=("1ns", "1ps"))
    results = icarus.test(
        bench.stem,
        "top",
        build_dir=folder,
        test_filter="|".join(tests) or None,
        extra_env={"VARIANT": name, "COCOTB_LOG_LEVEL": "WARNING"},
    )
    return get_results(results)
