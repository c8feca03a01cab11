"""The plain datapath: one engine behind the checks of the input stream."""

from amaranth import Module
from amaranth.lib import wiring

from .bus.ingress import Ingress
from .datapath import Datapath


class Hasher(Datapath):
    """A `Datapath` that gives a digest for each message. Its latency is that of its two parts."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant = self.variant
        m.submodules.ingress = ingress = Ingress(variant.traits, variant.beat_bytes)
        m.submodules.engine = engine = variant.algorithm.engine(variant)
        wiring.connect(m, wiring.flipped(self.beats), ingress.beats)
        wiring.connect(m, ingress.words, engine.words)
        wiring.connect(m, engine.digests, wiring.flipped(self.digests))
        if variant.traits.key_in_ram:
            wiring.connect(m, engine.keys, wiring.flipped(self.keys))
        m.d.comb += self.error.eq(ingress.error)
        return m
