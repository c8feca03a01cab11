"""Whirlpool's entry in the catalogue."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..algorithm import Traits
from .model import BLOCK_BYTES, PADDING, SIDE, Whirlpool

if TYPE_CHECKING:
    from ..axes import Choice
    from ..variant import Variant

ALLOWED = {"feed": ("packets",), "perm": ("check", "benes"), "padding": ("hardware", "host")}


class WhirlpoolAlgorithm:
    def allowed(self, axis: str, earlier: Mapping[str, Any]) -> Sequence[Choice]:
        return ALLOWED.get(axis, ())

    def model(self, variant: Variant) -> Whirlpool:
        return Whirlpool()

    def traits(self, variant: Variant) -> Traits:
        return Traits(
            word_bytes=SIDE,
            block_bytes=BLOCK_BYTES,
            key_bits=0,
            digest_bits=8 * BLOCK_BYTES,
            state_bits=2 * 8 * BLOCK_BYTES,
            rough_cells=26000 if variant.perm == "benes" else 6000,
            pads=variant.padding == "hardware",
            congested=True,
        )

    def engine(self, variant: Variant) -> Any:
        from .engine import WhirlpoolEngine

        return WhirlpoolEngine(variant, PADDING)


WHIRLPOOL = WhirlpoolAlgorithm()
