"""A link in its user's terms: its rate, its frames and their framing."""

import os
import re
from dataclasses import replace

from amaranth_src import ChoiceError

from ...paths import expand_home
from ...results.conditions import Condition, parse_condition
from ...space.axes import RANGE
from ...traffic import ETHERNET, Traffic

RATE = re.compile(r"(\d+\.?\d*|\.\d+) *(?:([gm]) *(?:be?|bps|b/s|bit|bit/s|ig|e)?)?")
MAX_GBPS = 1600
#: The search takes time in proportion to the longest frame. No MAC takes a longer one.
MAX_FRAME_BYTES = 16383
MAX_FRAMING_BYTES = 255


def rate_limit(line_rate: float | str) -> Condition:
    """The condition that a design holds a rate such as `10G`, `100M`, or a number of Gb/s."""
    match = RATE.fullmatch(str(line_rate).strip().lower())
    gbps = float(match[1]) / (1000 if match[2] == "m" else 1) if match else 0
    if not 0 < gbps <= MAX_GBPS:
        raise ChoiceError(
            f"--line-rate takes a rate up to {MAX_GBPS}G, such as 10G or 100M, not {line_rate!r}"
        )
    return parse_condition(f"line_gbps>={gbps:.12g}")


def traffic_of(
    frame_bytes: int | str | None,
    file: str | os.PathLike[str] | None,
    gap_bytes: int | None,
    unhashed_bytes: int | None,
) -> Traffic | None:
    """Ethernet's, in whatever is not given; or `None` if nothing is."""
    framing = {"gap_bytes": gap_bytes, "unhashed_bytes": unhashed_bytes}
    given = {name: count for name, count in framing.items() if count is not None}
    for name, count in given.items():
        if type(count) is not int or not 0 <= count <= MAX_FRAMING_BYTES:
            option = name.replace("_", "-")
            raise ChoiceError(f"--{option} takes 0..{MAX_FRAMING_BYTES}, not {count!r}")
    traffic = replace(ETHERNET, **given)  # type: ignore[arg-type]
    if file is not None and frame_bytes is not None:
        raise ChoiceError("give --frame-bytes or --traffic, not both")
    if file is not None:
        from .traffic_file import read_traffic

        traffic = read_traffic(expand_home(file), traffic)
    elif frame_bytes is not None:
        shortest, longest = _frame_range(frame_bytes)
        traffic = replace(traffic, shortest=shortest, longest=longest)
    elif not given:
        return None
    if traffic.hashed(traffic.shortest) < 1:
        raise ChoiceError(
            f"a frame of {traffic.shortest} bytes has nothing to hash;"
            f" lower --unhashed-bytes from {traffic.unhashed_bytes}"
        )
    return traffic


def _frame_range(given: int | str) -> tuple[int, int]:
    match = RANGE.fullmatch(str(given).replace(" ", ""))
    shortest, longest = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not 0 < shortest <= longest <= MAX_FRAME_BYTES:
        raise ChoiceError(
            f"--frame-bytes takes a size or a rising range within 1..{MAX_FRAME_BYTES},"
            f" such as 64..1518, not {given!r}"
        )
    return shortest, longest
