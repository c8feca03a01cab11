"""The choice of vendor primitives for a design."""

from dataclasses import dataclass

#: Our names for the families that have primitives, by the `family` of Amaranth's platforms.
PLATFORM_FAMILIES = {"ecp5": "ecp5", "series7": "xc7", "ultrascaleplus": "xcup"}


@dataclass(frozen=True)
class Primitives:
    """The families whose cells the parts may instantiate. It can stand in for Amaranth's platform.

    `carry` selects adders and LUTs, and `ram` memories. A part with no cells for the named family
    takes its portable form.
    """

    carry: str | None = None
    ram: str | None = None

    @staticmethod
    def of(platform: object) -> "Primitives":
        """Under a board's platform, those with which its family is measured."""
        if isinstance(platform, Primitives):
            return platform
        family = PLATFORM_FAMILIES.get(getattr(platform, "family", ""))
        return Primitives(carry=family, ram=family)
