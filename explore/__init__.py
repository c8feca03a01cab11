"""The design space, the sweep and its results."""

from amaranth_src import ChoiceError, Variant

from .own_cores import OwnCore
from .space import Design, Space
from .workspace import Workspace

__all__ = ["ChoiceError", "Design", "OwnCore", "Space", "Variant", "Workspace"]
