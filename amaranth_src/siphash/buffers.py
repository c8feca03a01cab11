"""The memories with which the packet front end takes any mix of frames without a stall.

Let the ring have L lanes, and let the longest message take W turns of one of them. Suppose that
the source leaves a cycle for each turn of a message before it starts the next.

No lane idles while a message waits. So when one does idle, the work in the core is at most that of
L - 1 messages, and while none does, the work cannot grow. A message therefore waits for at most
(L - 1) * W cycles, and then stays in its lane for at most L * W.
"""

from typing import NamedTuple

#: The shortest message that is allowed for: a 64-byte Ethernet frame without its FCS.
SHORTEST_MESSAGE_BYTES = 60
#: The cycles that a message spends in the registers of the front end and the reorder buffer.
REGISTER_CYCLES = 32
#: The input stops when only this many more messages have a place, since `ready` falls late.
SPARE_MESSAGES = 8


class Buffers(NamedTuple):
    """Both sizes are powers of two."""

    words: int
    #: The places for messages whose digests have not left.
    messages: int


def spare_words(lanes: int) -> int:
    """The free words at which the input stops. A lane's position is seen only in its turn."""
    return _power_of_two(lanes + 5)


def buffers_for(
    frame_bytes: int, *, word_bytes: int, lanes: int, final_turns: int, final_cycles: int
) -> Buffers:
    """Finalization takes `final_turns` of a lane, or `final_cycles` in a pipeline of its own."""
    longest = frame_bytes // word_bytes + 2 + final_turns
    shortest = -(-SHORTEST_MESSAGE_BYTES // word_bytes) + max(1, final_turns)
    wait = (lanes - 1) * longest + 3 * lanes + REGISTER_CYCLES
    # While a lane reads one word, as many arrive as there are lanes.
    words = wait + (lanes - 1) * longest + spare_words(lanes)
    messages = (wait + lanes * longest + final_cycles) // shortest + 1 + SPARE_MESSAGES
    return Buffers(_power_of_two(words), _power_of_two(messages))


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()
