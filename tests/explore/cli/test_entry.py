"""The command in surroundings that are out of the ordinary."""

import errno
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from explore import Workspace
from explore.cli.app import run

#: Presses Ctrl-C at the moment at which a module is imported.
INTERRUPT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)
sys.argv[1:] = ["list"]
{start}
"""


@pytest.mark.parametrize("module", ["typer", "flows.plan", "amaranth_src.variant"])
@pytest.mark.parametrize(
    "start", ["runpy.run_module('explore')", "from explore.cli import main; main()"]
)
def test_an_early_ctrl_c_ends_quietly(tmp_path, module, start):
    code = INTERRUPT.format(module=module, start=start)
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_closed_stream_takes_nothing_and_spoils_no_other(explore, tmp_path, descriptor):
    command = [sys.executable, "-m", "explore", "list"]
    result = subprocess.run(
        command,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: os.close(descriptor),
    )
    usual = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    expected = ("", usual.stderr) if descriptor == 1 else (usual.stdout, "")
    assert (result.returncode, result.stdout, result.stderr) == (usual.returncode, *expected)


def test_letters_that_the_terminal_lacks_are_escaped(explore):
    assert r"Gr\xf8stl" in explore("table", "tillich-1", env={"PYTHONIOENCODING": "ascii"}).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "list --workspace ~nosuchuser",
        "list --liberty ~nosuchuser/cells.lib",
        "export siphash-2-4 --rtl -o ~nosuchuser/rtl",
        "dashboard -o ~nosuchuser/page.html",
        "plot -o ~nosuchuser/figure.pdf",
        "reproduce ~nosuchuser/results.sqlite",
        "verify siphash-2-4 --waves ~nosuchuser/waves.vcd",
        "hash siphash-2-4 --key-file ~nosuchuser/key -",
        "measure ~nosuchuser/core.v --top core --clock clk --name core",
        "sweep --flow vivado --emit ~nosuchuser/jobs",
        "import ~nosuchuser/results.sqlite",
    ],
)
def test_an_unknown_home_folder_gets_one_line(explore, arguments):
    (line,) = explore(*arguments.split(), status=2).stderr.splitlines()
    assert "no known home folder" in line


def test_the_remedy_for_a_full_disk_names_the_workspace(monkeypatch, capsys):
    def fill_up(workspace):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Workspace, "clean", fill_up)
    assert run(["clean", "--workspace", "my work"]) == 1
    assert "as with explore clean --workspace 'my work', and" in capsys.readouterr().err


def test_the_version_is_that_of_the_project(capsys):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert run(["--version"]) == 0
    assert capsys.readouterr().out == f"explore {project['version']}\n"
