"""Running the stand-in for Vivado."""

import os
import subprocess
import sys
from pathlib import Path

STAND_IN = Path(__file__).with_name("stand_in") / "vivado"
AWKWARD = "my $HOME [exit 3] {é"
#: The command line, patched to take the stand-in for a release. The product has no such switch.
CREDULOUS = (
    "import re, flows.vivado.release as release, explore.cli;"
    r"release.RELEASE = re.compile(r'Vivado v(0000\.0) stand-in'); explore.cli.main()"
)


def with_stand_in(fault=""):
    """The environment in which the stand-in is the `vivado` on the PATH."""
    path = f"{STAND_IN.parent}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, "EXPLORE_VIVADO": str(STAND_IN), "STAND_IN_FAULT": fault}


def _run(command, folder, env, status):
    result = subprocess.run(
        list(map(str, command)), cwd=folder, env=os.environ | env, capture_output=True, text=True
    )
    assert "Traceback" not in result.stderr
    assert result.returncode == status, result.stdout + result.stderr
    return result


def stand_in(folder, script, *arguments, fault="", status=0):
    command = [STAND_IN, "-mode", "batch", "-source", script, "-tclargs", *arguments]
    return _run(command, folder, with_stand_in(fault), status).stdout


def credulous(folder, *arguments, env, status=0):
    return _run([sys.executable, "-c", CREDULOUS, *arguments], folder, env, status)


NAME = "halfsiphash-1-1-iterative-w32-x1-bare"
CORE = (
    *("--algo", "halfsiphash", "--c", 1, "--d", 1, "--arch", "iterative", "--bus", "bare"),
    *("--depth", 1, "--final", "shared", "--adder", "tuned"),
)
