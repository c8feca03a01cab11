"""Whirlpool's entry in the catalogue."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..algorithm import Traits, VariantLike
from ..axes import Choice
from .model import BLOCK_BYTES, PADDING, SIDE, Whirlpool

ALLOWED = {"feed": ("packets",), "perm": ("check", "benes"), "padding": ("hardware", "host")}


class WhirlpoolAlgorithm:
    def allowed(self, axis: str, earlier: Mapping[str, Any]) -> Sequence[Choice]:
        return ALLOWED.get(axis, ())

    def model(self, variant: VariantLike) -> Whirlpool:
        return Whirlpool()

    def traits(self, variant: VariantLike) -> Traits:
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

    def engine(self, variant: VariantLike) -> Any:
        from .engine import WhirlpoolEngine

        return WhirlpoolEngine(variant, PADDING)


WHIRLPOOL = WhirlpoolAlgorithm()
