"""A variant's top level: its cores side by side, with flat port names."""

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from .algorithm import VariantLike
from .bus.port import other_domains
from .core import Core, core_signature
from .ports import prefixes


class Top(wiring.Component):
    """Independent cores with shared clocks and resets. The top level adds no latency to theirs.

    Members
    -------
    Those of `core_signature(variant)`, once for each of `prefixes(variant)`.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        #: The clock domains that it uses beside `sync`.
        self.other_domains = other_domains(variant)
        members = core_signature(variant).members
        super().__init__(
            {prefix + name: members[name] for prefix in prefixes(variant) for name in members}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for index, prefix in enumerate(prefixes(self._variant)):
            m.submodules[f"core{index}"] = core = Core(self._variant)
            for name, member in core.signature.members.items():
                inner, outer = getattr(core, name), getattr(self, prefix + name)
                m.d.comb += inner.eq(outer) if member.flow == In else outer.eq(inner)
        return m
