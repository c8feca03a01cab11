"""Boards, the test bed that runs on them, and its host driver.

Importing this package does not import Amaranth.
"""

from .catalogue import BOARDS

__all__ = ["BOARDS"]
