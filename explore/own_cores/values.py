"""The checks of a core's name, parameters, ties and claimed cycles, before a tool sees them."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import product

from amaranth_src import ChoiceError, Variant

from ..space import MAX_POINTS, check_size
from ..space.axes import OWN_NAME, RANGE

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")
BASES = {"b": 2, "o": 8, "d": 10, "h": 16}
BASED = re.compile(r"([0-9]{0,6})'s?([bodh])([0-9a-f_]{1,4000})", re.IGNORECASE)
#: A real, a string, or a constant of a package.
OTHER_LITERAL = re.compile(r'-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?|"[^"\\`]*"|\w+::\w+', re.ASCII)
#: A real, a string, a bit string such as `x"ff"`, a character, or a name such as `true`.
VHDL_LITERAL = re.compile(
    r"""-?[0-9]+\.[0-9]+([eE][-+]?[0-9]+)?|([0-9]*[us]?[bodx])?"[^"]*"|'.'|[a-z][\w.]*""",
    re.ASCII | re.IGNORECASE,
)
ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
#: A parameter's value: a number, or text as its language spells it.
Value = int | float | str
#: Checks the named parameter's value, and spells it in one language.
Literal = Callable[[str, Value], str]


def own_name(text: str) -> str:
    if not OWN_NAME.fullmatch(name := text.strip().lower()):
        raise ChoiceError(
            f"--name takes up to 64 letters and digits, with _ . + or - inside, not {text!r}"
        )
    try:
        Variant.parse(name)
    except ChoiceError:
        return name
    raise ChoiceError(f"--name {text} is that of a generated variant; take one such as my-{name}")


def row_name(name: str, parameters: Mapping[str, Value]) -> str:
    """The name with its parameters. It cannot clash with another, as no plain name has `=`."""
    labels = (f"{key}={str(value).strip(chr(34))}" for key, value in sorted(parameters.items()))
    return "-".join([name, *(re.sub(r"[^\w.=+-]", "_", label) for label in labels)])


def identifier(text: str, option: str) -> str:
    if not IDENTIFIER.fullmatch(text):
        raise ChoiceError(f"{option} needs an identifier, not {text!r}")
    return text


def assignments(texts: Iterable[str], option: str, *, bare: str | None = None) -> dict[str, str]:
    """Reads `NAME=VALUE` pairs. A name alone has the value `bare`, if that is allowed."""
    found: dict[str, str] = {}
    for text in texts:
        name, sign, value = (part.strip() for part in text.partition("="))
        if not name or (bare is None and not value):
            raise ChoiceError(f"{option} takes NAME=VALUE, not {text!r}")
        if name in found:
            raise ChoiceError(f"{option} gives {name} twice")
        found[name] = value if sign else str(bare)
    return found


def integer(given: Value) -> int | None:
    """The number in `12`, `-1`, `0xff`, `0b101` or `8'hff`, or `None` for other text."""
    text = str(int(given) if isinstance(given, bool) else given).strip()
    try:
        if not (based := BASED.fullmatch(text)):
            return int(text, 10 if text.isdecimal() else 0)
        number = int(based[3], BASES[based[2].lower()])
    except ValueError:
        return None
    return number if not based[1] or number.bit_length() <= int(based[1]) else None


def tie(port: str, given: Value) -> int:
    if (number := integer(given)) is None:
        raise ChoiceError(f"--tie {port} takes a number, as in 2, 0xff or 8'hff, not {given!r}")
    return number


def verilog_literal(name: str, given: Value) -> str:
    """A parameter's value as a Verilog literal. Any other text is refused."""
    text = str(given).strip()
    if (number := integer(given)) is not None:
        if BASED.fullmatch(text):
            return text
        if number.bit_length() < 32:
            return str(number)
        bits = number.bit_length()
        return f"{bits}'h{number:x}" if number > 0 else f"{bits + 1}'sh{number % (2 << bits):x}"
    if not (OTHER_LITERAL.fullmatch(text) and text.isprintable()):
        raise ChoiceError(
            f"-P {name} takes numbers, ranges and strings in double quotes, as in"
            f" -P '{name}=\"fast\"', not {text!r}"
        )
    return text


def vhdl_literal(name: str, given: Value) -> str:
    """A generic's value as a VHDL literal. Any other text is refused."""
    text = str(given).lower() if isinstance(given, bool) else str(given).strip()
    if not BASED.fullmatch(text) and (number := integer(text)) is not None:
        return str(number)
    if not (VHDL_LITERAL.fullmatch(text) and text.isprintable()):
        raise ChoiceError(
            f"-P {name} takes numbers, ranges and VHDL's literals, as in -P {name}=true or"
            f" -P '{name}=x\"ff\"', not {text!r}"
        )
    return text


def literals(parameters: Mapping[str, Value], literal: Literal) -> dict[str, str]:
    return {identifier(name, "-P"): literal(name, parameters[name]) for name in sorted(parameters)}


def macros(defines: Mapping[str, Value]) -> dict[str, str]:
    texts = {identifier(name, "-D"): str(text) for name, text in sorted(defines.items())}
    if any(not text.isprintable() or text.endswith("\\") for text in texts.values()):
        raise ChoiceError("-D takes a macro of one line")
    return texts


def parameter_sets(
    texts: Iterable[str], times: int = 1, literal: Literal = verilog_literal
) -> list[dict[str, Value]]:
    """Every combination of lists such as `W=1,2,4` and `D=1..3`, each to be measured `times`."""
    given = assignments(texts, "-P")
    lists = {name: _values(name, text, literal) for name, text in given.items()}
    check_size(times * math.prod(map(len, lists.values())))
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


def _values(name: str, text: str, literal: Literal) -> list[Value]:
    values: list[Value] = []
    for item in re.findall(r'"[^"]*"|[^\s,;]+', text) or [text]:
        if (ends := RANGE.fullmatch(item)) and ends[2]:
            first, last = int(ends[1]), int(ends[2])
            if not 0 <= last - first < MAX_POINTS:
                raise ChoiceError(f"-P {name}={item} must run upwards, by under {MAX_POINTS:,}")
            values += map(str, range(first, last + 1))
        else:
            values.append(literal(name, item))
    return list(dict.fromkeys(values))


def claim(given: Value, parameters: Mapping[str, Value]) -> float:
    """Cycles per byte, from a number or from arithmetic on the parameters such as `8/W`."""

    def evaluate(node: ast.expr) -> float:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id=name):
                whole = integer(parameters[name])
                return float(parameters[name] if whole is None else whole)
            case ast.BinOp(left, sign, right):
                return ARITHMETIC[type(sign)](evaluate(left), evaluate(right))
        raise ValueError

    try:
        cycles = evaluate(ast.parse(str(given).strip(), mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError):
        cycles = math.nan
    if not 1e-9 < cycles < 1e9:
        raise ChoiceError(
            "--cycles-per-byte takes a number above 0, or arithmetic on those of -P, as in 0.5,"
            f" 66/64 or 8/W, not {given!r}"
        )
    return cycles
