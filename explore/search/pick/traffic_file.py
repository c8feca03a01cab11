"""A user's own traffic, from a capture or a list of lengths, as a sample of bounded size."""

import heapq
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple, TextIO

from amaranth_src import ChoiceError

from ...traffic import Traffic
from .captures import MAGIC_BYTES, DamagedCapture, captured_sizes, is_capture

#: A window of consecutive frames is longer than a buffer, so that it keeps their bursts.
WINDOW_BYTES = 32 * 1024
#: The windows that are drawn at random from a file that has more.
WINDOWS = 24
#: A host that offloads segmentation captures frames of up to 64 KiB and their headers.
MAX_FRAME_BYTES = 2**17
MAX_LINE_CHARACTERS = 1000
#: A spreadsheet's error, such as `#N/A`, must not pass for a comment.
COMMENT = re.compile(r"#(?![A-Z]).*")
#: A size as people, pandas and NumPy write it. `1.000` could be a thousand, and is refused.
SIZE = re.compile(r"[0-9]+(\.00?)?|[0-9](\.[0-9]+)?[eE]\+0[0-9]")
LIST_FORMAT = "give a pcap or pcapng file, or UTF-8 text with one frame size on each line"


class Window(NamedTuple):
    #: The number of its first frame in the file.
    start: int
    sizes: tuple[int, ...]


def read_traffic(path: Path, framing: Traffic) -> Traffic:
    """The file's frames, with the framing of `framing`. It reads the file once, as a stream."""
    try:
        with path.open("rb") as file:
            magic = file.peek(MAGIC_BYTES)[:MAGIC_BYTES]
            if is_capture(magic):
                return _sampled(captured_sizes(file, magic), framing)
            return _sampled(_listed_sizes(io.TextIOWrapper(file, "utf-8-sig")), framing)
    except DamagedCapture as error:
        problem = f"the capture is damaged: {error}; Wireshark's editcap can save what is whole"
    except UnicodeError:
        problem = f"it is no capture and no text; {LIST_FORMAT}, and not compressed"
    except OSError as error:
        problem = str(error.strerror)
    except ChoiceError as error:
        problem = str(error)
    raise ChoiceError(f"--traffic {str(path)!r}: {problem}")


def _listed_sizes(text: TextIO) -> Iterator[int]:
    """`# ` begins a comment. One heading may come first, and a spreadsheet may add empty cells."""
    may_be_heading = True
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS), ""), start=1):
        if len(line) == MAX_LINE_CHARACTERS:
            raise ChoiceError(f"line {number} is too long; {LIST_FORMAT}")
        if not (cell := COMMENT.sub("", line).strip().strip(',;\t" ')):
            continue
        if SIZE.fullmatch(cell) and float(cell).is_integer():
            yield int(float(cell))
        elif not (may_be_heading and cell[0].isalpha()):
            raise ChoiceError(f"line {number} has {cell[:40]!r}; {LIST_FORMAT}")
        may_be_heading = False


def _sampled(sizes: Iterable[int], framing: Traffic) -> Traffic:
    """Random windows, and those with the longest frame and with the most frames, in file order."""
    random = Random(1)
    drawn: list[tuple[float, Window]] = []
    with_longest = densest = Window(0, ())
    shortest, frames = MAX_FRAME_BYTES, 0
    for window in _windows(sizes):
        keep = heapq.heappush if len(drawn) < WINDOWS else heapq.heappushpop
        keep(drawn, (random.random(), window))
        with_longest = max(with_longest, window, key=lambda each: max(each.sizes, default=0))
        densest = max(densest, window, key=lambda each: len(each.sizes))
        shortest, frames = min(shortest, *window.sizes), frames + len(window.sizes)
    if not frames:
        raise ChoiceError(f"it has no frame; {LIST_FORMAT}")
    windows = sorted({with_longest, densest, *(window for _, window in drawn)})
    sample = tuple(size for window in windows for size in window.sizes)
    return replace(framing, shortest=shortest, longest=max(sample), sample=sample, frames=frames)


def _windows(sizes: Iterable[int]) -> Iterator[Window]:
    window: list[int] = []
    start = filled = 0
    for size in sizes:
        if not 0 < size <= MAX_FRAME_BYTES:
            number = start + len(window) + 1
            raise ChoiceError(f"frame {number:,} has {size:,} bytes, not 1..{MAX_FRAME_BYTES:,}")
        window.append(size)
        if (filled := filled + size) >= WINDOW_BYTES:
            yield Window(start, tuple(window))
            window, start, filled = [], start + len(window), 0
    if window:
        yield Window(start, tuple(window))
