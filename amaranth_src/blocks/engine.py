"""A block hash's engine, with its loader."""

from amaranth import Module
from amaranth.lib import wiring

from ..algorithm import VariantLike
from ..streams import Engine
from .loader import Loader
from .padding import Padding


class BlockEngine(Engine):
    """An engine that loads the next block while it compresses one, and holds one digest."""

    def __init__(self, variant: VariantLike, padding: Padding) -> None:
        super().__init__(variant.traits)
        self.variant = variant
        self._padding = padding

    def load_blocks(self, m: Module) -> Loader:
        m.submodules.loader = loader = Loader(self.traits, self._padding)
        wiring.connect(m, wiring.flipped(self.words), loader.words)
        return loader
