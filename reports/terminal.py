"""Text tables that fit the terminal on standard output. In a file or a pipe, a row is one line."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import accumulate
from textwrap import fill

from .formats import aligned

GAP = "  "


def terminal_width() -> int:
    """Without a terminal there is no limit."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize


def fitted(header: Sequence[str], lines: Sequence[Sequence[str]], *, left: int = 1) -> str:
    """As `aligned`. If that is too wide, a row's first `left` cells get a line above its figures.

    Figures that still find no room follow on a further line, each with its heading.
    """
    width = terminal_width()
    widths = [max(map(len, column)) for column in zip(header, *lines, strict=True)]
    if sum(widths) + len(GAP) * (len(widths) - 1) <= width:
        return aligned(header, lines, left=left)

    end = left + sum(total <= width for total in accumulate(len(GAP) + n for n in widths[left:]))
    heading, *figures = aligned(header[left:end], [c[left:end] for c in lines], left=0).splitlines()
    text = [GAP + heading]
    for cells, in_columns in zip(lines, figures, strict=True):
        further = (f"{cell} {name}" for cell, name in zip(cells[end:], header[end:], strict=True))
        text += [*_packed(cells[:left], width), GAP + in_columns, *_packed(further, width, GAP)]
    return "".join(f"{line}\n" for line in text)


def prose(text: str, label: str = "") -> str:
    """Text beside a label. It breaks only between words, and only on a terminal."""
    return fill(
        text,
        terminal_width(),
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _packed(items: Iterable[str], width: int, indent: str = "") -> list[str]:
    """Lines with as many whole items as fit. Those after the first are indented."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(GAP) + len(item) <= width:
            lines[-1] += GAP + item
        else:
            lines.append((2 * GAP if lines else indent) + item)
    return lines
