import json
from dataclasses import replace

import pytest

from amaranth_src import ChoiceError
from benchmarks.dashboard_support import invent_runs
from db import Point
from db.imported import add_imported
from explore import Design, Variant
from explore.imports.csv_file import read_figures
from explore.tables import build_table
from reports.tables import FORMATS
from tests.support.made_up import current

RIVALS = """label,citation,luts,slices,area,unit,Mb/s,Power (mW),Dynamic power (µW)
In LUTs,Lee 2020,2400,,,,9600,120 mW,45 µW
In slices,,,700,,,800,,
In ALMs,,,,350,ALMs,,,
"""


@pytest.fixture(autouse=True)
def user_rows(store, tmp_path):
    (tmp_path / "rivals.csv").write_text(RIVALS, encoding="utf-8")
    add_imported(store, read_figures(tmp_path / "rivals.csv")[0])
    axes = {"algo": "mine", "cores": 1, "source": {}, "cycles_per_byte": 0.5}
    point = Point("mine", "ecp5-85f", "open", axes, "mine", current(Design(Variant())).recipe)
    store.link(replace(invent_runs(store, point), verification=None))


def printed(table):
    """The filled cells of each row, by its label and their headings."""
    lines = (dict(zip(table.header, line, strict=True)) for line in table.lines)
    return {line["Design"]: {k: v for k, v in line.items() if v} for line in lines}


def test_the_paper_s_rows_stay_and_no_figure_of_the_user_s_is_lost(store):
    table = build_table(store, "welte-4", joined_with=["own", "imported"])
    rows = printed(table)
    assert list(rows)[-4:] == ["mine", "In LUTs", "In slices", "In ALMs"]
    assert printed(build_table(store, "welte-4")).items() <= rows.items()
    expected = {"LUTs": "2,400", "Gb/s": "9.600", "Power W": "0.120", "Basis": "imported"}
    assert (expected | {"Dynamic power W": "0.000045"}).items() <= rows["In LUTs"].items()
    assert (rows["In slices"]["Slices"], "LUTs" in rows["In slices"]) == ("700", False)
    assert (rows["In ALMs"]["Area"], rows["In ALMs"]["Unit"]) == ("350", "ALMs")
    assert rows["mine"]["Basis"] == "routed, unverified"
    assert rows["mine"]["LUTs"] == printed(build_table(store, "own"))["mine"]["LUTs"]
    assert not rows["mine"].keys() & {"cycles/byte ratio", "Area"}
    assert "the median of 3 placement seeds" in table.method
    assert "Source: Lee 2020." in table.footnotes
    assert json.loads(FORMATS["json"](table))[-3]["citation"] == "Lee 2020"


def test_a_rate_takes_the_table_s_unit(store):
    rows = printed(build_table(store, "szefer-3", joined_with=["imported"]))
    assert (rows["In LUTs"]["Mb/s"], "Gb/s" in rows["In LUTs"]) == ("9,600", False)
    assert (
        printed(build_table(store, "ting", joined_with=["imported"]))["In slices"]["MB/s"] == "100"
    )


def test_the_user_s_tables_join_each_other_and_no_row_comes_twice(store):
    for name in ("own", "imported"):
        table = build_table(store, name, joined_with=["own", "imported", "own"])
        assert sorted(line[0] for line in table.lines) == [
            "In ALMs",
            "In LUTs",
            "In slices",
            "mine",
        ]
    assert printed(table)["mine"]["Unit"] == "LUTs"


def test_imported_power_survives_the_table_s_own_csv(store, tmp_path):
    (tmp_path / "again.csv").write_text(FORMATS["csv"](build_table(store, "imported")))
    row = read_figures(tmp_path / "again.csv")[0][0]
    assert (str(row["power_w"]), str(row["dynamic_power_w"])) == ("0.120", "0.000045")


@pytest.mark.parametrize(("name", "source"), [("welte-4", "theirs"), ("welte-fig5", "own")])
def test_what_cannot_be_joined_is_refused(store, name, source):
    with pytest.raises(ChoiceError, match="--with"):
        build_table(store, name, joined_with=[source])
