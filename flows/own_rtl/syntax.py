"""As much of each language's syntax as it takes to find strings, modules and loops."""

import re
from typing import NamedTuple


class Syntax(NamedTuple):
    #: For a string, the groups are the `string` and the `directive` or task that takes it, if any.
    comment_or_string: re.Pattern[bytes]
    #: The start of a module or an entity, with its name as the group.
    unit: re.Pattern[str]

    def code(self, text: bytes) -> str:
        """The text with spaces for its comments and strings, so that positions are unchanged."""
        blanked = self.comment_or_string.sub(lambda token: b" " * len(token[0]), text)
        return blanked.decode("latin-1")

    def units(self, code: str) -> list[str]:
        """The names that a simple search finds in `code`, whatever `ifdef leaves out."""
        return list(dict.fromkeys(self.unit.findall(code)))


VERILOG = Syntax(
    re.compile(
        rb"""//[^\n]* | /\*.*?\*/
        | (?P<directive> `include\s* | \$\w+\s*\(\s* )? " (?P<string> (?:[^"\\\n]|\\.)* ) " """,
        re.DOTALL | re.VERBOSE,
    ),
    re.compile(r"\b(?:macro)?module\s+(?:(?:static|automatic)\s+)?\\?([\w$]+)"),
)
VHDL = Syntax(
    re.compile(
        rb"""--[^\n]* | /\*.*?\*/ | '"' | (?P<directive>) " (?P<string> [^"\n]* ) " """,
        re.DOTALL | re.VERBOSE,
    ),
    re.compile(r"\b(?:entity|configuration)\s+(\w+)\s+(?:is|of)\b", re.IGNORECASE),
)
LOOP = re.compile(r"\b(?:for|foreach|repeat|while)\s*(?=\()")
CALL = re.compile(r"\b(\w+)\s*\(")
NESTING = re.compile(r"[();]|\b(?:begin|end)\b")
#: The groups are its name and its body. The type of its result may have a range.
FUNCTION = re.compile(
    r"\bfunction\b(?:\[[^]]*\]|[^;(\[])*?(\w+)\s*[;(](.*?)\bendfunction", re.DOTALL
)


def words(code: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_][\w$]*", code))


def has_nested_loops(verilog: str) -> bool:
    """Whether a loop has another in its body, or calls a function that has one."""
    looping = {found[1] for found in FUNCTION.finditer(verilog) if LOOP.search(found[2])}
    bodies = (_loop_body(verilog, loop.end()) for loop in LOOP.finditer(verilog))
    return any(LOOP.search(body) or looping.intersection(CALL.findall(body)) for body in bodies)


def _loop_body(verilog: str, start: int) -> str:
    """From the parenthesis after a loop's keyword to the end of its statement or block."""
    depth = 0
    for mark in NESTING.finditer(verilog, start):
        depth += (mark[0] in ("(", "begin")) - (mark[0] in (")", "end"))
        if depth <= 0 and mark[0] in (";", "end"):
            return verilog[start : mark.end()]
    return verilog[start:]
