"""File lists and FuseSoC cores."""

import json
from pathlib import Path

import pytest

from explore import ChoiceError
from explore.own_cores.project import Project

ADDER = """`include "step.vh"
module adder #(parameter W = 2) (input clk, output reg [W-1:0] q);
  always @(posedge clk) q <= q + `STEP; endmodule"""
CORE = """CAPI=2:
name: ::top:1
filesets:
  rtl: {files: [top.v], file_type: verilogSource, depend: ["::adder"]}
  bench: {files: [bench.v], file_type: verilogSource}
parameters:
  N: {datatype: int, paramtype: vlogparam, default: 3}
  ODD: {datatype: bool, paramtype: vlogdefine, default: true}
  EVEN: {datatype: bool, paramtype: vlogdefine, default: false}
targets:
  default: {filesets: [rtl, "tool_icarus ? (bench)"], parameters: [N=5, ODD, EVEN], toplevel: top}
"""
DEPENDENCY = """CAPI=2:
name: ::adder:2
filesets:
  rtl:
    files: [adder.v, inc/step.vh: {is_include_file: true}, pins.xdc: {file_type: xdc}]
    file_type: verilogSource
targets: {default: {filesets: [rtl]}}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))  # away from the user's FuseSoC libraries

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return write


def test_a_file_list_as_simulators_take_it(write, monkeypatch):
    monkeypatch.setenv("IP", "my ip")
    write(
        {
            "sim/files.f": """// a list\r\n-sv +define+A+B=2 -DS="a b" /* gone.v */
                +incdir+../inc+ -F ${IP}/ip.f  # and its own
                ../top.v -y ../cells +libext+.v --top-module top""",
            "my ip/ip.f": '"the adder.v"',
            "my ip/the adder.v": ADDER,
            "inc/step.vh": "",
            "top.v": "module top; adder a(); first f(); endmodule",
            "cells/first.v": "module first; second s(); endmodule",
            "cells/second.v": "module second; endmodule",
            "cells/unused.v": "not Verilog",
        }
    )
    project = Project.read("sim/files.f")
    names = [Path(name).name for name in project.sources.names.values()]
    assert names == ["the adder.v", "step.vh", "top.v", "first.v", "second.v"]
    assert project.defines == {"A": "1", "B": "2", "S": '"a b"'}
    assert project.only_top() == "top"


def test_a_fusesoc_core_gives_its_files_top_and_parameters(write, explore):
    write(
        {
            "top/top.core": CORE,
            "top/top.v": """module top #(parameter N = 1) (input clk, output [N-1:0] q);
                adder #(N) a(clk, q); endmodule""",
            "ip/adder.core": DEPENDENCY,
            "ip/broken.core": "CAPI=2:\n[",
            "ip/adder.v": ADDER,
            "ip/inc/step.vh": "`ifdef EVEN\n`define STEP 2\n`elsif ODD\n`define STEP 1\n`endif\n",
        }
    )
    with pytest.raises(ChoiceError, match=r"--cores-root.*adder"):
        Project.read("top/top.core")
    options = ("--clock", "clk", "--name", "mine", "--route", "none", "--target", "ice40-hx8k")
    result = explore("measure", "top/top.core", "--cores-root", "ip", *options)
    assert "broken" not in result.stderr
    (row,) = json.loads(explore("list", "--algo", "mine", "--format", "json").stdout)
    assert row["ffs"] == 5


GENERATED = """CAPI=2:
name: ::made:1
generate: {rom: {generator: make_rom}}
targets: {default: {generate: [rom]}}
"""
REMOTE = """CAPI=2:
name: ::never-fetched:1
provider: {name: github, user: a, repo: b, version: c}
targets: {default: {}}
"""


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.f", "\n\ngone.v", "^a.f:3: gone.v is neither"),
        ("a.f", "-GW=3", "^a.f:1: the option -GW=3 is not known"),
        ("a.f", "$EXPLORE_UNSET/a.v", "^a.f:1: set the environment variable EXPLORE_UNSET"),
        ("a.f", "-f a.f", "names itself"),
        ("a.f", "-y", "-y needs a value"),
        ("a.f", "", "no Verilog or VHDL"),
        ("a.core", "CAPI=1\n", "does not begin with CAPI=2"),
        ("a.core", "CAPI=2:\n[", "^a.core: "),
        ("a.core", "CAPI=2:\nname: ::a:1\n", "no target 'default'"),
        ("a.core", GENERATED, "runs the generator make_rom"),
        ("a.core", REMOTE, "run fusesoc fetch"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_list_says_why_in_one_line(write, name, text, message):
    write({name: text})
    with pytest.raises(ChoiceError, match=message) as refusal:
        Project.read(name)
    assert "\n" not in str(refusal.value)
