"""Whirlpool's own axis."""

from ..axes import Axis

PERM = Axis("perm", "Datapath of the Perm components", ("check", "benes"), is_implementation=True)
