"""Conditions on rows, such as `luts<=4000` or `arch!=serial,unrolled`."""

import math
import operator
import re
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, NamedTuple

from amaranth_src import ChoiceError, Variant
from db import FIELDS, Row

from ..space.axes import AXES, list_items, parse_values
from .rows import COLUMNS

ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "\u2264": operator.le,
    "\u2265": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
CONDITION = re.compile(rf"\s*([\w-]+)\s*({'|'.join(ORDERINGS)}|!=|==?)\s*(\S.*?)\s*")
MAX_MHZ = 10_000
TRUTH = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}


class Condition(NamedTuple):
    """A test of a row. A figure that a row lacks meets no condition."""

    text: str
    field: str
    compare: Callable[[Any, Any], bool]
    #: A number, or the values of a list.
    value: Any

    def __call__(self, row: Row | Mapping[str, Any]) -> bool:
        return row[self.field] is not None and self.compare(row[self.field], self.value)

    def may_hold(self, low: float, high: float) -> bool:
        """Whether some number from `low` to `high` meets a condition on a figure."""
        nearest = min(max(self.value, low), high)
        return any(self.compare(number, self.value) for number in (low, nearest, high))


def parse_conditions(texts: str | Iterable[str]) -> list[Condition]:
    several = isinstance(texts, Iterable) and not isinstance(texts, str)
    return [parse_condition(str(text)) for text in (texts if several else [texts])]


def parse_condition(text: str) -> Condition:
    match = CONDITION.fullmatch(text.lower())
    if not match:
        raise ChoiceError(f"--where {text!r} is no condition; write it in quotes, as 'luts<=4000'")
    name, sign, given = match[1].replace("-", "_"), match[2], match[3]
    if name not in COLUMNS:
        raise ChoiceError(f"--where knows no field {name!r}; there are {', '.join(COLUMNS)}")
    text = text.strip()
    is_figure = name in FIELDS and FIELDS[name].kind in (int, float)
    if sign in ORDERINGS:
        if not (is_figure or (name in AXES and AXES[name].numeric)):
            raise ChoiceError(f"--where compares {name} only with = or !=")
        return Condition(text, name, ORDERINGS[sign], _number(given, text))
    if is_figure:
        compare = operator.ne if sign == "!=" else operator.eq
        return Condition(text, name, compare, _number(given, text))
    values = _values(name, re.sub("['\"]", "", given))
    return Condition(text, name, _is_none_of if sign == "!=" else _is_one_of, values)


def clock_limit(mhz: float) -> Condition:
    """The condition that a design reaches the user's clock."""
    if isinstance(mhz, bool) or not isinstance(mhz, int | float) or not 0 < mhz < MAX_MHZ:
        raise ChoiceError(f"--clock takes MHz, above 0 and below {MAX_MHZ:,}, not {mhz!r}")
    return parse_condition(f"fmax_mhz>={mhz}")


def _values(name: str, given: str) -> list[Any]:
    if name in AXES:
        return parse_values(AXES[name], given)
    if name == "variant":
        return [_standard_name(item) for item in re.findall(r"[^\s,;]+", given)]
    field = FIELDS[name]
    choices = TRUTH if field.kind is bool else {choice: choice for choice in field.choices}
    if not choices:
        return [given]  # free text, in which a comma is no list
    if not choices.keys() >= set(items := list_items(given)):
        raise ChoiceError(f"{name} is one of {', '.join(choices)}, not {given!r}")
    return [choices[item] for item in items]


def _standard_name(name: str) -> str:
    """A variant's name as rows spell it. Any other name may be that of a user's own core."""
    try:
        return Variant.parse(name).name
    except ChoiceError:
        return name


def _is_one_of(value: object, values: Container[object]) -> bool:
    # The names and parameters of users' own cores keep their capitals.
    return (value.lower().replace('"', "") if isinstance(value, str) else value) in values


def _is_none_of(value: object, values: Container[object]) -> bool:
    return not _is_one_of(value, values)


def _number(given: str, text: str) -> float:
    try:
        number = float(given)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        # A comma may mark thousands or decimals, and a unit may be any of several.
        raise ChoiceError(f"--where {text!r} needs a plain number, as in 4000 or 2.5")
    return number
