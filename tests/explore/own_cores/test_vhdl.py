"""VHDL, as far as the RTLIL that the flows take, which must do what GHDL's simulator does."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from explore import ChoiceError, OwnCore
from flows.own_rtl import Misnamed
from flows.own_rtl.ghdl_gates import verilog
from flows.own_rtl.ghdl_netlist import parse
from flows.plan import FlowError
from flows.rtlil import verilog_plan

pytestmark = pytest.mark.needs("ghdl")

IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
PORTS = "port (Clk, b : in std_logic; D : in std_logic_vector(3 downto 0); q : out std_logic);"


def entity(body, declarations="", generics="", ports=PORTS):
    """The entity `M`, whose body is on line 4."""
    head = f"entity M is {generics} {ports} end;\narchitecture a of M is {declarations} begin"
    return f"{IEEE}{head}\n{body}\nend;\n"


PLAIN = entity("q <= d(0) when rising_edge(clk);")


@pytest.fixture
def vhdl(tmp_path, monkeypatch):
    """Writes files into the current folder, and gives the entity `m` as a core."""
    monkeypatch.chdir(tmp_path)

    def vhdl(text, others=None, **options):
        files = {"core.vhd": text} | (others or {})
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        return OwnCore.from_vhdl(files, **{"top": "m", "clock": "clk", "name": "mine"} | options)

    return vhdl


@pytest.mark.needs("iverilog")
def test_every_gate_does_what_the_simulator_does(design_of, runner, tmp_path):
    source = Path(__file__).with_name("operators.vhd")
    draw = random.Random(1)
    words = [f"{draw.getrandbits(24):06x}" for _ in range(300)]
    steps = "".join(f'step(x"{word}");' for word in words)
    (tmp_path / "bench.vhd").write_text(f"""{IEEE} use std.textio.all;
        entity bench is end; architecture a of bench is
        signal clk : std_logic := '0'; signal d : unsigned(23 downto 0) := x"000000";
        signal q : unsigned(383 downto 0);
        begin core : entity work.operators port map (clk, d, q); process
        procedure step(word : unsigned) is begin
          d <= word; wait for 1 ns; write(output, to_hstring(q) & LF);
          clk <= '1'; wait for 1 ns; clk <= '0'; wait for 1 ns; end;
        begin {steps} wait; end process; end;""")
    core = OwnCore.from_vhdl(source, top="operators", clock="clk", name="mine")
    (tmp_path / "design.v").write_bytes(runner.run(verilog_plan(design_of(core))).read("design.v"))
    steps = "".join(f"step(24'h{word});" for word in words)
    (tmp_path / "bench.v").write_text(f"""module bench;
        reg clk = 0; reg [23:0] d = 0; wire [383:0] q; top core(.clk(clk), .p1_d(d), .p2_q(q));
        task step(input [23:0] word); begin
          d = word; #1 $display("%h", q); clk = 1; #1 clk = 0; #1; end endtask
        initial begin {steps} end endmodule""")

    def lines(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True).lower().split()

    lines("ghdl", "-a", "--std=08", source, "bench.vhd")
    expected = lines("ghdl", "--elab-run", "--std=08", "bench", "--ieee-asserts=disable")
    lines("iverilog", "-g2012", "-o", "bench.vvp", "bench.v", "design.v")
    assert len(expected) == len(words)
    assert lines("vvp", "bench.vvp") == expected


def test_a_sweep_of_generics_counts_a_wide_constant_and_a_state_machine(explore, tmp_path):
    (tmp_path / "core.vhd").write_text(
        entity(
            """q <= d and MASK when rising_edge(clk);
            process (clk) begin if rising_edge(clk) and TURNS then case state is
              when one => state <= two; when two => state <= three; when three => state <= one;
            end case; end if; end process;
            last <= '1' when state = three else '0';""",
            "type states is (one, two, three); signal state : states;",
            "generic (Mask : unsigned(63 downto 0); TURNS : boolean := false);",
            "port (Clk : in std_logic; d : in unsigned(63 downto 0);"
            " q : out unsigned(63 downto 0); last : out std_logic);",
        )
    )
    options = ("--clock", "CLK", "--name", "mine", "--route", "none", "--target", "ice40-hx8k")
    explore("measure", "core.vhd", *options, "-P", 'mask=x"FFFFFFFFFFFFFFF0"', "-P", "turns=true")
    (row,) = json.loads(explore("list", "--algo", "mine", "--format", "json").stdout)
    assert row["ffs"] == 60 + 2
    assert "read by: GHDL" in explore("show", "mine").stdout


def test_files_as_people_keep_them(vhdl, prove):
    top = """library ieee, Crypto, UNISIM; -- é, "library x;"
        use ieee.std_logic_1164.all; use ieee.std_logic_unsigned.all;
        use crypto.types.all; use unisim.vcomponents.all;
        entity m is
          generic (A, B : natural := 1;  -- (shared; until one is set
                   C : character := ';'; R : real := 0.0; MODE : modes := slow);
          port (clk : in std_logic; r_in : in pair; q : out std_logic_vector(7 downto 0));
        end;
        architecture a of m is
          component Invert port (I : in std_logic; O : out std_logic); end component;
          signal default : std_logic_vector(7 downto 0) := x"40"; signal buffered, n : std_logic;
        begin
          pad : IBUFG generic map (IOSTANDARD => "LVCMOS33") port map (I => clk, O => buffered);
          inverter : Invert port map (r_in.low, n);
          default <= default + r_in.high when rising_edge(buffered);
          q <= default + A + 2 * B + integer(R * 8.0) + n when MODE = fast else x"00";
        end;"""
    types = f"""{IEEE} package types is type modes is (slow, fast);
        type pair is record low, high : std_logic; end record; end;"""
    others = {"types.VHDL": types, "n.v": "module Invert(input I, output O); not(O, I); endmodule"}
    generics = {"a": 16, "R": 0.5, "Mode": "fast"}
    core = vhdl(top, others, parameters=generics, ties={"R_in.Low": 0})
    prove(core, f"-prove p3_q {0x40 + 16 + 2 + 4 + 1}")


MASK = 'generic (MASK : bit_vector(3 downto 0) := x"0"; W : natural := 1);'


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (entity("q <= d(0) when b = '1';"), {}, '^core.vhd:4:.*"q": a latch'),
        (entity("q <= d(0) when b = '1' else 'Z';"), {}, "^core.vhd:4: a tri-state"),
        (entity("q <= b;", ports=PORTS.replace("out", "inout")), {}, "inout port"),
        (entity("g <= b and clk; q <= d(0) when rising_edge(g);", "signal g : std_logic;"), {},
         "^core.vhd:4: a gated"),
        (entity("q <= d(0) when when;"), {}, "^core.vhd:4:"),
        (entity('assert W /= 3 report "never 3" severity failure; q <= b;', generics=MASK),
         {"parameters": {"W": 3}}, "^core.vhd:4:.*never 3"),
        (entity("q <= b;", generics=MASK), {"parameters": {"MASK": '"10"'}},
         "^core.vhd:2:.*length"),
        (entity("u : gone generic map (1) port map (q);",
                "component gone generic (N : natural); port (o : out std_logic); end component;"),
         {}, "^core.vhd:4: the entity gone is in none of the files"),
        (PLAIN, {"others": {"old.vhd": PLAIN}}, "M is in both core.vhd and old.vhd"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)  # fmt: skip
def test_what_cannot_be_measured_says_why(vhdl, elaborate, text, options, message):
    with pytest.raises(FlowError, match=message):
        elaborate(vhdl(text, **options))


def test_a_wrong_option_names_the_candidates(vhdl, elaborate):
    with pytest.raises(Misnamed, match=r"the files have: M$"):
        elaborate(vhdl(PLAIN, top="n"))
    with pytest.raises(Misnamed, match=r"no generic X; it has: MASK, W$"):
        elaborate(vhdl(entity("q <= b;", generics=MASK), parameters={"X": 1}))


@pytest.mark.parametrize("value", ["8'hff", "1); port (", '"a" & "b"', "a--"])
def test_only_a_literal_becomes_a_generic(vhdl, value):
    with pytest.raises(ChoiceError, match="VHDL's literals"):
        vhdl(PLAIN, parameters={"W": value})


def test_a_netlist_of_an_unknown_form_is_refused(tmp_path):
    (tmp_path / "core.vhd").write_text(entity("q <= b xor d(0) when rising_edge(clk);"))
    command = ("ghdl", "synth", "--out=dump", "core.vhd", "-e", "m")
    dump = subprocess.check_output(command, cwd=tmp_path, text=True)
    with pytest.raises(FlowError, match="gate novel cannot be read"):
        verilog(parse(dump.replace("$xor", "$novel")), {})
    with pytest.raises(FlowError, match=r"^core.vhd:4: GHDL fails to infer a register"):
        verilog(parse(dump.replace("$dff", "$and")), {})  # which leaves the clock's edge as data
    with pytest.raises(FlowError, match="a line of an unknown form"):
        parse(dump.replace("outputs", "results"))


def test_without_ghdl_the_remedy_is_given(explore, tmp_path):
    (tmp_path / "core.vhd").write_text(PLAIN)
    measure = ("measure", "core.vhd", "--clock", "clk", "--name", "mine")
    result = explore(*measure, env={"EXPLORE_GHDL": "no-such"}, status=2)
    assert "apt install ghdl" in result.stderr


def test_vhdl_under_a_verilog_top_is_refused(tmp_path):
    (tmp_path / "core.vhd").write_text(PLAIN)
    (tmp_path / "top.v").write_text("module top(output q); m #(1) core(.q(q)); endmodule")
    with pytest.raises(ChoiceError, match="instance of m, and VHDL is read only under a VHDL top"):
        OwnCore.from_verilog(tmp_path.glob("*.v*"), top="top", clock=(), name="mine")
