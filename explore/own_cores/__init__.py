"""A user's own cores: measured like the generated ones, and never verified."""

from .core import OwnCore

__all__ = ["OwnCore"]
