"""`explore dashboard`, and how a sweep ends: with the reference points and the page."""

import html
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from benchmarks.dashboard_support import invent_runs, invent_sweep
from db import Run
from explore import Design, Space, Variant, Workspace
from explore.cli.app import app
from explore.dashboard import write_dashboard
from explore.search.sweep import Sweep
from explore.space.references import reference_designs
from tests.support.made_up import current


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
        store.add_run(Run(key="k", kind="synthesis", status="failed", reason="no time"), "")
        store.add_points([replace(current(failed), recipe="r", synthesis="k")])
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
