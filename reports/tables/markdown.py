"""A table as GitHub's Markdown, padded so that it also reads in a terminal."""

import re

from ..table import Table

#: Markup, with the colon of a link or an emoji, and a tilde that could pair with another.
SPECIAL = re.compile(r"[\\`*_\[\]<>|&$@#]|:(?=\S)|(?<!^)~|~(?!\d)")


def escape(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def as_markdown(table: Table) -> str:
    lines = [[escape(cell) for cell in line] for line in (table.header, *table.lines)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    layout = list(zip((column.numeric for column in table.shown_columns), widths, strict=True))
    lines.insert(1, ["-" * (width - 1) + (":" if right else "-") for right, width in layout])
    grid = [
        " | ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, (right, width) in zip(line, layout, strict=True)
        )
        for line in lines
    ]
    notes = table.all_notes
    if paper := table.paper:
        where = (paper.details.get(name) for name in ("booktitle", "year"))
        parts = (*paper.authors, f'"{paper.title}"', *filter(None, where), table.place)
        notes.append(f"Source: {', '.join(parts)}.")
    return (
        f"## {escape(table.title)}\n\n"
        + "".join(f"| {line} |\n" for line in grid)
        + "\n"
        + "".join(f"- {escape(note)}\n" for note in notes)
        + "".join(f"\n{as_markdown(annex)}" for annex in table.annexes)
    )
