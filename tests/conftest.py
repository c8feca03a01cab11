"""Shared fixtures. With EXPLORE_REQUIRE_TOOLS set, a missing tool fails instead of skipping."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from db import Store
from explore import Design, Variant, Workspace
from explore.measure.flow import Effort
from explore.measure.libraries import library_of, why_no_library
from explore.run.scheduler import Observer
from explore.search.sweep import Sweep
from flows.runner import Runner
from tests.support import NAME

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*programs): system programs that the test runs")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for program in marker.args:
            if not shutil.which(program):
                stop = pytest.fail if os.environ.get("EXPLORE_REQUIRE_TOOLS") else pytest.skip
                stop(f"{program} is not installed")


@pytest.fixture(autouse=True)
def no_outside_workspace(monkeypatch):
    monkeypatch.delenv("EXPLORE_WORKSPACE", raising=False)


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for the whole run, the same in every xdist worker."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base


@pytest.fixture(scope="session")
def runner(shared_folder):
    """Tests that need the same build share it."""
    return Runner(shared_folder / "jobs")


@pytest.fixture
def explore(tmp_path, runner):
    """Runs the command in a new process and an empty folder, with the shared job folders."""
    runner.root.mkdir(exist_ok=True)
    (tmp_path / "explore-work").mkdir()
    (tmp_path / "explore-work" / "jobs").symlink_to(runner.root)

    def run(*arguments, status=0, env=None, stdin=None):
        result = subprocess.run(
            [sys.executable, "-m", "explore", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        # Whether a step lasts long enough to be reported depends on the machine.
        result.stderr = re.sub(r"(?m)^.* \(\d+:\d\d so far\)\n", "", result.stderr)
        assert "Traceback" not in result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def first_plans(runner):
    """The smallest core's plans as far as its synthesis, which have run."""
    plans = []
    observer = Observer()
    observer.started = lambda job: plans.append(job.plan)
    with Store(None) as store:
        sweep = Sweep(store, [Design(Variant.parse(NAME))], "none", Effort(seeds=0))
        sweep.run(Runner(runner.root), jobs=1, observer=observer)
    return plans


@pytest.fixture
def own_jobs(first_plans, runner, tmp_path):
    """A workspace that shares no job folder, but starts with copies of those of `first_plans`."""
    workspace = Workspace(tmp_path / "own")
    for plan in first_plans:
        shutil.copytree(runner.folder(plan), workspace.runner().folder(plan))
        workspace.runner().run(plan)
    return workspace


@pytest.fixture(scope="session")
def corpus():
    """A folder with `vectors/` and `vivado/reports/`, which are not part of the project."""
    if not os.environ.get("EXPLORE_CORPUS"):
        pytest.skip("EXPLORE_CORPUS is not set")
    return Path(os.environ["EXPLORE_CORPUS"])


@pytest.fixture(scope="session")
def osu018():
    if reason := why_no_library("osu018"):
        (pytest.fail if os.environ.get("EXPLORE_REQUIRE_TOOLS") else pytest.skip)(reason)
    return library_of("osu018")


@pytest.fixture
def store():
    with Store(None) as opened:
        yield opened
