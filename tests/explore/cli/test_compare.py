"""`explore compare`, and the critical path and blocks in `show`."""

import json
import shlex
from dataclasses import replace

import pytest

from db import DatabaseError, Run
from explore import ChoiceError, Design, Variant, Workspace
from explore.imports.database import merge_into
from explore.measure import breakdown
from flows.breakdown.blocks import read_blocks
from flows.breakdown.critical_path import read_critical_path
from flows.families import FAMILIES
from flows.runner import Products
from tests.support import NAME
from tests.support.made_up import current, outdated

CORE = Variant.parse(NAME)
PATH = {"from": "core0.v0[1]", "to": "core0.v2[9]", "through": ["core0.round"], "carries": [8, 3]}
PATH |= {"logic_ns": 6.0, "routing_ns": 3.5}
BLOCKS = {"": [1, 2, 0], "round": [399, 198, 0]}
ONE_ROUTE = ("--target", "ice40-hx8k", "--seeds", 1)
SOURCE = """
module mixer(input [15:0] a, b, output [15:0] y); assign y = (a + b) ^ {a[4:0], a[15:5]}; endmodule
module store(input clk, write, input [7:0] at, input [15:0] d, output reg [15:0] q);
  reg [15:0] words [0:255];
  always @(posedge clk) begin if (write) words[at] <= d; q <= words[at]; end
endmodule
module stage(input clk, input [15:0] d, output reg [15:0] held);
  always @(posedge clk) held <= d;
endmodule
module mine(input clk, write, input [7:0] at, input [15:0] data, output [15:0] out);
  wire [15:0] q, y;
  store store(clk, write, at, data, q);
  mixer mixer(q, data, y);
  stage last(clk, y, out);
endmodule
"""


def invent(workspace, target="ecp5-85f", blocks=BLOCKS, path=PATH, change=lambda point: point):
    """Runs of one core at 90, 110 and 100 MHz, and a point of two cores to estimate."""
    design = Design(CORE, target)
    with workspace.store(create=True) as store:
        details = {"blocks": blocks} if blocks else {}
        store.add_run(Run(target, "synthesis", luts=400, ffs=200, brams=0, details=details), "")
        for seed, mhz in enumerate((90, 110, 100), 1):
            details = {"critical_path": path} if path else {}
            run = Run(f"{target}-{seed}", "route", series=target, seed=seed, fmax_mhz=mhz)
            store.add_run(replace(run, details=details), "")
        store.link(change(current(design, synthesis=target, series=target)))
        store.add_points([Design(CORE.replace(cores=2), target).point])


def test_own_rtl_from_its_source_to_show_and_compare(explore, tmp_path):
    (tmp_path / "mine.v").write_text(SOURCE)
    options = ("--top", "mine", "--name", "mine", "--clock", "clk", *ONE_ROUTE)
    measured = explore("measure", "mine.v", *options)
    assert "mine on ice40-hx8k: seed 1: " in measured.stderr
    (row,) = json.loads(explore("compare", "mine", "--format", "json").stdout)
    blocks, path = row["blocks"], row["critical_path"]
    assert sum(block["luts"] for block in blocks.values()) == row["luts"]
    assert blocks["last"] == {"luts": 0, "ffs": 16, "brams": 0}
    assert blocks["store"]["brams"] == 1
    assert blocks["mixer"]["luts"] >= 16 and blocks["mixer"]["ffs"] == 0
    assert path["start"] == "core.store.words" and path["end"].startswith("core.last.held[")
    assert path["logic_ns"] + path["routing_ns"] == pytest.approx(1000 / row["fmax_mhz"], abs=0.01)
    assert "  from     core.store.words\n" in explore("show", "mine").stdout
    elsewhere = explore("compare", "mine", "--target", "ecp5-25f", status=1).stderr
    assert "explore measure again with --target ecp5-25f" in elsewhere


def test_a_path_between_ports_has_their_names(explore, tmp_path):
    (tmp_path / "sum.v").write_text(
        "module sum(input [31:0] a, b, output [31:0] total); assign total = a + b; endmodule"
    )
    explore("measure", "sum.v", "--top", "sum", "--name", "sum", *ONE_ROUTE)
    path = json.loads(explore("compare", "sum", "--format", "json").stdout)[0]["critical_path"]
    assert path["start"].startswith(("input a[", "input b["))
    assert path["end"].startswith("output total[")


def test_stale_estimated_and_earlier_rows_side_by_side(explore, tmp_path):
    workspace, two = Workspace(tmp_path / "explore-work"), CORE.replace(cores=2).name
    invent(workspace)
    invent(workspace, "ice40-hx8k", blocks=None, path=None, change=outdated)
    text = explore("compare", NAME, two).stdout
    assert f"B  {NAME} on ice40-hx8k, open flow: routed, stale\n" in text
    lines = [line.split() for line in text.splitlines()]
    assert ["figure", "unit", "A", "B", "(stale)", "C", "D", "(stale)"] in lines
    assert ["Registers", "FFs", "200", "200", "~400", "~400"] in lines
    assert ["round", "399"] in lines and ["(top)", "1"] in lines and ["(all)", "400"] in lines
    assert "Critical path of A, seed 3: 10.00 ns" in text and text.count("Critical path") == 1
    assert "6.00 ns of logic, 3.50 ns of routing, +0.50 ns of clock skew" in text
    assert "8 + 3 bits" in text
    assert "B: its runs have no blocks and no critical path" in text and "C: an estimate" in text

    options = ("--target", "ecp5-85f", "--format", "json")
    single, estimate = json.loads(explore("compare", NAME, two, NAME, *options).stdout)
    assert single["blocks"]["round"] == {"luts": 399, "ffs": 198, "brams": 0}
    assert estimate["blocks"] is estimate["critical_path"] is None

    missing = explore("compare", NAME, "--target", "ice40-up5k", status=1)
    assert not missing.stdout
    _, *sweep = shlex.split(missing.stderr.partition("run: ")[2])
    assert "1 to measure" in explore(*sweep, "--dry-run").stdout


@pytest.mark.parametrize(
    "damage",
    [
        {"blocks": {"round": [399, 200, 0]}},
        {"blocks": {"round": [400, 200]}},
        {"blocks": {"\x1b[2J": [400, 200, 0]}},
        {"blocks": [400, 200, 0]},
        {"path": PATH | {"logic_ns": "6"}},
        {"path": PATH | {"carries": 8}},
        {"path": {"from": "a"}},
    ],
)
def test_an_import_refuses_damaged_details(tmp_path, damage):
    ours, good, bad = (Workspace(tmp_path / name) for name in ("ours", "good", "bad"))
    invent(good, "ice40-hx8k")
    merge_into(ours, good.database)
    invent(bad, **damage)
    with pytest.raises((ChoiceError, DatabaseError), match="damaged"):
        merge_into(ours, bad.database)


def test_products_that_cannot_be_traced_fail_no_measurement(tmp_path):
    family, empty = FAMILIES["ecp5"], Products(tmp_path)
    assert breakdown.optional_detail("blocks", read_blocks, family, empty) == {}
    assert breakdown.optional_detail("path", read_critical_path, family, empty, empty) == {}
