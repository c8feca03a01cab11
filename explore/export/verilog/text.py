"""Verilog's spelling of names and constants, and expressions that wrap to short lines."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from .netlist import Bits, constant_bits, value_of

LINE_LENGTH = 100
INDENT = "  "
#: The most bits of one literal, which then fits a line.
LITERAL_BITS = 128
#: Those of SystemVerilog too, since many tools read every file as that.
KEYWORDS = """
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic
    before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell
    chandle checker class clocking cmos config const constraint context continue cover covergroup
    coverpoint cross deassign default defparam design disable dist do edge else end endcase
    endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable endtask
    enum event eventually expect export extends extern final first_match for force foreach forever
    fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
    illegal_bins implements implies import incdir include initial inout input inside instance int
    integer interconnect interface intersect join join_any join_none large let liblist library local
    localparam logic longint macromodule mailbox matches medium modport module nand negedge nettype
    new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed parameter
    pmos posedge primitive priority process program property protected pull0 pull1 pulldown pullup
    pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime
    ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always
    s_eventually s_nexttime s_until s_until_with scalared semaphore sequence shortint shortreal
    showcancelled signed small soft solve specify specparam static string strong strong0 strong1
    struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout
    time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef
    union unique unique0 unsigned until until_with untyped use uwire var vectored virtual void wait
    wait_order wand weak weak0 weak1 while wildcard wire with within wone wor wreal xnor xor
"""
_RESERVED = frozenset(KEYWORDS.split())


class Namespace:
    """The identifiers of one scope."""

    def __init__(self, *taken: str) -> None:
        self._taken = set(taken)

    def claim(self, wish: str) -> str:
        """`wish`, or if that is a keyword or taken, the like of it."""
        stem = f"n{wish}" if wish[0].isdigit() else wish
        name = f"{stem}_" if stem in _RESERVED else stem
        numbers = count(2)
        while name in self._taken:
            name = f"{stem}_{next(numbers)}"
        self._taken.add(name)
        return name


def identifier(name: str) -> str:
    """Amaranth's name without the numbers that keep it unique: `a__payload$7.b` is `a_b`."""
    plain = re.sub(r"\$\d+", "", name).replace("__payload.", "_")
    return "_".join(re.findall(r"[A-Za-z0-9]+", plain))


def unnumbered(name: str) -> str:
    """What the names of like instances share: `add` for `add2_0`."""
    return re.sub(r"[\d_]+$", "", identifier(name))


class Text(NamedTuple):
    """An expression on one line, and the parts into which it breaks if that is too long."""

    flat: str
    opening: str = ""
    #: Each part with the separator that follows it.
    parts: Sequence[tuple["Text", str]] = ()
    closing: str = ""
    #: The outermost operator, if the expression needs brackets to be an operand.
    operator: str = ""


def group(opening: str, items: Iterable[Text], closing: str, separator: str = ",") -> Text:
    *others, last = items
    return sequence([*((item, separator) for item in others), (last, "")], opening, closing)


def sequence(parts: Sequence[tuple[Text, str]], opening: str = "", closing: str = "") -> Text:
    flat = " ".join(part.flat + separator for part, separator in parts)
    return Text(opening + flat + closing, opening, parts, closing)


def bracketed(text: Text) -> Text:
    return group("(", [text], ")") if text.operator else text


def infix(operator: str, operands: Iterable[Text]) -> Text:
    return group("", map(bracketed, operands), "", f" {operator}")._replace(operator=operator)


def prefix(operator: str, operand: Text) -> Text:
    is_plain = not operand.operator and not operand.flat.startswith("~")
    if is_plain and not operand.parts:
        text = Text(operator + operand.flat)
    elif is_plain:
        text = sequence(operand.parts, operator + operand.opening, operand.closing)
    else:
        text = group(f"{operator}(", [operand], ")")
    return text._replace(operator="" if operator == "~" else operator)


def concatenation(pieces: Sequence[Text]) -> Text:
    """`pieces` has the least significant first."""
    return pieces[0] if len(pieces) == 1 else group("{", reversed(pieces), "}")


def literal(bits: Bits) -> Text:
    width, value = len(bits), value_of(bits)
    if width == 1:
        return Text(f"1'b{value}")
    if value < 10 or width < 8:
        return Text(f"{width}'d{value}")
    if width <= LITERAL_BITS:
        return Text(f"{width}'h{value:0{-(-width // 4)}x}")
    starts = range(0, width, LITERAL_BITS)
    return concatenation([literal(bits[start : start + LITERAL_BITS]) for start in starts])


def setting(rtlil: str) -> Text:
    """The value of a parameter or an attribute. Strings and integers are spelt as in RTLIL."""
    return literal(constant_bits(rtlil)) if re.fullmatch(r"\d+'[01]+", rtlil) else Text(rtlil)


def attribute_lines(attributes: Mapping[str, str]) -> list[str]:
    return [f"(* {name} = {setting(value).flat} *)" for name, value in attributes.items()]


def wrapped(before: str, text: Text, after: str, indent: str = INDENT) -> list[str]:
    """The lines of `before`, `text` and `after`, with as many parts on each as fit."""
    line = indent + before + text.flat + after
    if len(line) <= LINE_LENGTH or not text.parts:
        return [line]
    head = (before + text.opening).rstrip()
    lines, inner = ([indent + head], indent + INDENT) if head else ([], indent)
    has_room = False
    for part, separator in text.parts:
        ending = separator or ("" if text.closing else after)
        if has_room and len(longer := f"{lines[-1]} {part.flat}{ending}") <= LINE_LENGTH:
            lines[-1] = longer
        else:
            lines += (more := wrapped("", part, ending, inner))
            has_room = len(more) == 1
    return [*lines, indent + text.closing + after] if text.closing else lines
