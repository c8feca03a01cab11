"""The design space, the sweep and its results."""

from importlib import import_module

TYPE_CHECKING = False  # as in `typing`, which is slow to import
if TYPE_CHECKING:
    from amaranth_src import ChoiceError, Variant

    from .design import Design
    from .own_cores import OwnCore
    from .space import Space
    from .workspace import Workspace

__all__ = ["ChoiceError", "Design", "OwnCore", "Space", "Variant", "Workspace"]

#: The module of each name. They load on first use, so that the command can catch an early Ctrl-C.
_MODULES = {
    "ChoiceError": "amaranth_src",
    "Variant": "amaranth_src",
    "OwnCore": ".own_cores",
    "Design": ".design",
    "Space": ".space",
    "Workspace": ".workspace",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
