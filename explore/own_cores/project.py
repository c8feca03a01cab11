"""A user's design as it is kept: source files, file lists and FuseSoC cores."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from amaranth_src import ChoiceError
from flows.own_rtl import listed
from flows.own_rtl.sources import Sources
from flows.own_rtl.syntax import VERILOG

from ..paths import expand_home
from . import file_lists
from .fusesoc_cores import read_core
from .manifest import Manifest
from .values import Value

AnyPath = str | os.PathLike[str]
#: A module's name, before its parameters or the name of its instance.
INSTANCE = re.compile(r"\b(\w+)(?=\s*#|\s+\w+\s*\()")


class Project:
    """A copy of the sources, with what their lists say of them."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.defines: Mapping[str, Value] = manifest.defines
        files = list(manifest.files)
        while True:
            self.sources = Sources(files, manifest.include)
            undefined = self.sources.undefined_words
            wanted = {p.stem: p for p in reversed(manifest.library) if p.stem in undefined}
            if not (more := [path for path in wanted.values() if path not in files]):
                break
            files += more

    @classmethod
    def read(
        cls,
        files: AnyPath | Iterable[AnyPath],
        include: Iterable[AnyPath] = (),
        cores_roots: Iterable[AnyPath] = (),
        core_target: str = "default",
    ) -> Self:
        given = [files] if isinstance(files, str | os.PathLike) else files
        paths, folders, roots = (list(map(expand_home, x)) for x in (given, include, cores_roots))
        for option, places in (("-I", folders), ("--cores-root", roots)):
            if wrong := [place for place in places if not place.is_dir()]:
                raise ChoiceError(f"{option} {wrong[0]} is not a folder")
        manifest = Manifest(include=folders)
        for path in paths:
            _require_file(path)
            if path.suffix.lower() in file_lists.SUFFIXES:
                file_lists.read_file_list(path, manifest)
            elif path.suffix.lower() == ".core":
                read_core(path, manifest, roots, core_target)
            else:
                manifest.files.append(path)
        for path in manifest.files:
            _require_file(path)
        if not manifest.files:
            raise ChoiceError(f"no Verilog or VHDL is named in: {listed(map(str, paths))}")
        return cls(manifest)

    def only_top(self) -> str:
        """The top module that a list names, or else the only module that there is."""
        units = self.sources.modules + self.sources.entities
        if not self._manifest.top and len(units) != 1:
            raise ChoiceError(f"give --top; the files have: {listed(units)}")
        return self._manifest.top or units[0]

    def is_vhdl(self, top: str) -> bool:
        sources = self.sources
        return not sources.verilog or (sources.has_entity(top) and top not in sources.modules)

    def presets_of(self, top: str) -> Mapping[str, Value]:
        """A core file's parameters are those of its own top module, and not of one inside it."""
        return self._manifest.presets if top == self._manifest.top else {}

    def refuse_vhdl_under_verilog(self, top: str) -> None:
        if self.is_vhdl(top):
            raise ChoiceError(f"{top} is in VHDL; use OwnCore.from_vhdl")
        entities = set(map(str.lower, self.sources.entities))
        for module in INSTANCE.findall(self.sources.code(VERILOG)) if entities else ():
            if module.lower() in entities and module not in self.sources.modules:
                raise ChoiceError(
                    f"the Verilog has an instance of {module}, and VHDL is read only under a VHDL"
                    " top; measure that entity, or wrap the design in one"
                )


def _require_file(path: Path) -> None:
    if path.is_dir() or not path.exists():
        raise ChoiceError(f"{path} is {'a folder' if path.is_dir() else 'not found'}; name files")
