"""The sizes of the queues, from which the worst case follows. docs/network.md has the argument."""

from math import ceil

from ..algorithm import VariantLike
from ..siphash.axes import FRAME_BYTES
from ..siphash.buffers import SHORTEST_MESSAGE_BYTES

#: The collector gives a digest once in this many cycles at most.
CYCLES_PER_DIGEST = 2
#: A queue's places that stay free for what is on its way when it asks for a stop.
ROW_MARGIN, DIGEST_MARGIN, ORDER_MARGIN = 64, 8, 16
#: A shallower queue takes as many block RAMs, and `BlockRam` can be no deeper.
ADDRESS_BITS = range(9, 15)


class Sizes:
    """The work of a frame is counted in turns, of which a busy engine takes one for each word.

    Attributes
    ----------
    row_words : Words in a beat, which is stored as one row.
    share_bits : A core's share of each round is `2 ** share_bits` turns.
    burst : The most turns by which a core gets more than its even part of any run of frames.
    row_bits, digest_bits, order_bits : The address bits of the three kinds of queue.
    row_bytes : The bytes that a core's queue of rows has places for.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._traits = traits = variant.traits
        self.row_words = variant.beat_bytes // traits.word_bytes
        longest = self.turns(variant.frame or FRAME_BYTES[0])
        # A share that runs out in a frame's last beat is noticed during the next frame.
        overdraft = self.turns(variant.beat_bytes) + longest
        self.share_bits = overdraft.bit_length()
        self.burst = 2**self.share_bits + 2 * overdraft

        shortest = self.turns(SHORTEST_MESSAGE_BYTES)
        # Each frame may end in a row that is almost empty.
        rows = ceil(self.burst / self.row_words + self.burst / shortest)
        # An older frame may wait out a burst and a longest frame, and then be as long itself.
        digests = ceil(2 * (self.burst + traits.lanes * longest) / shortest)
        self.row_bits = _address_bits(rows + ROW_MARGIN)
        self.row_bytes = variant.beat_bytes << self.row_bits
        self.digest_bits = _address_bits(digests + DIGEST_MARGIN)
        self.order_bits = _address_bits(variant.cores * digests + ORDER_MARGIN)

    def turns(self, message_bytes: int) -> int:
        """One for each word of the padded message, and those of finalization."""
        return message_bytes // self._traits.word_bytes + 1 + self._traits.final_turns


def _address_bits(places: int) -> int:
    return next((bits for bits in ADDRESS_BITS if 2**bits >= places), ADDRESS_BITS[-1])
