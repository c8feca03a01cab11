"""Inductive proofs that a committed key depends on no write from before the previous commit.

Two copies of a whole core power up with different contents and get unrelated inputs, legal or not.
At any reset or commit that they share they may be joined, and get the same inputs from then on.
After each later commit their keys must be equal.
"""

import pytest

from amaranth_src import Variant
from amaranth_src.bus.key_ram import KeyRam
from amaranth_src.bus.key_register import KeyRegister
from amaranth_src.parts.family import Primitives
from flows import rtlil
from flows.plan import FlowError
from tests.support import break_line, yosys

COPY = """
module copy(input clk, input [48:0] pins, input [5:0] watched, output commit, sane,
            output [3:0] handshake, output [255:0] progress, staged, key);
  wire request, busy, ready, answering;
  assign handshake = {request, busy, ready, answering};
  assign sane = busy == request + ready + answering + 2'd0 && (ready || !commit);
  %(store)s
  top core(.clk(clk), .rst(pins[0]), .s_axi_awvalid(pins[1]), .s_axi_wvalid(pins[2]),
    .s_axi_bready(pins[3]), .s_axi_wstrb(pins[7:4]), .s_axi_wdata(pins[39:8]),
    .s_axi_awaddr(pins[47:40]), .s_axi_awready(ready), .s_axi_bvalid(answering), %(probes)s);
endmodule

module proof(input clk, may_join, input [48:0] first, second, output ok);
  reg started = 0, joined = 0, committed = 0;
  reg [5:0] watched;
  wire [48:0] pins_a = first | !started, pins_b = joined ? pins_a : second | !started;
  wire commit_a, commit_b, sane_a, sane_b;
  wire [3:0] handshake_a, handshake_b;
  wire [255:0] progress_a, progress_b, staged_a, staged_b, key_a, key_b;
  copy a(clk, pins_a, watched, commit_a, sane_a, handshake_a, progress_a, staged_a, key_a);
  copy b(clk, pins_b, watched, commit_b, sane_b, handshake_b, progress_b, staged_b, key_b);

  wire resets = pins_a[0] && pins_b[0], commits = commit_a && commit_b && !pins_a[0] && !pins_b[0];
  always @(posedge clk) begin
    started <= 1;
    watched <= watched;
    joined <= joined || may_join && (resets || commits);
    committed <= !resets && (committed || joined && commits);
  end

  wire claim = (!joined || commit_a == commit_b) && (!committed || key_a == key_b);
  wire alike = {handshake_a, progress_a, staged_a} == {handshake_b, progress_b, staged_b};
  wire lemmas = sane_a && sane_b && (joined ? alike : !committed) && (started || !joined);
  assign ok = started ? claim && (lemmas || %(claim_only)d) : !joined && !committed;
endmodule
"""
PROBES = {"registers.write_request": "request", "registers.write_busy": "busy"}
PROBES |= {"key_store.commit": "commit"}

#: Each store's part of a copy, and the wires of the core that it looks at.
IN_REGISTERS = (
    """
    wire [127:0] bytes;
    for (genvar i = 0; i < 16; i = i + 1)
      assign staged[8 * i +: 8] = progress[i] ? bytes[8 * i +: 8] : 0;
    assign staged[255:128] = 0;
    """,
    {"key_store.is_staged": "progress", "key_store.staged": "bytes", "key_store.key": "key"},
)
# The proof holds for any one `watched` word, whose two pages it follows at the RAMs' write ports.
IN_RAM = (
    """
    wire [3:0] write;
    wire [4:0] address [0:3];
    wire [31:0] data [0:3];
    wire page, mode;
    reg [31:0] page0, page1;
    wire [1:0] column = watched;
    always @(posedge clk) if (write[column] && address[column][3:0] == watched[5:2])
      if (address[column][4]) page1 <= data[column]; else page0 <= data[column];
    assign staged = watched < progress ? (page ? page0 : page1) : 0;
    assign key = {mode, watched < 44 ? (page ? page1 : page0) : 32'd0};
    """,
    {"key_store.expected": "progress", "key_store.reader__current": "{mode, page}"}
    | {
        f"key_store.column_{column}.write__{port}": f"{wire}[{column}]"
        for column in range(4)
        for port, wire in (("en", "write"), ("addr", "address"), ("data", "data"))
    },
)


def prove(runner, name, *, search_cycles=0):
    """With `search_cycles`, looks for a real trace of that length that breaks the claim itself."""
    variant = Variant.parse(name)
    store, probes = IN_RAM if variant.traits.key_in_ram else IN_REGISTERS
    probes = {f"core0.{wire}": ours for wire, ours in (PROBES | probes).items()}
    # A processor's feed makes writes wait. The proof lets it do so at any time at all.
    free = {"core0.registers.hold": "pins[48]"} if variant.feed == "registers" else {}
    connections = ", ".join(f".\\{wire} ({ours})" for wire, ours in (probes | free).items())
    text = COPY % {"store": store, "probes": connections, "claim_only": bool(search_cycles)}
    method = f"-seq {search_cycles}" if search_cycles else "-tempinduct -maxsteps 8"
    return yosys(
        runner,
        {
            "core.il": rtlil.convert(variant.create(), platform=Primitives()),
            "proof.v": text.encode(),
        },
        "read_rtlil core.il",
        *rtlil.FORGET_INITIAL_VALUES,
        "blackbox top.core0.hasher.engine",  # it drives nothing that the proof looks at
        "hierarchy -top top",
        "proc",
        "flatten -noscopeinfo",
        *(f"expose top/w:{wire}" for wire in probes),
        *(f"expose -input top/w:{wire}" for wire in free),
        "read_verilog -sv proof.v",
        "hierarchy -check -top proof",
        "proc",
        "flatten -noscopeinfo",
        "opt -fast -nosdff -nodffe -keepdc",
        f"sat {method} -prove ok 1 -verify",
    ).log


@pytest.mark.parametrize(
    "name",
    [
        "siphash-1-1-serial",
        "halfsiphash-1-1-serial",
        "halfsiphash-1-1-iterative-registers",
        "aes128",
    ],
)
def test_a_key_depends_on_no_write_from_before_the_previous_commit(runner, name):
    assert "Induction step proven: SUCCESS!" in prove(runner, name)


@pytest.mark.parametrize(
    ("name", "store", "right", "wrong"),
    [
        ("halfsiphash-1-1-serial", KeyRegister, "[:-4].all()", "[:-4].all() | self.loaded"),
        ("aes128", KeyRam, "((word == 0) | (word == expected)) & ", ""),
    ],
    ids=["staged words outlive a commit", "any order"],
)
def test_a_broken_store_has_a_counterexample(monkeypatch, runner, name, store, right, wrong):
    break_line(monkeypatch, store, "elaborate", right, wrong)
    with pytest.raises(FlowError, match="proof did fail"):
        prove(runner, name, search_cycles=14)
