"""The registers of a tagging core. It has none for a digest, which would give a right tag away."""

from ..bus.register_map import COUNT, DELIVERED, Register

GOOD_FRAMES = 0x38
BAD_FRAMES = 0x3C

COUNTERS = (
    Register("COUNT", COUNT, "read", "Frames that have left, modulo 2^32", DELIVERED),
    Register("GOOD_FRAMES", GOOD_FRAMES, "read", "Frames found good, modulo 2^32", "good"),
    Register("BAD_FRAMES", BAD_FRAMES, "read", "Frames dropped or marked, modulo 2^32", "bad"),
)
