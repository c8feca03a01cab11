"""Hardware generators and their software models.

Importing this package loads only the declarations of axes: no algorithm, and not Amaranth.
"""

from .axes import Axis, ChoiceError
from .catalogue import AXES
from .variant import Variant

__all__ = ["AXES", "Axis", "ChoiceError", "Variant"]
