"""What the rest of the toolkit needs to know of a hash function and its cores."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .axes import Choice

ANY_LENGTH = range(sys.maxsize)


@dataclass(frozen=True, kw_only=True)
class Traits:
    """How one core looks from outside, for its bus wrapper, its test bench and the flows."""

    #: Bytes that the engine takes at once; a narrower input is widened to this.
    word_bytes: int
    #: Bytes of padded message that one compression absorbs.
    block_bytes: int
    key_bits: int
    digest_bits: int
    #: The algorithm's state. A netlist with less storage has been optimised away.
    state_bits: int
    #: LUTs and flip-flops to within a factor of two, only to foresee how long the tools take.
    rough_cells: int
    #: Whether the engine pads. If so its input has `keep`, unless the length is fixed.
    pads: bool
    #: Whether a host that pads also says, on TUSER, how many bytes of each word are message.
    counts_bytes: bool = False
    #: Whether the key is too long for registers, and the engine reads it from a `KeyRam`.
    key_in_ram: bool = False
    #: Whether it is a block cipher, whose "digest" is the other text of one block.
    cipher: bool = False
    #: The only message length that the core takes, if there is one.
    fixed_bytes: int | None = None
    #: Whether every message is a single beat, and so at most `word_bytes` long.
    beat_is_message: bool = False
    #: The turns that finalization adds to a message, where each word of it takes one.
    final_turns: int = 0
    #: Messages that are compressed side by side.
    lanes: int = 1
    #: Whether the source interleaves those messages by id.
    source_interleaves: bool = False
    #: Whether digests wait in a queue, which hides the core's rate until it is full.
    queues_digests: bool = False
    #: Whether a digest passes a register on its way to the bus, as a fast clock needs.
    registers_digest: bool = True
    #: Bytes of input buffer; longer messages run alone.
    buffer_bytes: int = 0
    #: The writes of 32 bits that can wait for the engine, where a processor feeds it.
    queue_words: int = 0
    #: Places in the reorder buffer. After a reset, no digest leaves for about as many cycles.
    open_messages: int = 0
    #: With `--tag`, the beats of the buffer in which frames wait, and the lengths that can pass.
    stored_beats: int = 0
    frame_lengths: range | None = None
    #: Whether it is so dense in wires or cells that a placer must be told to spread it out.
    congested: bool = False
    #: Whether its adders are the device's own carry cells, where the family has them.
    uses_carry_cells: bool = False

    @property
    def has_keep(self) -> bool:
        return self.pads and self.fixed_bytes is None

    @property
    def lengths(self) -> range:
        """The lengths in bytes that a message on the input may have."""
        if self.beat_is_message:
            return range(self.fixed_bytes or 0, self.word_bytes + 1)
        return self.frame_lengths or ANY_LENGTH

    def fitted(self, length: int) -> int:
        """`length` if the core takes it, and otherwise one that it does."""
        return length if length in self.lengths else self.lengths[length % len(self.lengths)]

    @property
    def count_bits(self) -> int:
        return self.word_bytes.bit_length() * self.counts_bytes

    @property
    def id_bits(self) -> int:
        return max(4, (self.lanes - 1).bit_length() if self.source_interleaves else 0)


class Model(Protocol):
    """A hash function in software."""

    def pad(self, message: bytes) -> bytes:
        """The whole blocks that a host sends to a core that does not pad."""

    def compute(self, key: bytes, message: bytes) -> bytes:
        """The digest, as bytes in the order of the specification."""


class VariantLike(Protocol):
    """A `Variant` as the generators see it, which spares them an import of the catalogue."""

    @property
    def algorithm(self) -> Algorithm: ...

    @property
    def traits(self) -> Traits: ...

    @property
    def beat_bytes(self) -> int: ...

    def __getattr__(self, axis: str) -> Any: ...


class Algorithm(Protocol):
    """A hash function or cipher, with the choices, the model and the hardware of its cores."""

    def allowed(self, axis: str, earlier: Mapping[str, Any]) -> Sequence[Choice]:
        """The values of `axis`, default first, given the axes before it; none if it has no part."""

    def model(self, variant: VariantLike) -> Model: ...

    def traits(self, variant: VariantLike) -> Traits: ...

    def engine(self, variant: VariantLike) -> Any:
        """A new `streams.Engine`."""
