"""The declarations in a user's VHDL, and edits to our copy that keep every line's number."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .syntax import VHDL

STANDARD_LIBRARIES = {"ieee", "std", "work"}
LIBRARY_CLAUSE = re.compile(r"\blibrary\s+(\w+(?:\s*,\s*\w+)*)\s*;", re.IGNORECASE)
PORT_CLAUSE = re.compile(r"\bport\s*\(", re.IGNORECASE)
#: A character such as `';'` is matched only to be passed over.
PUNCTUATION = re.compile(r"(?<!\w)'.'|[();]")
DECLARATION = re.compile(
    r"\s*(?:(?:constant|signal)\s+)?(\w[\w\s,]*):(.*?)(:=.*|)", re.IGNORECASE | re.DOTALL
)


class Declaration(NamedTuple):
    """One item of a generic or port clause, such as `A, B : natural := 1`."""

    names: list[str]
    subtype: bytes
    #: With its `:=`, and empty if there is none.
    default: bytes
    #: Its place in the file.
    start: int
    end: int


def libraries(code: str) -> set[str]:
    """The libraries that `code` uses and GHDL does not have, in lower case."""
    names = re.findall(r"\w+", " ".join(LIBRARY_CLAUSE.findall(code)).lower())
    return set(names) - STANDARD_LIBRARIES


def in_one_library(text: bytes, names: Iterable[str]) -> bytes:
    """The text with `work` for each of these libraries, as files do not say which they are in."""
    if not (any_name := "|".join(names)):
        return text
    code = VHDL.code(text)
    clauses = [range(*clause.span(1)) for clause in LIBRARY_CLAUSE.finditer(code)]
    for found in reversed(list(re.finditer(rf"(?<![\w.])({any_name})\b(\s*\.)?", code, re.I))):
        if found[2] or any(found.start() in clause for clause in clauses):
            text = text[: found.start()] + b"work" + text[found.end(1) :]
    return text


def generics(text: bytes, entity: str) -> list[Declaration]:
    """The constants in the entity's generic clause, if `text` has that entity."""
    clause = re.search(rf"\bentity\s+{entity}\s+is\s+generic\s*\(", VHDL.code(text), re.I)
    return list(_declarations(text, clause.end())) if clause else []


def port_default(text: bytes, line: int, port: str) -> bytes:
    """The default of a port of the entity that begins on that line, and empty if it has none."""
    start = sum(map(len, text.splitlines(keepends=True)[: line - 1]))
    clause = PORT_CLAUSE.search(VHDL.code(text), start)
    ports = _declarations(text, clause.end()) if clause else ()
    return next((x.default for x in ports if port.lower() in map(str.lower, x.names)), b"")


def with_defaults(text: bytes, entity: str, values: Mapping[str, str]) -> bytes:
    """The text with these defaults for the entity's generics, whose names are in lower case.

    GHDL's own option for this takes a vector of the wrong length, and no real number.
    """
    defaults = {name: f":= {value}".encode() for name, value in values.items()}
    for names, subtype, default, start, end in reversed(generics(text, entity)):
        declarations = (
            b"%s : %s %s" % (name.encode("latin-1"), subtype, defaults.get(name.lower(), default))
            for name in names
        )
        newlines = b"\n" * text.count(b"\n", start, end)
        text = text[:start] + b"; ".join(declarations) + newlines + text[end:]
    return text


def _declarations(text: bytes, start: int) -> Iterator[Declaration]:
    """Those of the clause whose opening parenthesis ends at `start`."""
    code, depth = VHDL.code(text), 0
    for mark in PUNCTUATION.finditer(code, start):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0 or (depth == 0 and mark[0] == ";"):
            if found := DECLARATION.fullmatch(code, start, mark.start()):
                names = re.findall(r"\w+", found[1])
                subtype, default = (_one_line(text[slice(*found.span(part))]) for part in (2, 3))
                yield Declaration(names, subtype, default, found.start(1), mark.start())
            start = mark.end()
        if depth < 0:
            return


def _one_line(text: bytes) -> bytes:
    def without_comment(token: re.Match[bytes]) -> bytes:
        return b" " if token[0].startswith((b"--", b"/*")) else token[0]

    return VHDL.comment_or_string.sub(without_comment, text).replace(b"\n", b" ")
