import json
import shutil
from dataclasses import replace

import pytest

from benchmarks.dashboard_support import invent_mappings, invent_runs, invent_sweep
from explore import Design, Space, Variant, Workspace
from explore.cli.app import run
from explore.imports.reproduction import place_for, read_claims, sampled
from explore.measure.flow import Effort
from tests.support import NAME, quick_router
from tests.support.made_up import current


def test_it_measures_again_and_reports_what_differs(explore, own_jobs, tmp_path):
    """The router is a stand-in, whose clock is 100 MHz and one more for each seed."""
    env, theirs = quick_router(tmp_path), own_jobs
    options = ("--seeds", 2, "--no-references", "--workspace", theirs.path)
    explore("sweep", NAME, *options, env=env)

    def reproduce(*options, status):
        # Copies of the finished jobs spare the tools' time. The command itself starts with none.
        place = place_for(theirs.database, Workspace(tmp_path / "explore-work"))
        shutil.copytree(theirs.path / "jobs", place.path / "jobs", dirs_exist_ok=True)
        before = theirs.database.read_bytes()
        result = explore("reproduce", theirs.path, *options, status=status, env=env)
        assert theirs.database.read_bytes() == before
        return result

    first = reproduce(status=0)
    assert first.stdout.startswith(f"same     {NAME} on ecp5-85f")
    assert "102.0 MHz" in first.stderr

    luts = theirs.rows()[0]["luts"]
    with theirs.store() as store, store.connection as connection:
        connection.execute("UPDATE runs SET fmax_mhz = 110 WHERE seed = 2")
    # Their runs in the reviewer's own workspace must not pass for new ones.
    explore("import", theirs.path, env=env)
    (record,) = json.loads(reproduce("--format", "json", status=1).stdout)
    found = {each["field"]: (each["theirs"], each["ours"]) for each in record["differences"]}
    assert (found["fmax_mhz"], found["fmax_high"]) == ((105.5, 101.5), (110, 102))
    assert found["mbps_per_lut"][1] == pytest.approx(1000 * found["gbps"][1] / luts)
    assert not found.keys() & {"luts", "ffs", "fmax_low", "cycles_per_byte"}
    again = explore("reproduce", theirs.path, status=1, env=env)
    assert "measured before: 1" in again.stderr
    assert "fmax_mhz 105.5 101.5 -3.79%" in " ".join(again.stdout.split())


@pytest.fixture
def theirs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Workspace("theirs").store(create=True) as store:
        invent_sweep(store, Space(c="1,2", cores="1..3").designs()[0], seeds=2)
    return Workspace("theirs")


def test_each_row_gets_their_effort_and_estimates_are_not_measured(theirs, osu018):
    with theirs.store() as store:
        invent_mappings(store, Design(Variant(), "osu018"))
        store.link(invent_runs(store, current(Design(Variant(), "ecp5-25f")), seeds=0))
        store.link(replace(store.points(measured=True)[0], target="a later part"))
    claims, obstacles = read_claims(theirs.database, Space())
    assert {claim.row["target"]: claim.effort for claim in claims} == {
        "ecp5-85f": Effort(seeds=2),
        "ecp5-25f": Effort(seeds=0),
        "osu018": Effort(seeds=1, trials=1),
    }
    assert {claim.row["cores"] for claim in claims} == {1}
    assert [target for _, target, _ in obstacles] == ["a later part"]


def test_a_sample_follows_its_seed_and_a_larger_one_holds_it():
    assert sampled(range(50), 5, 1) == sampled(range(50), 5, 1) != sampled(range(50), 5, 2)
    assert set(sampled(range(50), 5, 1)) < set(sampled(range(50), 9, 1))
    assert sampled(range(3), 9, 1) == [0, 1, 2]


def test_a_dry_run_lists_the_chosen_rows_and_makes_nothing(theirs, tmp_path, capsys):
    assert run(["reproduce", "theirs", "--c", "1", "--sample", "2", "--dry-run"]) == 0
    *rows, total = capsys.readouterr().out.splitlines()
    assert [row[:11] for row in rows] == ["siphash-1-4"] * 2
    assert total.startswith("Rows to measure: 2. About ")
    assert not (tmp_path / "explore-work").exists()


def test_a_row_whose_tool_is_missing_is_named_and_is_no_success(explore, theirs, tmp_path):
    absent = {"EXPLORE_NEXTPNR_ECP5": str(tmp_path / "absent")}
    result = explore("reproduce", "theirs", status=1, env=absent)
    assert "Not measurable: siphash-1-4-" in result.stderr


@pytest.mark.parametrize("name", ["missing.sqlite", "notes.txt", "."])
def test_what_is_no_database_gets_one_line(theirs, tmp_path, capsys, name):
    (tmp_path / "notes.txt").write_text("no database")
    assert run(["reproduce", name]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize(
    "damage", ["runs SET luts = 'many'", "runs SET details = '{}'", "points SET axes = '['"]
)
def test_a_damaged_file_is_refused(theirs, capsys, damage):
    with theirs.store() as store, store.connection as connection:
        connection.execute(f"UPDATE {damage}")
    assert run(["reproduce", "theirs", "--dry-run"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "is damaged" in line
