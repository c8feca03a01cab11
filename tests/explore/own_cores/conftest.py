import pytest

from explore import Design, OwnCore, Workspace
from explore.own_cores.trial import elaborate_any
from explore.run.scheduler import run_all
from flows.rtlil import FORGET_INITIAL_VALUES
from tests.support import yosys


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


@pytest.fixture
def design_of(workspace):
    """The RTLIL that synthesis is given."""

    def design_of(core):
        designs = []

        def steps():
            designs.append((yield from core.generate(Design(core))).read("design.il"))

        run_all([steps()], workspace.runner(), workers=1)
        return designs[0]

    return design_of


@pytest.fixture
def prove(design_of, runner):
    """That a claim holds in a core's first cycle."""
    start = ("read_rtlil design.il", *FORGET_INITIAL_VALUES, "proc", "memory_map", "opt_clean")
    return lambda core, claim: yosys(
        runner, {"design.il": design_of(core)}, *start, f"sat -verify -seq 1 {claim}"
    )
