"""A candidate as an entry of the catalogue, and as its own software model."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...algorithm import Traits, VariantLike
from ...axes import Choice
from .core import Core

DIGEST_BITS = 256


class Block(NamedTuple):
    """What `Core.block` holds in hardware."""

    #: The first byte is in the low bits.
    data: int
    #: How many of its bytes are message and not padding.
    size: int
    last: bool


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A hash whose core takes a whole padded block in each beat.

    `padded` gives a message's whole blocks, and `software` their digest, its first byte in the low
    bits. Fields named as in `Traits` go there.
    """

    padded: Callable[[bytes], bytes]
    software: Callable[[Sequence[Block]], int]
    core: type[Core]
    block_bytes: int
    state_bits: int
    rough_cells: int
    counts_bytes: bool = False
    congested: bool = False

    def pad(self, message: bytes) -> bytes:
        return self.padded(message)

    def compute(self, key: bytes, message: bytes) -> bytes:
        if key:
            raise ValueError("a SHA-3 candidate takes no key")
        content, size = self.pad(message), self.block_bytes
        blocks = [
            Block(
                data=int.from_bytes(content[start : start + size], "little"),
                size=len(message[start : start + size]),
                last=start + size == len(content),
            )
            for start in range(0, len(content), size)
        ]
        return self.software(blocks).to_bytes(DIGEST_BITS // 8, "little")

    def allowed(self, axis: str, earlier: Mapping[str, Any]) -> Sequence[Choice]:
        return {"feed": ("packets",), "padding": ("host",)}.get(axis, ())

    def model(self, variant: VariantLike) -> Candidate:
        return self

    def traits(self, variant: VariantLike) -> Traits:
        return Traits(
            word_bytes=self.block_bytes,
            block_bytes=self.block_bytes,
            key_bits=0,
            digest_bits=DIGEST_BITS,
            state_bits=self.state_bits,
            rough_cells=self.rough_cells,
            pads=False,
            counts_bytes=self.counts_bytes,
            congested=self.congested,
        )

    def engine(self, variant: VariantLike) -> Core:
        return self.core(variant.traits)
