"""`explore import` of another workspace's results."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from db import DatabaseError, Run, merge, schema
from db.board_fmax import BoardFmax, add_board_fmax
from db.imported import add_imported
from db.software import SoftwareRate, add_software_rate
from explore import ChoiceError, Design, Variant, Workspace
from explore.imports.database import merge_into
from tests.support import NAME, SWEEP, listed, query
from tests.support.made_up import current

CORE = Variant.parse(NAME)


@pytest.fixture
def ours(tmp_path):
    return Workspace(tmp_path / "ours")


@pytest.fixture
def theirs(tmp_path):
    return Workspace(tmp_path / "Zoë's #1 100%?")


def measure(workspace, *clocks, cores=1, netlist="a", luts=400, **changes):
    """`None`, for the LUTs or for a seed's clock, is a failure."""
    key = f"{netlist}{cores}"
    failed = {"status": "failed", "reason": "crashed"}
    with workspace.store(create=True) as store:
        area = {"luts": luts, "ffs": 200, "brams": 0} if luts else failed
        store.add_run(Run(key=key, kind="synthesis", **area), f"log of {luts}")
        for seed, mhz in enumerate(clocks, 1):
            found = {"fmax_mhz": mhz} if mhz else failed
            run = Run(key=f"{key}-{seed}", kind="route", series=key, seed=seed, **found)
            store.add_run(run, f"log of {mhz}")
        point = current(Design(CORE.replace(cores=cores)))
        recipe = point.recipe | ({} if netlist == "a" else {"design": netlist})
        store.link(replace(point, recipe=recipe, synthesis=key, series=key, **changes))


def content(folder):
    tables = query(folder, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {table: set(query(folder, f"SELECT * FROM {table}")) for (table,) in tables}


def merged(ours, theirs):
    """All that the user is told. Doing it again must change nothing."""
    summary, remarks = merge_into(ours, theirs.database)
    once = ours.database.read_bytes()
    assert "nothing has changed" in merge_into(ours, theirs.database)[0]
    assert ours.database.read_bytes() == once
    return "\n".join([summary, *remarks])


def test_every_table_arrives_once_and_their_file_is_only_read(explore, theirs, tmp_path):
    explore(*SWEEP, "--cores", "1,2")
    (tmp_path / "explore-work").rename(theirs.path)
    with theirs.store() as store:
        (point,) = store.points(measured=True)
        store.link(replace(point, series=None))  # so that it has earlier measurements
        store.link(point)
        add_imported(store, [{"label": "x'; --", "area": 9}])
        add_software_rate(store, SoftwareRate("siphash-2-4", "cpu", "library", 2, 1, 3))
        add_board_fmax(store, BoardFmax(NAME, "board", "build", 50, 60, None, "today"))
    assert all(content(theirs.path).values())
    theirs.database.chmod(0o444)
    before = theirs.database.read_bytes(), set(theirs.path.iterdir())

    result = explore("import", theirs.path)
    assert "New: runs 3, points 2," in result.stdout
    assert not result.stderr
    assert content(tmp_path / "explore-work") == content(theirs.path)
    assert listed(explore) == listed(explore, "--workspace", theirs.path)
    assert "Jobs:" not in explore(*SWEEP, "--dry-run").stdout

    (tmp_path / "renamed.bak").write_bytes(before[0])
    assert "nothing has changed" in explore("import", "renamed.bak").stdout
    assert content(tmp_path / "explore-work") == content(theirs.path)
    assert (theirs.database.read_bytes(), set(theirs.path.iterdir())) == before
    assert "are for CSV files" in explore("import", theirs.path, "--replace", status=2).stderr


def test_seeds_add_up_and_results_replace_failures_but_never_the_reverse(ours, theirs):
    measure(ours, 50, None, 52, 53)
    measure(theirs, 99, 51, None, 53, None, 55)
    told = merged(ours, theirs)
    clocks = query(ours.path, "SELECT seed, fmax_mhz FROM runs WHERE seed ORDER BY seed")
    assert clocks == [(1, 50), (2, 51), (3, 52), (4, 53), (6, 55)]
    with ours.store() as store:
        assert (store.log("a1-1"), store.log("a1-2")) == ("log of 50", "log of 51")
    for words in ("have their results: 1", "theirs differ: runs 1", "left out: 2"):
        assert words in told


def test_results_of_other_sources_never_displace_ours_and_are_named(ours, theirs):
    measure(ours, 50)
    measure(theirs, 70, netlist="b", luts=300)
    measure(theirs, 60, netlist="b", luts=600, cores=2)
    told = merged(ours, theirs)
    assert f"Yours stay, as theirs are from other sources or tools: {NAME} on" in told
    one, two = ours.rows()
    assert (one["luts"], one["fmax_mhz"], one["stale"], two["stale"]) == (400, 50, False, True)


def test_a_point_that_failed_here_takes_their_result_and_not_the_reverse(ours, theirs):
    measure(ours, luts=None)
    measure(theirs, 70, netlist="b")
    before = theirs.rows()
    merged(theirs, ours)
    assert theirs.rows() == before
    assert (
        f"other sources or tools measured them; a sweep of them brings them up to date: {NAME}"
        in (merged(ours, theirs))
    )
    assert ours.rows() == before


def test_a_point_on_an_unknown_device_is_left_out(ours, theirs):
    measure(theirs, 70, target="ecp9")
    assert f"does not know their device or flow: {NAME} on ecp9" in merged(ours, theirs)
    assert ours.rows() == []


def test_our_imported_rows_stay(ours, theirs):
    for workspace, area in ((ours, 1), (theirs, 2)):
        with workspace.store(create=True) as store:
            add_imported(store, [{"label": "same", "area": area}])
    before = content(ours.path)
    assert "theirs differ: imported rows 1" in merged(ours, theirs)
    assert content(ours.path) == before


def test_an_older_format_and_a_new_table_need_no_code(ours, theirs, monkeypatch):
    measure(theirs, 70)
    before = theirs.database.read_bytes()
    step = ("ALTER TABLE points ADD COLUMN note", "CREATE TABLE more AS SELECT key FROM runs")
    for module in (schema, merge):
        monkeypatch.setattr(module, "MIGRATIONS", (*module.MIGRATIONS, step))
        monkeypatch.setattr(module, "VERSION", module.VERSION + 1)
    assert "more 2" in merged(ours, theirs)
    assert theirs.database.read_bytes() == before


def test_it_is_one_transaction(ours, theirs, monkeypatch):
    measure(ours, 50)
    measure(theirs, 50, 51)
    before = content(ours.path)
    monkeypatch.setattr(merge._Merger, "add_missing_rows", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        merge_into(ours, theirs.database)
    assert content(ours.path) == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"label,luts\n" * 20, "not a database"),
        (lambda content: b"", "not this program's"),
        (lambda content: content[:9000], "malformed"),
        ("PRAGMA application_id = 5", "not this program's"),
        (f"PRAGMA user_version = {schema.VERSION + 1}", "newer version"),
        ("ALTER TABLE runs DROP COLUMN seconds", "not as this version makes it"),
        ("UPDATE points SET axes = '{'", "damaged"),
        ("DELETE FROM logs", "damaged"),
    ],
)
def test_a_file_that_will_not_do_is_refused_and_nothing_is_made(ours, theirs, damage, cause):
    measure(theirs, 70)
    if callable(damage):
        theirs.database.write_bytes(damage(theirs.database.read_bytes()))
    else:
        with closing(sqlite3.connect(theirs.database)) as connection, connection:
            connection.execute(damage)
    with pytest.raises(DatabaseError, match=cause):
        merge_into(ours, theirs.database)
    assert not ours.path.exists()


def test_a_workspace_is_not_imported_into_itself(ours, tmp_path):
    measure(ours, 50)
    (tmp_path / "link.sqlite").symlink_to(ours.database)
    with pytest.raises(ChoiceError, match="own database"):
        merge_into(ours, tmp_path / "link.sqlite")
