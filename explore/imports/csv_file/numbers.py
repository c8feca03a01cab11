"""Numbers as people and spreadsheets write them, where 1,234 can mean two things."""

import re
from collections.abc import Iterable
from decimal import Decimal

from .headings import field_of

MARKS = {"point": ".", "comma": ","}
EMPTY = ("-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "#n/a", "na", "n.a.", "null", "none", "?")
#: These are whole numbers, so a mark before three digits can only separate thousands.
COUNTS = ("luts", "slices", "ge", "ffs")
SMALLEST, LARGEST = Decimal("1e-9"), Decimal("1e12")

WITH_UNIT = re.compile(r"['+]?(.*?[0-9][.,]?) ?([^\W\d_][A-Za-z/ ]*)?")
NUMBER = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '\u2019][0-9]{{3}})+)([{mark}][0-9]*)?"
        r"([eE][+-]?[0-9]{1,2})?"
    )
    for mark, group in (".,", ",.")
}


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that can be read in one way only."""
    readings = (_readings(_split(cell)[0]) for cell in cells)
    return {mark for values in readings if len(values) == 1 for mark in values}


def parse_number(
    cell: str, field: str, mark: str | None, *, comma_separated: bool
) -> Decimal | None:
    """`mark` is the file's decimal mark, if known. Raises `ValueError` with the cause."""
    if cell.lower() in EMPTY:
        return None
    digits, unit = _split(cell)
    if unit and field_of(unit) != field.removeprefix("dynamic_"):
        raise ValueError(f"is not in that column's unit; write the number alone, without {unit!r}")
    readings = _readings(digits)
    if not readings:
        raise ValueError("is not a positive number; correct it or leave the cell empty")
    if mark and mark not in readings:
        raise ValueError(f"does not have {mark!r} as its decimal mark; use one mark throughout")
    values = {readings[mark]} if mark else set(readings.values())
    if len(values) > 1 and field in COUNTS:
        values = {max(values)}
    elif len(values) > 1 and comma_separated and "." in digits:
        values = {readings["."]}
    if len(values) > 1:
        raise ValueError(
            f"could be {min(values)} or {max(values)}; give --decimal point or --decimal comma"
        )
    return _plausible(values.pop(), field)


def _split(cell: str) -> tuple[str, str | None]:
    match = WITH_UNIT.fullmatch(cell)
    return (match[1], match[2]) if match else ("", None)


def _readings(digits: str) -> dict[str, Decimal]:
    """The text's value for each decimal mark with which it is a valid number."""
    readings = {}
    for mark, pattern in NUMBER.items():
        if (match := pattern.fullmatch(digits)) and (match[1] or (match[2] or "")[1:]):
            whole, fraction = re.sub("[^0-9]", "", match[1]), (match[2] or "")[1:]
            readings[mark] = Decimal(f"0{whole}.{fraction}{match[3] or ''}")
    return readings


def _plausible(value: Decimal, field: str) -> Decimal:
    if field in COUNTS and value != int(value):
        raise ValueError("is not a whole number; check its decimal mark")
    if not (SMALLEST <= value <= LARGEST or (not value and field in ("ffs", "brams"))):
        raise ValueError("is out of range; correct it or leave the cell empty")
    return Decimal(int(value)) if field in COUNTS else value
