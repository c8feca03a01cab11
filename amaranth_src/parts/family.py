"""The choice of vendor primitives for a design."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Primitives:
    """The families whose cells the parts may instantiate, given as Amaranth's `platform`.

    `carry` selects adders and LUTs, and `ram` memories. A part with no cells for the named family
    takes its portable form, as every part does on any other platform.
    """

    carry: str | None = None
    ram: str | None = None

    @staticmethod
    def of(platform: object) -> "Primitives":
        return platform if isinstance(platform, Primitives) else Primitives()
