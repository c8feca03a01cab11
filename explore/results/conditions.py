"""Conditions on rows, such as `luts<=4000`."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from amaranth_src import ChoiceError

from ..space import AXES, parse_values
from .rows import FIELDS, TEXT_VALUES

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "\u2264": operator.le,
    "\u2265": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
CONDITION = re.compile(rf"\s*([\w-]+)\s*({'|'.join(OPERATORS)})\s*(\S.*?)\s*")


class Condition(NamedTuple):
    """A test of a row. A figure that a row lacks meets no condition."""

    text: str
    field: str
    compare: Callable[[Any, Any], bool]
    value: Any

    def __call__(self, row: Mapping[str, Any]) -> bool:
        return row[self.field] is not None and self.compare(row[self.field], self.value)

    def may_hold(self, low: float, high: float) -> bool:
        """Whether some number from `low` to `high` meets it."""
        nearest = min(max(self.value, low), high)
        return any(self.compare(number, self.value) for number in (low, nearest, high))


def parse_conditions(texts: str | Iterable[str]) -> list[Condition]:
    return [parse_condition(text) for text in ([texts] if isinstance(texts, str) else texts)]


def parse_condition(text: str) -> Condition:
    match = CONDITION.fullmatch(text.lower())
    if not match:
        raise ChoiceError(f"--where {text!r} is no condition; write it in quotes, as 'luts<=4000'")
    name, compare, given = match[1].replace("-", "_"), OPERATORS[match[2]], match[3]
    if name not in FIELDS:
        raise ChoiceError(f"--where knows no field {name!r}; there are {', '.join(FIELDS)}")

    value: object
    if name in TEXT_VALUES or (name in AXES and not AXES[name].numeric):
        if compare not in (operator.eq, operator.ne):
            raise ChoiceError(f"--where compares {name} only with = or !=")
        value = given.strip("'\"")
        if name in ("variant", "parameters"):  # a user's parameters keep their capitals
            compare = partial(_in_lower_case, compare)
        if name in AXES:
            parse_values(AXES[name], str(value))
        elif TEXT_VALUES[name] and value not in TEXT_VALUES[name]:
            raise ChoiceError(f"{name} is one of {', '.join(TEXT_VALUES[name])}, not {given!r}")
    elif name == "verified" and given in ("true", "false"):
        value = given == "true"
    else:
        value = _number(given, text)
    return Condition(text.strip(), name, compare, value)


def _in_lower_case(compare: Callable[[Any, Any], bool], text: str, value: str) -> bool:
    return compare(text.lower(), value)


def _number(given: str, text: str) -> float:
    try:
        number = float(given)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        # A comma may mark thousands or decimals, and a unit may be any of several.
        raise ChoiceError(f"--where {text!r} needs a plain number, as in 4000 or 2.5")
    return number
