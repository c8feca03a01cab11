import json

from benchmarks.dashboard_support import invent_runs
from db.published import PUBLISHED
from explore import Design, Variant, Workspace
from tests.support.made_up import current, outdated


def test_the_list_names_every_table_and_creates_nothing(explore, tmp_path):
    listed = json.loads(explore("table", "--format", "json").stdout)
    assert {row["name"] for row in listed} >= set(PUBLISHED)
    assert not (tmp_path / "explore-work" / "results.sqlite").exists()


def test_an_unknown_table_gets_the_names(explore):
    (line,) = explore("table", "welte-9", status=2).stderr.splitlines()
    assert "welte-2" in line


def test_a_dry_run_says_what_would_run_and_for_how_long(explore, tmp_path):
    plan = explore("table", "TING", "--measure", "--dry-run").stdout
    assert "sha256 on ecp5-85f (open): verification, synthesis, route\nAbout " in plan
    assert not (tmp_path / "explore-work" / "results.sqlite").exists()


def test_a_stale_route_of_several_cores_is_measured_again_and_not_left_beside_its_core(
    explore, tmp_path
):
    name = "siphash-2-4-unrolled-w64-x4-plain-host"
    with Workspace(tmp_path / "explore-work").store(create=True) as store:
        store.link(outdated(invent_runs(store, current(Design(Variant.parse(name))))))
    plan = explore("table", "welte-3", "--dry-run").stdout
    assert f"{name} on ecp5-85f (open): verification, synthesis, route" in plan
    assert "-x2-" not in plan


def test_a_row_that_is_not_measured_says_so(explore):
    result = explore("table", "szefer-4", "--format", "json")
    assert "Not measured yet" in json.loads(result.stdout)[1]["notes"][0]
    assert "Areas are slices" in result.stderr


def test_a_refused_file_changes_nothing(explore, tmp_path):
    explore("table", "imported", status=1)
    (tmp_path / "good.csv").write_text("label,luts,year\nmine,900,2020\n")
    (tmp_path / "bad.csv").write_text("label,luts\nfine,1\nwrong,many\n")
    assert "'year'" in explore("import", "good.csv").stderr
    (line,) = explore("import", "bad.csv", "--replace", status=2).stderr.splitlines()
    assert "bad.csv, row 3: luts 'many'" in line
    rows = json.loads(explore("table", "imported", "--format", "json").stdout)
    assert [(row["label"], row["area"]) for row in rows] == [("mine", 900)]
    assert '<td class="text">mine</td>' in (tmp_path / "explore-work/dashboard.html").read_text()


def test_other_kinds_of_path_are_named(explore, tmp_path):
    (tmp_path / "rows.xlsx").write_bytes(b"PK")
    assert "is a workbook" in explore("import", "rows.xlsx", status=2).stderr
    assert "does not exist" in explore("import", "none.csv", status=2).stderr
