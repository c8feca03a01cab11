"""`explore dashboard`, and how a sweep ends: with the reference points and the page."""

import html
import json
import re
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from benchmarks.dashboard_support import invent_runs, invent_sweep
from db import Run
from explore import Design, Space, Variant, Workspace
from explore.cli.app import app
from explore.dashboard import write_dashboard
from explore.search.sweep import Sweep
from explore.space.references import reference_designs
from reports.dashboard import render
from tests.support import NAME
from tests.support.made_up import current, outdated


def test_the_page_goes_into_the_workspace_or_where_asked(explore, tmp_path):
    assert explore("dashboard").stdout == "explore-work/dashboard.html\n"
    assert explore("dashboard", "-o", "new é/a.html").stdout == "new é/a.html\n"
    assert [path.name for path in (tmp_path / "new é").iterdir()] == ["a.html"]
    assert "Nothing is measured yet" in (tmp_path / "new é" / "a.html").read_text()
    assert not (tmp_path / "explore-work" / "results.sqlite").exists()


@pytest.mark.parametrize("name", ["notes.txt", "folder.html"])
def test_a_wrong_output_is_refused_and_nothing_is_lost(explore, tmp_path, name):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "folder.html").mkdir()
    (line,) = explore("dashboard", "-o", name, status=2).stderr.splitlines()
    assert name in line
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_other_commands_load_neither_plotly_nor_jinja():
    script = "import sys, explore.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "explore.cli.commands.dashboard" in loaded
    assert not {"plotly", "jinja2"} & set(loaded)


def test_the_commands_of_a_half_finished_page_cover_what_is_missing(tmp_path):
    missing = [
        *Space(c="1,3", arch="unrolled,interleaved", cores="1,2").designs()[0],
        *Space(arch="pipeline", length="4,16", target="ecp5-25f").designs()[0],
        Design(Variant(algo="halfsiphash", padding="host")),
    ]
    failed = Design(Variant(d=5, cores=2))
    workspace = Workspace(tmp_path / "my work")
    with workspace.store(create=True) as store:
        invent_sweep(store, [Design(Variant())])
        store.add_points(map(current, missing))
        store.add_run(Run(key="k", kind="verification", status="failed", reason="no time"), "")
        store.add_points([current(failed, verification="k")])
    page = write_dashboard(workspace).read_text()
    assert "11 of 13 points" in page
    covered = []
    for command in re.findall(r'"command"><code>explore sweep (.*?)</code>', page):
        words = shlex.split(html.unescape(command))
        options = {name[2:]: value for name, value in zip(words[::2], words[1::2], strict=True)}
        assert options.pop("workspace") == str(workspace.path)
        assert options.pop("route", "auto") == ("all" if options["d"] == "5" else "auto")
        covered += Space(**options).designs()[0]
    assert set(covered) == {*missing, failed}


def test_the_commands_on_the_page_run_and_renew_a_stale_row(explore, runner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace = Workspace("my work")
    with workspace.store(create=True) as store:
        store.link(outdated(invent_runs(store, current(Design(Variant.parse(NAME))))))
        invent_sweep(store, [Design(Variant())])
    (workspace.path / "jobs").symlink_to(runner.root)
    page = write_dashboard(workspace).read_text()
    assert "1 of 2 points are stale" in page
    commands = re.findall(r"(?:<code>|To measure it: )explore (.*?)</", page)
    commands = {command: shlex.split(html.unescape(command)) for command in commands}
    assert all(words[-2:] == ["--workspace", "my work"] for words in commands.values())

    def run(start, *more):
        words = next(words for text, words in commands.items() if text.startswith(start))
        return explore(*words, *more).stdout

    assert "iterative-w64-x1 & ecp5-85f & open & routed" in run("table welte-4 --format latex")
    assert "sha256 on ecp5-85f" in run("table ting --measure", "--dry-run")
    run("sweep", "--no-references")
    row, _ = workspace.rows()
    assert (row["stale"], row["basis"]) == (False, "routed")
    page = (workspace.path / "dashboard.html").read_text()
    assert 'class="card step"' not in page
    explore(*shlex.split(json.loads(re.search(r'"explore export.*?"', page)[0]))[1:])
    assert list((tmp_path / NAME).glob("**/*.v"))


def test_references_join_each_device_once():
    own = [Design(Variant(), "ecp5-25f"), Design(Variant(c=1), "ecp5-25f")]
    designs = reference_designs([*own, Design(Variant(algo="sha256"))])
    assert [design.identity[:2] for design in designs] == [
        ("sha256", "ecp5-25f"),
        ("sha3-256", "ecp5-25f"),
        ("sha3-256", "ecp5-85f"),
    ]


@pytest.fixture
def sweep(tmp_path, monkeypatch):
    """Runs the command with made-up figures in place of the tools, and gives all its output."""
    real_run = Sweep.run

    def run(self, runner, **options):
        work = [(m.design.variant.name, kinds) for m, kinds in self.remaining.items()]
        print("RUN", *(name for name, _ in work), *work[0][1])
        for design in self.measured:
            self._store.link(invent_runs(self._store, current(design)))
        self.remaining = {}
        return real_run(self, runner, **options)

    def invoke(*options):
        arguments = ["sweep", "--arch", "iterative", "--workspace", str(tmp_path), *options]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0
        return result.output

    monkeypatch.setattr(Sweep, "run", run)
    return invoke


def test_a_sweep_prints_its_own_points_before_it_measures_the_references(sweep, tmp_path):
    output = sweep("--seeds", "2")
    in_order = (
        "Then sha256 and sha3-256 for reference",
        "RUN siphash-2-4-iterative-w64-x1 verification synthesis route route\n",
        "siphash-2-4-iterative-w64-x1  routed",
        "RUN sha256 sha3-256 verification synthesis route route\n",
        "sha3-256  routed",
    )
    assert re.search(".*".join(in_order), output, re.DOTALL)
    assert output.endswith(f"Dashboard: {tmp_path / 'dashboard.html'}\n")
    assert "SHA3-256" in (tmp_path / "dashboard.html").read_text()


def test_a_dry_run_writes_no_page_and_references_can_be_left_out(sweep, tmp_path):
    assert "sha256" in sweep("--dry-run")
    assert not list(tmp_path.iterdir())
    assert "sha256" not in sweep("--no-references")
    assert (tmp_path / "dashboard.html").exists()


def test_at_a_clock_the_page_has_only_the_designs_that_reach_it(tmp_path, monkeypatch):
    workspace, pages = Workspace(tmp_path), []
    with workspace.store(create=True) as store:
        invent_sweep(store, Space(cores=1).designs()[0])
    clock = sorted(row["fmax_mhz"] for row in workspace.rows())[-3]
    monkeypatch.setattr("explore.dashboard.render", lambda page: pages.append(page) or render(page))
    assert f"your clock of {clock:g} MHz" in write_dashboard(workspace, clock=clock).read_text()
    assert [entry.row.as_dict() for entry in pages[0].entries] == workspace.rows(clock=clock)
    assert len(pages[0].entries) == 3


def test_estimates_beyond_the_evidence_call_for_no_sweep(tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.store(create=True) as store:
        invent_sweep(store, Space(arch="unrolled", cores="1,8").designs()[0])
    assert [bool(row["fmax_mhz"]) for row in workspace.rows()] == [True, False]
    assert "What to run" not in write_dashboard(workspace).read_text()
