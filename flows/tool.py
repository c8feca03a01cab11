"""An external program: where it is installed, and which version it is."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property


class ToolError(Exception):
    """A tool is missing or does not start."""


@dataclass(frozen=True, kw_only=True)
class Tool:
    """A program from a Python `package`, or a system `program`.

    The environment variable `override` may name another executable to use in its place.
    """

    package: str | None = None
    python_arguments: tuple[str, ...] = ()
    #: The optional extra that installs the package, if a plain install does not.
    extra: str | None = None
    program: str | None = None
    override: str | None = None
    #: The message for a missing `program`, with the remedy.
    missing: str = "{program} is not found; install it or correct {override}"
    #: Whether `--version` succeeds. The runner uses that option to make a tool compile itself.
    tells_version: bool = True

    @cached_property
    def _native(self) -> str | None:
        return os.environ.get(self.override or "") or self.program

    @property
    def available(self) -> bool:
        if self._native:
            return shutil.which(self._native) is not None
        return not self.extra or _installed_version(str(self.package)) is not None

    @property
    def compiles_itself(self) -> bool:
        """Whether this is a WebAssembly build, which caches its machine code on first use."""
        return self._native is None and str(self.package).startswith("yowasp")

    @cached_property
    def argv(self) -> tuple[str, ...]:
        self.require()
        if path := self._native and shutil.which(self._native):
            return (os.path.abspath(path),)  # noqa: PTH100 (a link's name may select the tool)
        return sys.executable, "-P", *self.python_arguments

    def require(self) -> None:
        if not self.available:
            raise ToolError(self.absence)

    @property
    def absence(self) -> str:
        if self._native is None:
            return f"{self.package} is not installed; in the clone, pip install '.[{self.extra}]'"
        return self.missing.format(program=self._native, override=self.override)

    @cached_property
    def version(self) -> str:
        if self._native is None:
            self.require()
            return f"{self.package} {_installed_version(str(self.package))}"
        return self._first_line("--version")

    def _first_line(self, option: str) -> str:
        result = subprocess.run(
            [*self.argv, option], capture_output=True, text=True, timeout=60, check=False
        )
        lines = (result.stdout + result.stderr).strip().splitlines()
        if result.returncode or not lines:
            raise ToolError(f"{self._native} {option} failed; repair it or correct {self.override}")
        return lines[0]


def yowasp(
    package: str, program: str | None = None, override: str | None = None, extra: str | None = None
) -> Tool:
    """A program of the package `yowasp-{package}`: by default, the one that it is named after."""
    module, function = f"yowasp_{package}", f"run_{program or package}"
    code = f"import sys, {module}; sys.exit({module}.{function}(sys.argv[1:]))".replace("-", "_")
    return Tool(
        package=f"yowasp-{package}", python_arguments=("-c", code), override=override, extra=extra
    )


def _installed_version(package: str) -> str | None:
    from importlib import metadata  # It is slow to load, and `explore list` does not need it.

    return next((found.version for found in metadata.distributions(name=package)), None)
