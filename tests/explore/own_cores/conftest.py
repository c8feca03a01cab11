import pytest

from explore import Design, OwnCore, Workspace
from explore.own_cores.trial import elaborate_any


@pytest.fixture
def workspace(explore, tmp_path):
    """That of the `explore` fixture, with its shared job folders."""
    return Workspace(tmp_path / "explore-work")


@pytest.fixture
def core(tmp_path, monkeypatch):
    """Writes a module `m` into a file of the current folder, and gives it as a core."""
    monkeypatch.chdir(tmp_path)

    def core(verilog, file="core.v", **options):
        (tmp_path / file).write_text(verilog)
        return OwnCore.from_verilog(file, **{"top": "m", "clock": "clk", "name": "mine"} | options)

    return core


@pytest.fixture
def elaborate(workspace):
    return lambda core: elaborate_any([Design(core)], workspace.runner())
