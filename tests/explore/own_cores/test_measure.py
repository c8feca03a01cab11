"""From a user's files to rows, and everywhere that those show."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.dashboard_support import LAPTOP, chromium, invent_runs, open_page, plotted
from explore import ChoiceError, Design, Space, Variant
from explore.dashboard import write_dashboard
from explore.tables import build_table
from tests.support.made_up import current

COUNTER = """module m #(parameter W = 1) (input clk, rst_n, wide, input [W-1:0] rst,
    output reg [W-1:0] design, output reg spare);
  always @(posedge clk or negedge rst_n) if (!rst_n) design <= 0; else design <= design + rst;
  always @(posedge clk) spare <= wide & rst[0];
  if (W == 3) $error("W is never 3");
endmodule
"""
ICE40 = ("--target", "ice40-hx8k")


def test_a_module_from_its_file_to_list_show_and_pick(explore, tmp_path, workspace):
    source = tmp_path / "my cœur.sv"
    source.write_text(COUNTER)
    measure = ("measure", source.name, "--top", "m", "--clock", "clk", "--name", "Mine", *ICE40)
    measure += ("--tie", "wide=0")
    first = explore(*measure, "-P", "W=3,16,4", "--cycles-per-byte", "8/W", status=1)
    assert re.search("my cœur.sv:5: ERROR: ?W is never 3", first.stderr)
    rows = json.loads(explore("list", "--algo", "mine", "--format", "json").stdout)
    assert [(row["variant"], row["status"], row["ffs"], row["verified"]) for row in rows] == [
        ("mine-W=3", "failed", None, False),
        ("mine-W=4", "ok", 4, False),
        ("mine-W=16", "ok", 16, False),
    ]
    assert rows[2]["gbps"] == pytest.approx(16 * rows[2]["fmax_mhz"] / 1000)
    assert workspace.rows(where=["parameters=W=4", "verified=false"]) == rows[1:2]
    assert "sha256, " in explore("list", "--algo", "mien", status=2).stderr

    shown = explore("show", "MINE-w=4").stdout
    assert all(text in shown for text in ("unverified", "your claim", source.name, "wide=0x0"))
    picked = explore("pick", "--algo", "mine", "--maximize", "gbps", *ICE40).stdout
    assert picked.startswith("Winner, unverified: mine-W=16")
    assert "export" not in picked
    ordinary = workspace.pick(Space(target="ice40-hx8k"), budget=0)
    assert not ordinary.rows
    with workspace.store() as store:
        assert build_table(store, "own").rows[1]["basis"] == "routed, unverified"

    # Another claim needs no tool; a mistake loses no row; an edit replaces one.
    measure += ("-P", "W=4")
    assert not re.search(r"\[\d/\d]", explore(*measure, "--cycles-per-byte", 1).stderr)
    before = workspace.rows()
    assert before[1]["gbps"] == pytest.approx(2 * rows[1]["gbps"])
    source.write_text(COUNTER.replace("else design", "else else"))
    (line,) = explore(*measure, status=1).stderr.splitlines()
    assert line.startswith("explore: my cœur.sv:3: ERROR: syntax error")
    assert workspace.rows() == before
    source.write_text(COUNTER.replace("wide & ", ""))
    assert "it has: W" in explore(*measure, "-P", "X=1", status=2).stderr
    assert "mine-W=16 on ice40-hx8k" in explore(*measure, "--route", "none").stderr
    assert [row["ffs"] for row in workspace.rows()] == [None, 5, 16]


def test_initial_values_are_counted_and_so_are_multipliers(core, workspace):
    # Without their initial values, both registers would be constants.
    once = """module m(input clk, d, output reg a = 0, output reg b = 1);
        always @(posedge clk) begin a <= 1; if (d) b <= 0; end endmodule"""
    nothing = "module m(input a, b, output q); assign q = a & b & (~a | ~b); endmodule"
    product = "module m(input [7:0] a, b, output [15:0] q); assign q = a * b; endmodule"
    designs = [
        Design(core(once, name="a"), "ice40-hx8k"),
        Design(core(nothing, name="b", clock=()), "ice40-hx8k"),
        Design(core(product, name="c", clock=())),
    ]
    rows = {row["variant"]: row for row in workspace.sweep(designs, route="none")}
    assert rows["a"]["ffs"] == 2
    assert (rows["b"]["status"], rows["b"]["reason"]) == ("failed", "synthesis removes all of it")
    assert rows["c"]["dsps"] == 1
    with pytest.raises(ChoiceError, match="two cores are called a"):
        workspace.sweep([core(once, name="a"), core(once + "\n", name="a")])


def test_the_amaranth_example_runs(workspace, tmp_path):
    page = Path(__file__).parents[3] / "docs/own-rtl.md"
    (example,) = re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    output = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
    assert "siphash-2-4-serial-w64-x1-bare True" in output
    assert re.search(r"checksum-width=16 False \d+ \d", output)
    assert [row["ffs"] for row in workspace.rows(Space(algo="checksum"))] == [8, 16]
    assert "checksum-width=8" in (tmp_path / output.splitlines()[-1]).read_text()


@pytest.mark.needs("chromium")
def test_the_dashboard_marks_an_own_core(core, workspace):
    text = '"</script><img src=x onerror=alert(1)>"'
    verilog = COUNTER.replace("W = 1", 'W = 2, NOTE = ""')
    mine = core(verilog, "core.sv", parameters={"NOTE": text}, cycles_per_byte=4)
    with workspace.store(create=True) as store:
        ours, own = (invent_runs(store, current(Design(x))) for x in (Variant(), mine))
        store.add_points([ours, replace(own, verification=None)])
        labels = [row["label"] for row in build_table(store, "own").rows]
    assert labels == [mine.name, ours.variant]
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        open_page(page, write_dashboard(workspace))
        assert plotted(page)[mine.name]["symbol"] == "x"
        page.locator("#rows").get_by_text(mine.name, exact=True).click()
        details = page.locator("#details").inner_text()
    assert all(words in details for words in ("routed, unverified", "your claim", text))
    assert "explore export" not in details
