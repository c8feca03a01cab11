"""The constants of Keccak-f[1600], for SHA3-256 and the candidate Keccak."""

LANE_BITS = 64
STATE_BITS = 25 * LANE_BITS
ROUNDS = 24


def _round_constants() -> tuple[int, ...]:
    """Bit 2^j - 1 of each is the next output of the LFSR x^8 + x^6 + x^5 + x^4 + 1."""
    constants, lfsr = [], 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(LANE_BITS.bit_length()):
            constant |= (lfsr & 1) << 2**j - 1
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
        constants.append(constant)
    return tuple(constants)


def moved(x: int, y: int) -> tuple[int, int]:
    """Where the step pi puts a lane."""
    return y, (2 * x + 3 * y) % 5


def _rotations() -> dict[tuple[int, int], int]:
    """The triangular numbers, along the path of pi."""
    rotations, lane = {(0, 0): 0}, (1, 0)
    for step in range(1, 25):
        rotations[lane] = step * (step + 1) // 2 % LANE_BITS
        lane = moved(*lane)
    return rotations


ROUND_CONSTANTS = _round_constants()
ROTATIONS = _rotations()
