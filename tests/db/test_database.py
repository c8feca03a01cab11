import sqlite3
from contextlib import closing

import pytest

from db import DatabaseError, Run, Store, schema


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_run_comes_back_whole(tmp_path):
    run = Run(
        key="'; --", kind="route", seed=3, fmax_mhz=50.5, tools={"router": "1"}, commands=[["a b"]]
    )
    with Store(tmp_path / "db") as store:
        store.add_run(run, "log \u00e9")
    with Store(tmp_path / "db") as store:
        stored = store.run(run.key)
        assert vars(stored) == vars(run) | {"finished_at": stored.finished_at}
        assert store.log(run.key) == "log \u00e9"


def test_a_retry_replaces_a_failure_but_a_failure_never_replaces_a_result():
    with Store(None) as store:
        for status in ("failed", "ok", "failed"):
            store.add_run(Run(key="k", kind="route", status=status), status)
        assert (store.run("k").status, store.log("k")) == ("ok", "ok")


def test_a_zero_fmax_cannot_be_stored():
    with Store(None) as store, pytest.raises(sqlite3.IntegrityError):
        store.add_run(Run(key="k", kind="route", fmax_mhz=0), "")


def test_a_migration_keeps_the_rows_and_a_failed_one_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / "db"
    with Store(path) as store:
        store.add_run(Run(key="k", kind="route"), "")
    released, step = schema.MIGRATIONS, "ALTER TABLE runs ADD COLUMN watts REAL"
    monkeypatch.setattr(schema, "VERSION", len(released) + 1)

    monkeypatch.setattr(schema, "MIGRATIONS", (*released, (step, "NONSENSE")))
    before = path.read_bytes()
    with pytest.raises(DatabaseError):
        Store(path)
    assert path.read_bytes() == before

    monkeypatch.setattr(schema, "MIGRATIONS", (*released, (step,)))
    with Store(path):
        assert execute(path, "SELECT key, watts FROM runs") == [("k", None)]


def newer(path):
    with Store(path):
        execute(path, f"PRAGMA user_version = {schema.VERSION + 1}")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("variant,luts\n" * 20), "not a database"),
        (lambda path: execute(path, "CREATE TABLE recipes (name)"), "another program's"),
        (newer, "newer version"),
    ],
)
@pytest.mark.parametrize("command", ["sweep", "list"])
def test_a_file_that_is_not_ours_is_refused_and_left_alone(explore, tmp_path, make, cause, command):
    path = tmp_path / "explore-work" / "results.sqlite"
    make(path)
    before = path.read_bytes()
    (line,) = explore(command, status=2).stderr.splitlines()
    assert cause in line
    assert path.read_bytes() == before
