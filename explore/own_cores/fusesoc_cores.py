"""FuseSoC cores, which FuseSoC's own library resolves. Nothing is downloaded or run."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from amaranth_src import ChoiceError

from .manifest import Manifest

SOURCE_TYPES = ("verilogSource", "systemVerilogSource", "vhdlSource")


def read_core(path: Path, manifest: Manifest, roots: Sequence[Path], target: str) -> None:
    """Adds the core's target and its dependencies to `manifest`."""
    from fusesoc.coremanager import DependencyError

    # FuseSoC logs every core that it cannot read, including those that are not needed.
    logging.getLogger("fusesoc").addHandler(logging.NullHandler())
    try:
        manager, top_core = _load(path, roots)
        flags = {**top_core.get_flags(target), "tool": "yosys", "target": target}
        parameters: dict[str, Any] = {}
        for core in manager.get_depends(top_core.name, flags):
            core_flags = flags | {"is_toplevel": core is top_core}
            _add_files(core, core_flags, manifest)
            parameters |= core.get_parameters(core_flags, parameters)
        top_flags = flags | {"is_toplevel": True}
        if top_core.get_target(top_flags).toplevel:
            manifest.top = top_core.get_toplevel(top_flags)
    except DependencyError as error:
        needs = " ".join(error.msg.split()) or error.value
        raise ChoiceError(
            f"{path} needs a core that is not found; give its folder with --cores-root ({needs})"
        ) from None
    except (SyntaxError, RuntimeError, ValueError) as error:
        raise ChoiceError(f"{path}: {' '.join(str(error).split())}") from None
    for name, parameter in parameters.items():
        _add_parameter(name, parameter, manifest)


def _load(path: Path, roots: Sequence[Path]) -> tuple[Any, Any]:
    """A manager of all the cores that can be found, and the one in `path`."""
    from fusesoc.config import Config
    from fusesoc.core import Core
    from fusesoc.coremanager import CoreManager
    from fusesoc.library import Library

    config = Config()
    manager = CoreManager(config)
    if not path.read_bytes().startswith(b"CAPI=2"):
        raise ChoiceError(f"{path} is no FuseSoC core: it does not begin with CAPI=2")
    core = Core(parser=manager.core2parser, core_file=path, cache_root=config.cache_root)
    # Of two cores with one name, the later is taken.
    nearby = [Library(str(folder), str(folder)) for folder in (*roots, path.parent)]
    for library in (*config.libraries, *nearby):
        if Path(library.location).is_dir():
            manager.add_library(library, config.ignored_dirs)
    manager.db.add(core, nearby[-1])
    return manager, core


def _add_files(core: Any, flags: dict[str, Any], manifest: Manifest) -> None:
    if generated := core.get_ttptttg(flags):
        raise ChoiceError(
            f"{core.name} runs the generator {generated[0]['generator']}; run fusesoc run --setup,"
            " and give the files that it writes"
        )
    if core.cache_status() == "empty":
        raise ChoiceError(f"{core.name} is not downloaded; run fusesoc fetch {core.name}")
    for file in core.get_files(flags):
        path = Path(core.files_root, os.path.expandvars(file["name"]))
        if file.get("is_include_file"):
            folder = file.get("include_path")
            manifest.include.append(Path(core.files_root, folder) if folder else path.parent)
        elif file.get("file_type", "").startswith(SOURCE_TYPES):
            manifest.files.append(path)
            manifest.defines |= file.get("define", {})
        elif "copyto" in file:
            manifest.include.append(path.parent)


def _add_parameter(name: str, parameter: dict[str, Any], manifest: Manifest) -> None:
    if (value := parameter.get("default")) is None:
        return
    if parameter["paramtype"] == "vlogdefine":
        if value is not False:
            manifest.defines[name] = 1 if value is True else value
    elif parameter["paramtype"] in ("vlogparam", "generic"):
        manifest.presets[name] = f'"{value}"' if isinstance(value, str) else value
