"""`--target osu018` and `--liberty`, from the command line."""

import gzip
import json

import pytest

from amaranth_src import ChoiceError
from explore import Space
from explore.measure.libraries import add_library
from flows.cells.liberty import Library

NAME = "halfsiphash-1-1-iterative-w32-x1-plain-host-bare"
CORE = (
    *("--algo", "halfsiphash", "--c", "1", "--d", "1", "--arch", "iterative"),
    *(
        "--depth",
        "1",
        "--final",
        "shared",
        "--adder",
        "plain",
        "--padding",
        "host",
        "--bus",
        "bare",
    ),
)
SWEEP = ("sweep", *CORE, "--no-references", "--jobs", "1")


def listed(explore, *options, status=0):
    return json.loads(explore("list", "--format", "json", *options, status=status).stdout)


@pytest.mark.needs("sta")
def test_a_search_gives_a_row_before_layout_and_its_curve(explore, osu018, tmp_path):
    explore(*SWEEP, "--target", "osu018", "--route", "none")
    (small,) = listed(explore)
    assert (small["luts"], small["fmax_mhz"]) == (None, None)

    explore(*SWEEP, "--target", "osu018", "--cores", "1,2")
    one, two = listed(explore)
    assert (one["variant"], one["basis"], one["luts"]) == (NAME, "synthesized", None)
    assert "before layout" in one["reason"]
    assert one["ge"] > small["ge"] > 4 * one["ffs"] > 4 * 128
    assert one["mbps_per_kge"] == pytest.approx(1e6 * one["gbps"] / one["ge"])
    assert (two["basis"], two["ge"]) == ("estimated", 2 * one["ge"])
    assert listed(explore, "--pareto", "--where", f"ge<={one['ge']}") == [one]

    curve = explore("show", NAME).stdout.split("Area against delay:\n")[1].split("\n\n")[0]
    assert len(curve.splitlines()) == 2 + one["trials"]
    (reported,) = (line for line in curve.splitlines() if "reported" in line)
    target, delay, mhz, ge = (float(word.replace(",", "")) for word in reported.split()[-4:])
    assert delay <= target + 0.05
    assert (mhz, ge) == (round(one["fmax_mhz"], 1), one["ge"])

    assert "in the workspace already" in explore(*SWEEP, "--target", "osu018").stderr
    picked = explore("pick", *CORE, "--target", "osu018").stdout
    assert f"Winner: {NAME} on osu018, with the highest mbps_per_kge" in picked

    # With NAND2 at twice the area, the same gates are far fewer equivalents.
    own = tmp_path / "my library.lib"
    own.write_bytes(osu018.text.replace(b"(NAND2X1) {\narea : 24", b"(NAND2X1) {\narea : 48"))
    listed(explore, "--liberty", own, status=1)
    explore(*SWEEP, "--liberty", own, "--route", "none")
    (row,) = listed(explore, "--liberty", own)
    assert row["ge"] == pytest.approx(small["ge"] / 2, rel=0.1)
    (line,) = explore(*SWEEP, "--target", row["target"], status=2).stderr.splitlines()
    assert "--liberty FILE" in line


def test_a_library_goes_by_its_content(osu018, tmp_path):
    contents = {"a.lib": osu018.text, "b.lib.gz": gzip.compress(osu018.text)}
    contents["c.lib"] = osu018.text.replace(b"area : 96", b"area : 95")
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    first, second = Space(liberty=[tmp_path / name for name in contents]).values["target"]
    assert first != second
    assert first.startswith("lib-osu018_stdcells-")


def test_abc_is_given_a_driver_and_a_load_like_a_flip_flops(osu018):
    assert osu018.surroundings == ("INVX2", pytest.approx(8.90146))
    text = b"""library("x") { capacitive_load_unit (1.0, "ff"); /* cell (gone) { ff (a, b) */
        cell ("weak") { area : 1.0e0; pin ("A") { direction : "input"; }
          pin ("Y") { direction : "output"; function : "A'"; max_capacitance : 10; } }
        cell ("barred") { dont_use : true; pin (A) { direction : input; }
          pin (Y) { direction : output; function : "(!A)"; max_capacitance : 30; } }
        cell ("flop") { area : 5; ff ("IQ", "IQN") { } pin (D) { direction : input;
          rise_capacitance : 9; capacitance : 1.5; } pin (Q) { direction : output;
          max_capacitance : 30; } } }"""
    assert Library(text).surroundings == ("weak", 1.5)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "cannot read"),
        (b"\x1f\x8b\x08 cut short", "cannot read"),
        (b"VERSION 5.7 ;\nMACRO NAND2X1", "has no library group"),
        (b"library (empty) { }", "has no flip-flop"),
    ],
)
def test_a_file_that_is_no_usable_library_is_refused(tmp_path, content, reason):
    if content:
        (tmp_path / "cells.lib").write_bytes(content)
    with pytest.raises(ChoiceError, match=reason):
        add_library(tmp_path / "cells.lib")


@pytest.mark.parametrize(
    ("variable", "remedy"),
    [("EXPLORE_STA", "apt install opensta"), ("EXPLORE_OSU018", "apt install qflow-tech-osu018")],
)
def test_what_is_missing_is_named_with_its_remedy(explore, osu018, variable, remedy):
    env = {variable: "nowhere"}
    (line,) = explore(*SWEEP, "--target", "osu018", env=env, status=2).stderr.splitlines()
    assert remedy in line
    assert remedy in explore("table", "tillich-2", env=env).stdout
