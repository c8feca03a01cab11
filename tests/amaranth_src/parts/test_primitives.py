"""The vendor forms of the parts against their portable forms."""

import json
from itertools import product

import pytest
from amaranth import Module
from amaranth.lib import data, wiring

from amaranth_src.parts import adder
from amaranth_src.parts.adder import XorAdder
from amaranth_src.parts.family import Primitives
from amaranth_src.parts.lut import lut_level, mux_tree
from amaranth_src.parts.ram import BlockRam
from flows import rtlil
from flows.families import FAMILIES
from flows.plan import FlowError
from tests.support import break_line, yosys

XILINX_MODELS = ("read_verilog -defer +/xilinx/cells_sim.v",)
CARRY_CELLS = {
    "ecp5": ("CCU2C", FAMILIES["ecp5"].carry_models),
    "xc7": ("CARRY4", XILINX_MODELS),
    "xcup": ("CARRY8", XILINX_MODELS),
}
OPTIONS = ("xor", "gated", "carry_in", "carry_out")


def prove_adders_equal(runner, family, widths):
    cell, models = CARRY_CELLS[family]
    designs, proofs = [], []
    for index, (width, *flags) in enumerate(product(widths, *[(False, True)] * len(OPTIONS))):
        for form, platform in (("tuned", Primitives(carry=family)), ("portable", None)):
            part = XorAdder(width, tuned=True, **dict(zip(OPTIONS, flags, strict=True)))
            designs.append(rtlil.convert(part, name=f"{form}{index}", platform=platform))
            assert (cell.encode() in designs[-1]) == (form == "tuned")
        proofs += [
            f"miter -equiv -flatten -make_assert tuned{index} portable{index} miter{index}",
            f"sat -verify -prove-asserts miter{index}",
        ]
    steps = ("read_rtlil adders.il", "setattr -mod -unset top", *models, "hierarchy -check")
    files = {"adders.il": b"".join(designs)}
    log = yosys(runner, files, *steps, "proc", "flatten -wb", "delete t:$spec*", *proofs).log
    assert log.count("SUCCESS!") == len(proofs) // 2


@pytest.mark.parametrize("family", CARRY_CELLS)
def test_every_form_of_the_adder_is_proved_equal_to_the_portable_one(runner, family):
    prove_adders_equal(runner, family, widths=(8, 16, 32, 64))


def test_the_proof_fails_for_a_wrong_carry_cell(monkeypatch, runner):
    break_line(monkeypatch, adder, "_ecp5_chain", "sum(addends)", "max(addends)")
    with pytest.raises(FlowError, match="proof did fail"):
        prove_adders_equal(runner, "ecp5", widths=(8,))


class Logic(wiring.Component):
    words: wiring.In(data.ArrayLayout(4, 17))
    result: wiring.Out(4)

    def __init__(self, build):
        super().__init__()
        self.build = build

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.result.eq(self.build(m, platform, *self.words))
        return m


def level(function):
    inputs = function.__code__.co_argcount
    return lambda m, platform, *words: lut_level(m, platform, function, *words[:inputs], name="l")


def tree(levels):
    return lambda m, platform, select, *words: mux_tree(
        m, platform, select[:levels], words[: 2**levels], name="t"
    )


# No two inputs of either function can trade places.
@pytest.mark.parametrize(
    "build",
    [level(lambda a, b: a | ~b), level(lambda a, b, c, d: (a & ~b | c) ^ d), tree(2), tree(4)],
)
def test_lut_cells_are_proved_equal_to_the_portable_form(runner, build):
    cells = rtlil.convert(Logic(build), name="cells", platform=Primitives(carry="ecp5"))
    portable = rtlil.convert(Logic(build), name="portable")
    assert b"LUT4" in cells and b"LUT4" not in portable
    steps = (
        *("read_rtlil levels.il", "setattr -mod -unset top", *FAMILIES["ecp5"].carry_models),
        *("hierarchy -check", "proc", "flatten -wb", "delete t:$spec*"),
        "miter -equiv -flatten -make_assert cells portable both",
        "sat -verify -prove-asserts both",
    )
    assert "SUCCESS!" in yosys(runner, {"levels.il": cells + portable}, *steps).log


def block_pins(runner, part, platform):
    """What drives or is driven by each pin of the one block RAM, and its parameters."""
    files = {"ram.il": rtlil.convert(part, platform=platform)}
    steps = ("read_rtlil ram.il", "synth_ecp5 -top top -json ram.json")
    netlist = json.loads(yosys(runner, files, *steps, products=("ram.json",)).read("ram.json"))
    top = netlist["modules"]["top"]
    names = {bit: (n, i) for n, port in top["ports"].items() for i, bit in enumerate(port["bits"])}
    for cell in top["cells"].values():
        if cell["type"] == "TRELLIS_FF":  # the portable form's output register
            names[cell["connections"]["DI"][0]] = names.get(cell["connections"]["Q"][0])
    (block,) = (cell for cell in top["cells"].values() if cell["type"] == "DP16KD")
    pins = {pin: names.get(bit, bit) for pin, (bit,) in block["connections"].items()}
    return pins, block["parameters"]


@pytest.mark.parametrize(("width", "address_bits"), [(36, 9), (18, 10), (9, 11), (4, 12), (1, 14)])
def test_the_block_ram_is_wired_as_yosys_wires_it(runner, width, address_bits):
    """Yosys has no behavioural model of the block, so its own mapping is the reference."""
    ours, our_mode = block_pins(runner, BlockRam(width, address_bits), Primitives(ram="ecp5"))
    theirs, their_mode = block_pins(runner, BlockRam(width, address_bits), None)
    for pin, signal in theirs.items():
        if isinstance(signal, tuple) and signal[0] != "write__en":
            assert ours[pin] == signal, pin
    # Yosys spreads the write strobe over the enables; ours gates the port and ties them high.
    assert ours["CEA"] == (enable := ("write__en", 0))
    assert all(ours[pin] == "1" for pin, s in theirs.items() if s == enable and pin != "CEA")
    for name in ("DATA_WIDTH_A", "DATA_WIDTH_B"):
        assert int(our_mode[name], 2) == int(their_mode[name], 2)
