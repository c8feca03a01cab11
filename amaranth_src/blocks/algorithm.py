"""A block hash as an entry of the catalogue."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from ..algorithm import Traits, VariantLike
from ..axes import Choice
from .padding import Padding


@dataclass(frozen=True)
class HashlibModel:
    """The function that `hashlib` knows by `name`, which is a model independent of this project."""

    name: str
    padding: Padding

    def pad(self, message: bytes) -> bytes:
        return self.padding.pad(message)

    def compute(self, key: bytes, message: bytes) -> bytes:
        if key:
            raise ValueError(f"{self.name} takes no key")
        return hashlib.new(self.name, message).digest()


@dataclass(frozen=True, kw_only=True)
class BlockAlgorithm:
    """An unkeyed hash with one architecture, whose input is as wide as its words.

    `engine_class` is a `BlockEngine`, as `module:class`. Fields named as in `Traits` go there.
    """

    software: HashlibModel
    engine_class: str
    word_bytes: int
    digest_bits: int
    state_bits: int
    rough_cells: int
    adders: tuple[str, ...] = ()
    congested: bool = False

    def allowed(self, axis: str, earlier: Mapping[str, Any]) -> Sequence[Choice]:
        values = {"feed": ("packets",), "adder": self.adders, "padding": ("hardware", "host")}
        return values.get(axis, ())

    def model(self, variant: VariantLike) -> HashlibModel:
        return self.software

    def traits(self, variant: VariantLike) -> Traits:
        return Traits(
            word_bytes=self.word_bytes,
            block_bytes=self.software.padding.block_bytes,
            key_bits=0,
            digest_bits=self.digest_bits,
            state_bits=self.state_bits,
            rough_cells=self.rough_cells,
            pads=variant.padding == "hardware",
            congested=self.congested,
            uses_carry_cells=variant.adder == "tuned",
        )

    def engine(self, variant: VariantLike) -> Any:
        return resolve_name(self.engine_class)(variant, self.software.padding)
