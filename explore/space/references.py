"""The well-known hashes that a sweep measures beside its own designs, for scale."""

from collections.abc import Sequence

from amaranth_src import Variant

from ..design import Design

#: By variant, with the label that a plot gives each.
REFERENCES = {"sha256": "SHA-256", "sha3-256": "SHA3-256"}


def reference_designs(measured: Sequence[Design]) -> list[Design]:
    """Each reference on each device and flow of `measured`, unless it is one of them."""
    places = dict.fromkeys((design.target, design.flow) for design in measured)
    designs = (Design(Variant.parse(name), *place) for place in places for name in REFERENCES)
    return [design for design in designs if design not in measured]
