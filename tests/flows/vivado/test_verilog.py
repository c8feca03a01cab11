"""The Verilog that Vivado is given."""

from amaranth_src import Variant
from amaranth_src.parts.family import Primitives
from flows import rtlil
from flows.harness import TimingHarness
from flows.ports import Ports
from flows.vivado import plans
from tests.support import yosys


def test_it_is_whole_and_keeps_what_vivado_needs_to_know(runner):
    top = Variant.parse("halfsiphash-1-1-interleaved-bare").create()
    design = rtlil.convert(top, platform=Primitives(carry="xc7", ram="xc7"))
    harness = rtlil.convert(TimingHarness(Ports.of(top)), name="harness")
    products = runner.run(plans.verilog_plan(design, harness))
    files = {name: products.read(name) for name in plans.VERILOG}
    for text in (b'keep_hierarchy = "yes"', b'ram_style = "block"', b"CARRY4 "):
        assert text in files["design.v"]
    assert b"module CARRY4" not in files["design.v"]
    yosys(
        runner,
        files,
        "read_verilog -lib +/xilinx/cells_sim.v",
        "read_verilog design.v harness.v",
        "hierarchy -check -top harness",
        "select -assert-count 1 harness/core",
    )
