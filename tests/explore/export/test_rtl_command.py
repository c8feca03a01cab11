import json
import re
import sqlite3
from xml.etree import ElementTree

import pytest

from explore import Design, Variant, Workspace
from explore.export.folder import write_files
from explore.export.rtl import export_rtl
from flows.plan import FlowError
from flows.runner import Products, Runner

NAME = "siphash-2-4-serial-w64-x1"
MODULE = NAME.replace("-", "_")


def test_the_datasheet_gives_only_stored_figures_and_says_when_they_are_old(explore, tmp_path):
    folder = tmp_path / "mes cœurs"

    def datasheet():
        printed = explore("export", NAME, "--rtl", "-o", folder).stdout
        assert all(path.name in printed for path in folder.iterdir() if path.suffix != ".sha256")
        return (folder / f"{MODULE}.md").read_text()

    assert "Not measured" in datasheet()
    first = {path.name: path.read_bytes() for path in folder.glob("*.v")}

    workspace = Workspace(tmp_path / "explore-work")
    (row,) = workspace.sweep([Variant.parse(NAME)])
    text = datasheet()
    assert f"| routed | {row['luts']:,} | {row['ffs']:,} | 0 | {row['fmax_mhz']:.1f} |" in text
    assert "Other sources" not in text
    assert {path.name: path.read_bytes() for path in folder.glob("*.v")} == first

    with sqlite3.connect(workspace.database) as database:
        database.execute("UPDATE points SET recipe = json_set(recipe, '$.design', 'older')")
    assert "Other sources" in datasheet()


def test_the_datasheet_shows_its_pictures_and_the_fixed_latency_of_a_pipeline(explore, tmp_path):
    explore("export", "halfsiphash-1-2-pipeline-len3-bare", "--rtl", "-o", "out")
    (datasheet,) = (tmp_path / "out").glob("*.md")
    text = datasheet.read_text()
    pictures = re.findall(r"!\[.*\]\((.*)\)", text)
    labels = [set(ElementTree.parse(datasheet.with_name(p)).getroot().itertext()) for p in pictures]
    assert len(labels) == 2 and "engine" in labels[0] and "m_axis_tdata" in labels[1]
    # This is the formula of the generator's docstring, for one word.
    depth = Variant.parse("halfsiphash-1-2-pipeline-len3-bare").depth
    latency = (1 * depth + 1) + (2 * depth + 1) + 2
    assert f"**{latency} cycles.**" in text and f"takes {latency} cycles to its digest" in text
    assert "**waits 1 cycle**" in text  # the queue's `room` is a register that resets to 0


def test_a_core_that_fails_verification_is_not_exported(tmp_path, monkeypatch):
    def find_a_wrong_digest(self, plan, time_limit):
        assert plan.kind == "verification"
        (tmp_path / "report.json").write_text(json.dumps({"failure": "wrong digest"}))
        (tmp_path / "log.txt").touch()
        return Products(tmp_path)

    monkeypatch.setattr(Runner, "run", find_a_wrong_digest)
    write_files(tmp_path / "out", MODULE, {f"{MODULE}.v": b"an earlier export"})
    with pytest.raises(FlowError, match="not exported: verification failed: wrong digest"):
        export_rtl(Design(Variant.parse(NAME)), tmp_path / "out", Workspace(tmp_path / "work"))
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".old-1"}
    assert (tmp_path / "out" / f"{MODULE}.v.old-1").read_bytes() == b"an earlier export"


def test_a_file_in_the_way_is_refused_before_any_tool_runs(explore, tmp_path):
    (tmp_path / f"{MODULE}.h").write_text("mine")
    assert f"{MODULE}.h" in explore("export", NAME, "--rtl", "-o", ".", status=2).stderr
    assert (tmp_path / f"{MODULE}.h").read_text() == "mine"
    assert not (tmp_path / "explore-work" / "results.sqlite").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([NAME], "--rtl"),
        ([NAME, "--rtl", "--board", "icebreaker"], "either"),
        ([NAME, "--rtl", "--clock", "50"], "--clock goes with --board"),
        ([NAME, "--board", "icebreaker", "--target", "ecp5-25f"], "--target goes with --rtl"),
        ([NAME, "--board", "breadboard"], "breadboard"),
        ([NAME, "--board", "icebreaker", "--clock", "0"], "--clock takes"),
        ([NAME, "--board", "icebreaker", "--clock", "nan"], "--clock takes"),
        (["siphash-9", "--rtl"], "unknown variant"),
        ([NAME, "--rtl", "--target", "all"], "one --target"),
        ([NAME, "--rtl", "--target", "z80"], "--target takes"),
    ],
)
def test_wrong_usage_gets_one_line(explore, tmp_path, arguments, complaint):
    (line,) = explore("export", *arguments, "-o", "out", status=2).stderr.splitlines()
    assert complaint in line
    assert not (tmp_path / "out").exists()
