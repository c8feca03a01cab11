"""Netlists, and so job keys, are the same on every version of Python.

Amaranth names a signal after its variable, which it finds in the caller's bytecode. Only a plain
assignment compiles alike everywhere: in `a, b = Signal(), Signal()`, Python 3.13 loses `b`.
"""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
#: Calls that look for a variable's name, and the keyword that gives one instead.
NAMED_BY_VARIABLE = {
    "Signal": "name",
    "Signal.like": "name",
    "ClockDomain": "name",
    "PureInterface": "path",
    "signature.create": "path",
    **dict.fromkeys(("Memory", "MemoryData", ".read_port", ".write_port")),
}
VARIANTS = (
    "halfsiphash-1-1-iterative",
    "halfsiphash-1-1-interleaved-plain",
)


def fragile_names(source):
    """The lines on which a name would depend on how Python compiles them."""
    tree = ast.parse(source)
    plain = set()
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name()] | [ast.Attribute(), *_]) | ast.AnnAssign():
                plain.add(node.value)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node not in plain:
            given = {keyword.arg for keyword in node.keywords if keyword.arg}
            for call, keyword in NAMED_BY_VARIABLE.items():
                named = keyword in given or (call == "ClockDomain" and node.args)
                function = ast.unparse(node.func)
                if (function == call or function.endswith(f".{call.lstrip('.')}")) and not named:
                    yield node.lineno


def test_every_signal_has_a_plain_assignment_or_an_explicit_name():
    packages = ("amaranth_src", "boards", "explore", "flows")
    sources = {p: p.read_text() for name in packages for p in (ROOT / name).rglob("*.py")}
    hardware = {path: text for path, text in sources.items() if "from amaranth" in text}
    assert len(hardware) > 50
    assert not [f"{path}:{line}" for path, text in hardware.items() for line in fragile_names(text)]


@pytest.mark.parametrize(
    ("statement", "fragile"),
    [
        ("a, b = Signal(), Signal()", True),
        ("a = b = Signal.like(c)", True),
        ("a = [Signal() for _ in b]", True),
        ("f(a := Signal(), b)", True),
        ("a, b = ram.write_port(), ram.read_port()", True),
        ("a = Signal()", False),
        ("m.submodules.a = a = memory.Memory()", False),
        ("a, b = Signal(name='a'), Signal(name='b')", False),
    ],
)
def test_the_rule_tells_fragile_statements_from_plain_ones(statement, fragile):
    assert any(fragile_names(statement)) == fragile


def other_pythons():
    """One interpreter of each other supported version, from the PATH or from pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for minor in sorted(set(range(11, 15)) - {sys.version_info.minor}):
        found = [*pyenv.glob(f"versions/3.{minor}.*/bin/python"), shutil.which(f"python3.{minor}")]
        for python in filter(None, found):
            if not subprocess.run([python, "-V"], capture_output=True, check=False).returncode:
                yield python
                break


def test_other_pythons_give_the_same_netlists(tmp_path):
    if not (others := list(other_pythons())):
        pytest.skip("no other version of Python is installed")
    # Amaranth is pure Python, so the others can use this interpreter's copy.
    libraries = [path for path in sys.path if path.endswith("-packages")]
    (tmp_path / "orjson.py").touch()  # it is compiled for this interpreter, and no RTLIL needs it
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(tmp_path), *libraries])}
    script = ROOT / "tests/support/netlist_digests.py"
    own, *theirs = (
        subprocess.check_output([python, "-P", script, *VARIANTS], env=env, text=True)
        for python in (sys.executable, *others)
    )
    assert len(own.splitlines()) > len(VARIANTS)
    assert theirs == [own] * len(others)
