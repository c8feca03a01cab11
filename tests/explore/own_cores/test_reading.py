"""What real cores have, as far as the RTLIL that the flows take."""

import codecs

import pytest

from explore import ChoiceError, Design, OwnCore
from flows.own_rtl import Misnamed
from flows.plan import FlowError
from flows.rtlil import FORGET_INITIAL_VALUES
from tests.support import yosys

PORTS = "module m(input clk, b, input [1:0] d, output reg q);"
PLAIN = f"{PORTS} always @(posedge clk) q <= ^d; endmodule"
TWO_CLOCKS = f"{PORTS} reg r; always @(posedge b) r <= ^d; always @(posedge clk) q <= r; endmodule"


def prove(core, runner, claim):
    """That `claim` holds in the first cycle of what synthesis is given."""
    steps = core.elaborate(Design(core))
    outcomes = None
    try:
        while True:
            outcomes = [runner.run(job.plan) for job in steps.send(outcomes)]
    except StopIteration as end:
        files = {"design.il": end.value.products.read("design.il")}
    start = ("read_rtlil design.il", *FORGET_INITIAL_VALUES, "proc", "memory_map", "opt_clean")
    yosys(runner, files, *start, f"sat -verify -seq 1 {claim}")


def test_files_as_people_keep_them(tmp_path, runner, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / 'Zoë\'s "rtl"; [1] $x'
    texts = {
        "a/core.v": """`include "defs.vh"  // not "gone.vh"
            module top #(parameter ROM = "rom.hex", K = 0) (input clk, output [31:0] serial_out);
            reg [7:0] rom [0:1]; initial $readmemh(ROM, rom);
            reg [7:0] r = `A; always @(posedge clk) r <= r + 1;
            harness h(serial_out[31:24]);
            assign serial_out[23:0] = {rom[r[0]], r, K < 0 ? `D : 8'h0}; endmodule""",
        "a/defs.vh": "`define A \\\n 8'h11\n",
        "a/rom.hex": "00\n00\n",
        "b/core.v": """`include "defs.vh"
            (* keep_hierarchy *) module harness(output [7:0] y); assign y = `B; endmodule""",
        "b/defs.vh": '`include "../a/defs.vh"\n`include "far.vh"\n',
        "include/far.vh": "`define B 8'h44 // é\n",
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        windows = text.replace("\n", "\r\n")
        content = windows.encode("utf-16") if "far" in name else codecs.BOM_UTF8 + windows.encode()
        (folder / name).write_bytes(content)
    (tmp_path / "x y.hex").write_text("22 33")
    core = OwnCore.from_verilog(
        [folder / "a/core.v", folder / "b/core.v", folder / "b/../a/core.v"],
        top="top",
        clock="clk",
        name="mine",
        parameters={"ROM": '"x y.hex"', "K": -1},
        include=[folder / "include"],
        defines={"D": "8'h55"},
    )
    prove(core, runner, f"-prove p1_serial_out {0x44331155}")


def test_a_ram_keeps_its_contents_and_a_tie_its_value(core, runner):
    ram = """module m(input clk, input [69:0] t, input a, output [3:0] q);
        reg [3:0] ram [0:1]; initial begin ram[0] = 5; ram[1] = 9; end
        always @(posedge clk) ram[a] <= q + 1; assign q = ram[t[69]]; endmodule"""
    prove(core(ram, ties={"t": 1 << 69}), runner, "-prove p3_q 9")


def test_an_edit_to_an_included_file_is_noticed(core, tmp_path):
    fingerprints = set()
    for text in ("`define A 1", "`define A 2", "`define A 1"):
        (tmp_path / "defs.vh").write_text(text)
        fingerprints.add(core('`include "defs.vh"\n' + PLAIN).fingerprint)
    assert len(fingerprints) == 2


def test_slang_reads_what_the_plain_reader_cannot(core, elaborate, runner):
    text = """package p; typedef struct packed {logic [3:0] a, b;} pair; endpackage
        module m import p::*; #(W = 1) (input clk, input pair d [2], output logic [7:0] q = W);
        always_ff @(posedge clk) q <= d[1]; endmodule"""
    with pytest.raises(FlowError, match=r"^core.sv:2: ERROR: syntax error.*--slang"):
        elaborate(core(text, "core.sv"))
    read = core(text, "core.sv", slang=True, parameters={"W": 7})
    prove(read, runner, "-prove core.q 7")
    assert elaborate(read) == []
    with pytest.raises(Misnamed, match="'X' does not exist"):
        elaborate(core(text, "core.sv", slang=True, parameters={"X": 7}))


@pytest.mark.parametrize(
    ("verilog", "options", "message"),
    [
        (PLAIN + " module n; endmodule // module o", {"top": "M"}, "the files have: m, n$"),
        (PLAIN, {"clock": "clock"}, "--clock clock is no one-bit input; try: clk$"),
        (PLAIN, {"clock": "b"}, "clocked by clk"),
        (PLAIN, {"ties": {"q": 0}}, "inputs to tie: b, d$"),
        (PLAIN, {"ties": {"d": 4}}, "does not fit in its 2 bits"),
        (PLAIN.replace("m(", "m #(parameter A=1, B=2)("), {"parameters": {"a": 1}}, "has: A, B$"),
        (PLAIN.replace(");", "); localparam L=1;"), {"parameters": {"L": 1}}, "no parameter L"),
        (TWO_CLOCKS, {}, "b is a second clock"),
        (f"{PORTS} always @* q = b & clk; endmodule", {}, "core.v:1: --clock clk is used as data"),
        ("module m(input clk, output q); endmodule", {}, "--top m is empty"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_wrong_option_names_the_candidates(core, elaborate, verilog, options, message):
    with pytest.raises(Misnamed, match=message):
        elaborate(core(verilog, **options))


@pytest.mark.parametrize(
    ("verilog", "options", "message"),
    [
        (PLAIN.replace("input clk,", "inout sda, input clk,"), {}, "inout sda"),
        (PLAIN.replace(", output reg q);", "); reg q;"), {}, "no output"),
        (PLAIN.replace("^d", "0"), {}, "removes all of it"),
        (f"{PORTS}\nalways @* if (b) q = d[0]; endmodule", {}, "^core.v:2: a latch"),
        (PLAIN.replace("posedge clk", "posedge (clk & b)"), {}, "^core.v:1: a gated"),
        (f"{PORTS} gone g(d, q); endmodule", {}, "module gone is in none of the files"),
        ('`include "gone.vh"\n' + PLAIN, {}, "gone.vh"),
        (f'{PORTS} reg r [0:1]; initial $readmemh("gone.hex", r); endmodule', {}, "gone.hex"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_cannot_be_measured_says_why(core, elaborate, verilog, options, message):
    with pytest.raises(FlowError, match=message) as failure:
        elaborate(core(verilog, **options))
    assert not isinstance(failure.value, Misnamed)


def test_two_clocks_can_be_joined(core, elaborate):
    assert elaborate(core(TWO_CLOCKS, clock=["clk", "b"])) == []


def test_a_tied_clock_is_warned_of(core, elaborate):
    text = TWO_CLOCKS.replace("q <= r", "q <= d[0] ? r : d[1]")
    assert "b is a clock" in elaborate(core(text, ties={"b": 0}))[0]


def test_an_undriven_wire_is_warned_of(core, elaborate):
    warnings = elaborate(core(PLAIN.replace("^d", "^d ^ w").replace(");", "); wire w;")))
    assert any("has no driver" in warning for warning in warnings)


@pytest.mark.parametrize(
    "options", [{"top": "m; !ls"}, {"parameters": {"A B": 1}}, {"defines": {"A": "1\nmodule"}}]
)
def test_only_names_and_values_reach_a_tool(core, options):
    with pytest.raises(ChoiceError):
        core(PLAIN, **options)


def test_vhdl_is_refused_with_a_warning_against_converting_it(explore, tmp_path):
    (tmp_path / "core.vhd").write_text("entity core is end;")
    options = ("--top", "core", "--clock", "clk", "--name", "core")
    assert (
        "Do not convert it with GHDL" in explore("measure", "core.vhd", *options, status=2).stderr
    )
