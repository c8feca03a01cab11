"""What real cores have, as far as the RTLIL that the flows take."""

import codecs
import re

import pytest

from explore import ChoiceError, OwnCore
from flows.own_rtl import Misnamed
from flows.own_rtl.syntax import has_nested_loops
from flows.plan import FlowError

PORTS = "module m(input clk, b, input [1:0] d, output reg q);"
PLAIN = f"{PORTS} always @(posedge clk) q <= ^d; endmodule"
TWO_CLOCKS = f"{PORTS} reg r; always @(posedge b) r <= ^d; always @(posedge clk) q <= r; endmodule"


def test_files_as_people_keep_them(tmp_path, prove, monkeypatch):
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
    prove(core, f"-prove p1_serial_out {0x44331155}")


def test_a_ram_keeps_its_contents_and_a_tie_its_value(core, prove):
    ram = """module m(input clk, input [69:0] t, input a, output [3:0] q);
        reg [3:0] ram [0:1]; initial begin ram[0] = 5; ram[1] = 9; end
        always @(posedge clk) ram[a] <= q + 1; assign q = ram[t[69]]; endmodule"""
    prove(core(ram, ties={"t": 1 << 69}), "-prove p3_q 9")


def test_an_edit_to_an_included_file_is_noticed(core, tmp_path):
    fingerprints = set()
    for text in ("`define A 1", "`define A 2", "`define A 1"):
        (tmp_path / "defs.vh").write_text(text)
        fingerprints.add(core('`include "defs.vh"\n' + PLAIN).fingerprint)
    assert len(fingerprints) == 2


@pytest.mark.parametrize("file", ["core.v", "core.sv"])
def test_systemverilog_is_read_whatever_the_file_is_called(core, elaborate, prove, file):
    text = """module m #(W = 1) (input clk, input logic [7:0] d [2], output logic [7:0] q = W);
        always_ff @(posedge clk) q <= d[1] inside {1, 2} ? d[0] : '1; endmodule"""
    read = core(text, file, parameters={"W": 7})
    prove(read, "-prove core.q 7")
    assert not [warning for warning in elaborate(read) if "connection" in warning]


def test_interface_ports_become_plain_ports(core, elaborate, prove):
    text = """interface bus; logic clk, valid; logic [7:0] data, sum;
          modport sink(input clk, valid, data, output sum); endinterface
        module m #(K = 1, S = "") (bus.sink in); logic [7:0] total = S == "a b" ? K : 0;
        always_ff @(posedge in.clk) if (in.valid) total <= total + in.data;
        assign in.sum = total; endmodule"""
    options = {"clock": "in.clk", "ties": {"in.valid": 1}}
    prove(core(text, parameters={"K": "8'h2a", "S": '"a b"'}, **options), "-prove p3_in_sum 42")
    with pytest.raises(Misnamed, match="'X' does not exist"):
        elaborate(core(text, parameters={"X": 7}, **options))


def test_a_name_inside_another_module_is_not_taken_for_a_new_wire(core, prove):
    text = """module n(input a); wire inverse = ~a; endmodule
        module m(input a, output q); n inner(a); assign q = inner.inverse; endmodule"""
    prove(core(text, clock=()), "-set p0_a 0 -prove p1_q 1")


def test_long_loops_and_constant_functions_go_to_slang(core, prove):
    # Yosys's own front end would take minutes. `bit` is no keyword of Verilog.
    text = """module m(input [69:0] bit, output reg q, output [31:0] count);
        function [31:0] pairs(input integer n); integer i, j; begin pairs = 0;
          for (i = 0; i < n; i = i + 1) for (j = 0; j < n; j = j + 1) pairs = pairs + 1;
        end endfunction
        localparam PAIRS = pairs(150); assign count = PAIRS;
        integer i, j; always @* begin q = 0; for (i = 0; i < 70; i = i + 1)
          for (j = 0; j < 70; j = j + 1) if (i + j == 0) q = q ^ bit[j] ^ bit[69]; end
        endmodule"""
    prove(core(text, clock=()), "-set p0_bit 1 -prove p1_q 1 -prove p2_count 22500")


LOOP = "for (i = 0; i < 4; i = i + 1)"


@pytest.mark.parametrize(
    ("verilog", "nested"),
    [
        (f"{LOOP} a[i] = 0; {LOOP} b[i] = 0;", False),
        (f"{LOOP} begin if (a) begin b = 0; end end {LOOP} b = f(i);", False),
        (f"{LOOP} begin if (a) begin b = 0; end while (b) b = 0; end", True),
        (f"function [$clog2(N):0] f; {LOOP} f = i; endfunction assign a = f(1);", False),
        (f"function [$clog2(N):0] f; {LOOP} f = i; endfunction {LOOP} assign a = f(i);", True),
    ],
)
def test_only_loops_in_loops_count_as_long(verilog, nested):
    assert has_nested_loops(verilog) == nested


@pytest.mark.parametrize("slang", [False, True])
def test_buffers_are_wires_and_the_targets_cells_are_kept(core, design_of, slang):
    text = """module m(input clk, d, output q); wire pad, tree, global_clock, x; reg r;
        IBUFG #(.IOSTANDARD("LVCMOS33")) a(pad, clk); BUFGCE b(.I(pad), .CE(1'b1), .O(tree));
        SB_GB c(tree, global_clock); always @(posedge global_clock) r <= d;
        LUT4 #(.INIT(16'h6996)) lut(.A(r), .B(d), .C(1'b0), .D(1'b0), .Z(x)); OB o(x, q);
        endmodule"""
    design = design_of(core(text, slang=slang)).decode()
    assert re.findall(r"cell \\(\w+)", design) == ["LUT4"]
    assert "16'0110100110010110" in design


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
        (f"{PORTS}\nalways_comb if (b) q = d[0]; endmodule", {"slang": True}, "^core.v:2: a latch"),
        (PLAIN.replace("posedge clk", "posedge (clk & b)"), {}, "^core.v:1: a gated"),
        (f"{PORTS} gone g(d, q); endmodule", {}, "module gone is in none of the files"),
        ('\n`include "gone.vh"\n' + PLAIN, {}, "^core.v:2: .*gone.vh.* -I$"),
        (
            f"{PORTS} wire g; BUFGCE c(g, b, clk);\n{PLAIN[len(PORTS) :].replace('clk', 'g')}",
            {},
            "gated",
        ),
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


@pytest.mark.parametrize("slang", [False, True])
def test_an_undriven_wire_is_warned_of(core, elaborate, slang):
    text = PLAIN.replace("^d", "w ? d[0] : ^d").replace("q);", "q); wire w;")
    warnings = elaborate(core(text, slang=slang))
    assert any("has no driver" in warning for warning in warnings)


@pytest.mark.parametrize(
    "options", [{"top": "m; !ls"}, {"parameters": {"A B": 1}}, {"defines": {"A": "1\nmodule"}}]
)
def test_only_names_and_values_reach_a_tool(core, options):
    with pytest.raises(ChoiceError):
        core(PLAIN, **options)
