import re
from collections import defaultdict

import pytest
from amaranth.back import rtlil

from amaranth_src import Variant
from amaranth_src.top import Top
from db import Run
from db.published import PUBLISHED
from explore import Design
from explore.tables import build_table
from explore.tables.welte_registers import BLOCKS, PARTS
from reports.tables import FORMATS
from tests.support.made_up import current

NAME = "siphash-2-4-welte-w64-x1"
#: Flip-flops by block, as Yosys gave them on xc7z020.
MEASURED = {"": 131, "hasher.engine": 1033, "hasher.engine.queue": 21}
MEASURED |= {"hasher.engine.queue.part_0": 4, "key_store": 304, "registers": 53}


def synthesize(store, blocks):
    details = {"blocks": {name: [0, ffs, 0] for name, ffs in blocks.items()}}
    area = {"luts": 0, "ffs": sum(blocks.values()), "brams": 0}
    store.add_run(Run(key="s", kind="synthesis", details=details, **area), "")
    store.link(current(Design(Variant.parse(NAME), "xc7z020"), synthesis="s"))


@pytest.mark.parametrize("row", PUBLISHED["welte-2"].rows, ids=lambda row: row["device"])
def test_their_parts_add_up_to_the_paper_s_count(row):
    d = Variant.parse(row["algorithm"]).d
    assert abs(sum(part.theirs(d) for part in PARTS) - row["ffs"]) <= 3


def test_our_parts_add_up_to_the_measured_row(store):
    synthesize(store, MEASURED)
    table = build_table(store, "welte-2")
    *parts, total = table.annexes[0].rows
    assert sum(part["ours_2_4"] for part in parts) == total["ours_2_4"] == table.rows[2]["ffs"]
    assert sum(part["more_2_4"] for part in parts) == 1546 - 1395
    assert sum(part["ours_2_4"] for part in parts if part["block"] == "queue") == 25
    assert all(part["cures"] for part in parts if part["more_2_4"])
    assert "ours_1_3" not in total
    for name in ("md", "latex"):
        assert "a waiting digest is overwritten" in FORMATS[name](table)


def test_the_blocks_of_another_design_are_not_divided(store):
    synthesize(store, MEASURED | {"hasher.engine": 900})
    assert "ours_2_4" not in build_table(store, "welte-2-ffs").rows[-1]


@pytest.mark.parametrize("row", PUBLISHED["welte-2"].rows[:2], ids=lambda row: row["algorithm"])
def test_the_design_has_the_stated_parts_and_about_the_paper_s_flip_flops(row):
    """Counted in the RTLIL. Control is narrow registers, so the wide ones are the stated parts."""
    variant = Variant.parse(f"{row['algorithm']}-welte")
    widths = defaultdict(list)
    for module in rtlil.convert(Top(variant)).split("\nmodule ")[1:]:
        path = ".".join(module.split()[0].split(".")[2:])
        block = next(block for block, start in BLOCKS.items() if path.startswith(start))
        widths[block] += map(int, re.findall(r"cell \$dff .*\n +parameter \\WIDTH (\d+)", module))
    stated = {block: 128 * (block == "key") for block in BLOCKS}  # The staged key is a rest.
    for part in PARTS:
        stated[part.block] += part.ours(variant.d) if part.ours else 0
    assert {block: sum(n for n in each if n >= 32) for block, each in widths.items()} == stated
    assert sum(map(sum, widths.values())) <= 1.15 * int(row["ffs"])
