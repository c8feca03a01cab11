"""AES-128's entry in the catalogue. A message is one block, and its digest is the other text."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..algorithm import Traits, VariantLike
from ..axes import Choice
from .model import BLOCK_BYTES, KEY_BYTES, Aes128

ALLOWED: dict[str, Sequence[Choice]] = {
    "length": (BLOCK_BYTES,),
    "feed": ("fixed",),
    "depth": (1, 2),
    "keying": ("register",),
    "bus": ("axi", "wishbone"),
}


class AesAlgorithm:
    def allowed(self, axis: str, earlier: Mapping[str, Any]) -> Sequence[Choice]:
        return ALLOWED.get(axis, ())

    def model(self, variant: VariantLike) -> Aes128:
        return Aes128()

    def traits(self, variant: VariantLike) -> Traits:
        return Traits(
            word_bytes=BLOCK_BYTES,
            block_bytes=BLOCK_BYTES,
            key_bits=8 * KEY_BYTES,
            key_in_ram=True,
            cipher=True,
            digest_bits=8 * BLOCK_BYTES,
            state_bits=8 * BLOCK_BYTES * variant.depth,
            rough_cells=3000,
            pads=False,
            fixed_bytes=BLOCK_BYTES,
            beat_is_message=True,
            queues_digests=True,
            lanes=variant.depth,
        )

    def engine(self, variant: VariantLike) -> Any:
        from .engine import Aes

        return Aes(variant.traits, depth=variant.depth)


AES128 = AesAlgorithm()
