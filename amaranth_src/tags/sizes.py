"""The frames that a tagging core takes, and the memories in which they wait for their digests.

With L lanes, and a longest message of W turns, a digest is ready at most (2L - 1) * W cycles after
its message began: the message waits for a lane for at most (L - 1) * W, and stays there for L * W.
At most a beat arrives in each of those cycles, and the output is no slower than the wire.
"""

from ..algorithm import VariantLike
from ..axes import TAG_MODES

#: The most turns that a message takes beyond its words, with the usual rounds.
EXTRA_TURNS = 6
#: The cycles that a frame spends in registers, and the margin that a FIFO keeps free.
REGISTER_CYCLES = 64
#: The shortest Ethernet frame takes the wire for longer than this many beats.
BEATS_PER_FRAME = 8


def frame_lengths(variant: VariantLike) -> range | None:
    """The lengths on the input that can pass: 1 to `--frame` bytes, and any tag that is checked."""
    if variant.tag not in TAG_MODES:
        return None
    tag_bytes = variant.digest // 8 if variant.tag == "check" else 0
    return range(tag_bytes + 1, tag_bytes + variant.frame + 1)


def frame_buffer_beats(frame_bytes: int, *, lanes: int, word_bytes: int, beat_bytes: int) -> int:
    """A power of two. One frame can always come in while another leaves."""
    waiting = 2 * lanes * (frame_bytes // word_bytes + EXTRA_TURNS)
    return 1 << (max(waiting, 2 * frame_bytes // beat_bytes) + REGISTER_CYCLES - 1).bit_length()
