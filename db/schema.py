"""The schema, as the migrations that lead to it, and opening a database safely."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"SipX")
#: A query must spell this as the index does.
MEASURED = "coalesce(verification, synthesis) IS NOT NULL"

# Item n takes a database from version n to n + 1. A released item never changes.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE runs (
            key TEXT PRIMARY KEY,  -- the content of the job's plan
            kind TEXT NOT NULL,  -- verification, synthesis, route or trial
            status TEXT NOT NULL CHECK (status IN ('ok', 'no-fit', 'failed')),
            reason TEXT,
            series TEXT,  -- shared by the routes of one netlist, or the trials of one search
            seed INTEGER,  -- or a trial's number
            luts INTEGER,
            ffs INTEGER,
            brams INTEGER,
            fmax_mhz REAL CHECK (fmax_mhz > 0),
            cycles_per_byte REAL CHECK (cycles_per_byte > 0),
            details TEXT NOT NULL,  -- JSON, as are tools and commands
            tools TEXT NOT NULL,
            commands TEXT NOT NULL,
            seconds REAL,
            finished_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
        )""",
        "CREATE INDEX runs_by_series ON runs (series)",
        "CREATE TABLE logs (run TEXT PRIMARY KEY REFERENCES runs, zlib BLOB NOT NULL)",
        """CREATE TABLE points (
            variant TEXT NOT NULL,
            target TEXT NOT NULL,
            flow TEXT NOT NULL,
            axes TEXT NOT NULL,  -- JSON
            core TEXT NOT NULL,  -- the variant with one core, from which this one is estimated
            recipe TEXT,  -- the sources and tools that gave the three links below
            verification TEXT REFERENCES runs,
            synthesis TEXT REFERENCES runs,
            series TEXT,
            PRIMARY KEY (variant, target, flow)
        )""",
        f"CREATE INDEX measured_points ON points (core, target, flow) WHERE {MEASURED}",
        "CREATE INDEX unmeasured_points ON points"
        " (core, target, flow, variant, verification, synthesis)"
        " WHERE coalesce(verification, synthesis) IS NULL",
        """CREATE TABLE imported_rows (  -- other people's figures, from a user's CSV file
            label TEXT NOT NULL,
            algorithm TEXT NOT NULL,  -- empty where not given, as are device and citation
            device TEXT NOT NULL,
            citation TEXT NOT NULL,
            cells TEXT NOT NULL,  -- JSON: the other columns as text, which keeps their digits
            PRIMARY KEY (label, algorithm, device, citation)
        )""",
        """CREATE TABLE software_rates (
            algorithm TEXT NOT NULL,
            cpu TEXT NOT NULL,
            library TEXT NOT NULL,
            gbps REAL NOT NULL CHECK (gbps > 0),  -- the median of the trials
            gbps_low REAL NOT NULL,
            gbps_high REAL NOT NULL,
            PRIMARY KEY (algorithm, cpu, library)
        )""",
        """CREATE TABLE board_fmax (  -- searches on physical boards, apart from timing analysis
            variant TEXT NOT NULL,
            board TEXT NOT NULL,
            build TEXT NOT NULL,  -- stands for the sources of the bitstream
            built_mhz REAL NOT NULL,  -- the clock at which it met timing
            passed_mhz REAL NOT NULL CHECK (passed_mhz > 0),  -- as the board counted it
            failed_mhz REAL,  -- NULL if no clock of the part's failed
            finished_at TEXT NOT NULL
        )""",
    ),
    (
        # A recipe is now JSON: the digest or version of each thing that shapes a point's figures.
        # Format 1 did not say which those were, so all its points are stale.
        "UPDATE points SET recipe = NULL",
        "DROP INDEX unmeasured_points",
        "CREATE INDEX points_by_series ON points (series) WHERE series IS NOT NULL",
        """CREATE TABLE earlier_points (  -- what a point was linked to before, as in `points`
            variant TEXT NOT NULL,
            target TEXT NOT NULL,
            flow TEXT NOT NULL,
            axes TEXT NOT NULL,
            core TEXT NOT NULL,
            recipe TEXT,
            verification TEXT REFERENCES runs,
            synthesis TEXT NOT NULL REFERENCES runs,
            series TEXT
        )""",
        "CREATE INDEX earlier_by_variant ON earlier_points (variant)",
    ),
)
VERSION = len(MIGRATIONS)


class DatabaseError(Exception):
    """A file cannot be used as the database. It has not been changed."""


def connect(path: Path | str | None) -> sqlite3.Connection:
    """Open the database, creating or migrating it if need be. With no path it is in memory.

    A read-only file of an older format is left alone, and a private copy is migrated.
    """
    try:
        # The default journal, unlike WAL, works on the network file systems of clusters.
        connection = sqlite3.connect(":memory:" if path is None else path, timeout=60)
        try:
            if _version(connection, path) < VERSION:
                if path and not os.access(path, os.W_OK):
                    with closing(connection) as read_only:
                        read_only.backup(connection := sqlite3.connect(""))
                _migrate(connection, path)
            connection.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            connection.close()
            raise
    except sqlite3.DatabaseError as error:
        raise DatabaseError(f"cannot use {path}: {error}; choose another --workspace") from None
    return connection


def _version(connection: sqlite3.Connection, path: Path | str | None) -> int:
    owner, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or version or tables):
        raise DatabaseError(f"{path} is another program's database; choose another --workspace")
    if version > VERSION:
        raise DatabaseError(
            f"{path} has format {version}, from a newer version, and this one reads up to"
            f" {VERSION}; upgrade siphash-explorer or choose another --workspace"
        )
    return int(version)


def _migrate(connection: sqlite3.Connection, path: Path | str | None) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[_version(connection, path) :]:  # another process may have won
            for statement in migration:
                connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {VERSION}")
