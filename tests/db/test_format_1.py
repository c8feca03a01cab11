"""A database that release 0.1.0 made, with the rows that its `list` printed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from db import DatabaseError
from db.schema import VERSION
from explore import Workspace
from explore.imports.database import merge_into
from tests.support import NAME, listed, query

RELEASED = Path(__file__).with_name("format_1")


@pytest.fixture
def released(explore, tmp_path):
    shutil.copyfile(RELEASED / "results.sqlite", tmp_path / "explore-work" / "results.sqlite")
    return tmp_path / "explore-work"


def assert_whole(explore):
    found = {(row["variant"], row["target"]): row for row in listed(explore)}
    expected = json.loads((RELEASED / "rows.json").read_text())
    assert len(found) == len(expected)
    for old in expected:
        row = found[old["variant"], old["target"]]
        assert row["stale"]
        # An estimate follows today's calibration.
        names = [name for name in old if old["basis"] != "estimated" or name in ("basis", "luts")]
        assert {name: row[name] for name in names} == pytest.approx(
            {name: old[name] for name in names}
        )
    assert "Theirs" in explore("table", "imported").stdout
    assert "Routing complete" in explore("show", NAME, "--log").stdout


def test_it_opens_with_every_row_and_log_and_can_be_queried(explore, released):
    assert query(released, "PRAGMA user_version") == [(1,)]
    assert_whole(explore)
    assert query(released, "PRAGMA user_version") == [(VERSION,)]
    measured = [row for row in listed(explore) if row["basis"] != "estimated"]
    assert set(query(released, "SELECT * FROM results")) == {
        tuple(row.values()) for row in measured
    }
    explore("dashboard")


def test_its_variants_have_the_defaults_of_later_axes(explore, released):
    generated = [row for row in listed(explore) if row["algo"].endswith("siphash")]
    assert generated == listed(explore, "--algo", "siphash,halfsiphash", "--tag", "none")
    assert {row["streams"] for row in generated if row["arch"] == "interleaved"} <= {"separate"}


def test_it_imports_and_is_left_as_it_was(explore, tmp_path):
    theirs = shutil.copyfile(RELEASED / "results.sqlite", tmp_path / "theirs.sqlite")
    assert "Added as stale" in explore("import", theirs).stderr
    assert_whole(explore)
    assert theirs.read_bytes() == (RELEASED / "results.sqlite").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        *(
            f"UPDATE runs SET details = replace(details, '\"{key}\"', '\"{key[:-1]}x\"')"
            for key in ("latency", "cycles", "bytes", "block_bytes", "simulator", "ge", "period_ps")
        ),
        *(
            f"UPDATE points SET axes = replace(axes, '\"{key}\"', '\"x\"')"
            for key in ("cores", "top")
        ),
        "UPDATE points SET axes = '[]'",
        "UPDATE runs SET luts = 'many' WHERE luts",
        "UPDATE runs SET commands = '[[1]]'",
        "UPDATE logs SET zlib = CAST(substr(zlib, 1, 20) || x'00' || substr(zlib, 22) AS BLOB)",
        "UPDATE logs SET zlib = CAST(zlib AS TEXT)",
        """UPDATE imported_rows SET cells = '{"gbps": "fast"}'""",
    ],
)
def test_a_damaged_copy_is_refused_whole(tmp_path, damage):
    theirs, ours = Workspace(tmp_path / "theirs"), Workspace(tmp_path / "ours")
    theirs.path.mkdir()
    shutil.copyfile(RELEASED / "results.sqlite", theirs.database)
    with closing(sqlite3.connect(theirs.database)) as connection, connection:
        connection.execute(damage)
    with pytest.raises(DatabaseError, match="damaged"):
        merge_into(ours, theirs.database)
    assert not ours.path.exists()


def test_damage_that_was_imported_earlier_spoils_only_its_own_rows(explore, released):
    with closing(sqlite3.connect(released / "results.sqlite")) as connection, connection:
        connection.execute("UPDATE runs SET details = replace(details, 'latency', 'latencx')")
    assert {row["variant"] for row in listed(explore, "--where", "status=ok")} == {"mine"}
    assert "its stored runs are damaged" in explore("show", NAME).stdout
    explore("dashboard")
