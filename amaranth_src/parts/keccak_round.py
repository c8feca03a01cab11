"""A round of Keccak-f[1600]."""

from collections.abc import Mapping, Sequence

from amaranth import Module, Value

from .keccak import ROTATIONS, moved
from .lut import lut_level, parity
from .registers import named


def round_without_iota(
    m: Module, platform: object, lanes: Sequence[Value], *, share_columns: bool = False
) -> list[Value]:
    """Theta, rho, pi and chi on the lanes `x + 5 * y`, in three levels of four-input LUTs.

    `share_columns` adds up the columns first, so that five lanes can share those gates in an ASIC.
    """
    # Theta adds ten bits to each: four of either column, and the two that remain.
    fours = [named(m, parity(*lanes[x:20:5]), f"four_{x}") for x in range(5)]
    mixed = {}
    for x in range(5):
        left, right = (x - 1) % 5, (x + 1) % 5
        rest = named(m, lanes[left + 20] ^ lanes[right + 20].rotate_left(1), f"rest_{x}")
        columns = rest, fours[left], fours[right].rotate_left(1)
        for y in range(5):
            own = lanes[x + 5 * y]
            terms = (*columns, own) if share_columns else (own, *columns)
            lane = lut_level(m, platform, parity, *terms, name=f"theta_{x}{y}")
            mixed[moved(x, y)] = lane.rotate_left(ROTATIONS[x, y])
    return chi(mixed)


def chi(mixed: Mapping[tuple[int, int], Value]) -> list[Value]:
    return [
        mixed[x, y] ^ ~mixed[(x + 1) % 5, y] & mixed[(x + 2) % 5, y]
        for y in range(5)
        for x in range(5)
    ]
