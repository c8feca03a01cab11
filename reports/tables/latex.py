"""A table as a whole LaTeX document, whose `table` and BibTeX entry can be pasted into a paper."""

import re
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from db.published import Paper

from ..table import Column, Table
from .latex_text import escape

#: What fits on a page.
ROWS_PER_FLOAT, NOTE_CHARACTERS_PER_FLOAT = 40, 3000
#: A column with longer text is wrapped.
LINE_CHARACTERS = 64


def as_latex(table: Table) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {"tex": escape, "heading": _heading}
    return environment.get_template("table.tex.jinja").render(
        layouts=[_layout(each) for each in (table, *table.annexes)],
        paper=table.paper,
        bibtex=table.paper and bibtex(table.paper),
    )


class Layout(NamedTuple):
    table: Table
    alignment: str
    #: The lines of each page.
    floats: list[list[list[str]]]
    #: Whether the notes fit below the last of them.
    notes_fit: bool


def _layout(table: Table) -> Layout:
    lines = table.lines
    return Layout(
        table,
        alignment="".join(
            _alignment(column, [line[index] for line in lines])
            for index, column in enumerate(table.shown_columns)
        ),
        floats=[lines[n : n + ROWS_PER_FLOAT] for n in range(0, len(lines), ROWS_PER_FLOAT)],
        notes_fit=sum(map(len, table.all_notes)) <= NOTE_CHARACTERS_PER_FLOAT,
    )


def bibtex(paper: Paper) -> str:
    fields = {
        "author": escape(" and ".join(paper.authors)),
        "title": f"{{{escape(paper.title)}}}",  # the braces keep the capitals of SipHash and FPGA
        **{name: escape(value) for name, value in paper.details.items()},
    }
    kind = "inproceedings" if "booktitle" in fields else "misc"
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{kind}{{{paper.key},\n{body}}}"


def _alignment(column: Column, cells: list[str]) -> str:
    if column.numeric:
        return "r"
    return "p{7cm}" if any(len(cell) > LINE_CHARACTERS for cell in cells) else "l"


def _heading(column: Column) -> str:
    """Figures are narrow, so their headings take two lines."""
    parts = re.split(r" (?=\S+$)", column.heading) if column.numeric else [column.heading]
    lines = r"\\".join(map(escape, parts))
    return f"\\shortstack[r]{{{lines}}}" if len(parts) > 1 else lines
