"""The reader of a CSV file of other people's figures. One doubtful cell refuses the whole file."""

import re
from decimal import Decimal
from pathlib import Path

from amaranth_src import ChoiceError
from db.imported import FIGURES, IDENTITY, TEXTS
from db.published.record import Cells

from .headings import AREA_UNITS, CONVERTED, field_of
from .numbers import MARKS, marks_shown, parse_number
from .sheet import RowError, Sheet, read_sheet

#: What keeps a spreadsheet from running text as a formula, in the CSV that this program writes.
FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")
SUMMARY = re.compile(r"(grand |sub)?totals?:?|sum|average|mean|median", re.IGNORECASE)


def read_figures(path: Path, decimal: str | None = None) -> tuple[list[Cells], list[str]]:
    """Gives the rows and the unknown headings. `decimal` is `point` or `comma`."""
    try:
        sheet = read_sheet(path)
        return _rows(sheet, MARKS[decimal] if decimal else _decimal_mark(sheet)), sheet.ignored
    except RowError as error:
        number, cause = error.args
        raise ChoiceError(f"{path}, row {number}: {cause}") from None


def _decimal_mark(sheet: Sheet) -> str | None:
    """The file's decimal mark, taken from the first number that can be read in only one way."""
    for cells in sheet.rows.values():
        if marks := marks_shown(cell for field, cell in cells.items() if field not in TEXTS):
            return max(marks)
    return None


def _rows(sheet: Sheet, mark: str | None) -> list[Cells]:
    seen: dict[tuple[str | None, ...], tuple[int, Cells]] = {}
    for number, cells in sheet.rows.items():
        try:
            row = _row(cells, mark, comma_separated=sheet.delimiter == ",")
        except ValueError as error:
            raise RowError(number, error) from None
        first, earlier = seen.setdefault(tuple(map(row.get, IDENTITY)), (number, row))
        if earlier != row:
            raise RowError(number, f"row {first} has {row['label']!r} too; relabel one of them")
    return [row for _, row in seen.values()]


def _row(cells: dict[str, str], mark: str | None, *, comma_separated: bool) -> Cells:
    if "label" not in cells:
        raise ValueError("it has no label; give it one or delete the row")
    if SUMMARY.fullmatch(cells["label"]):
        raise ValueError(f"{cells['label']!r} looks like a sum and not a design; delete the row")
    row: Cells = {field: FORMULA_GUARD.sub("", cells[field]) for field in TEXTS if field in cells}
    unit = field_of(row.get("area_unit", ""))
    numbers: dict[str, Decimal] = {}
    for field, cell in cells.items():
        if field in TEXTS:
            continue
        kind = unit if field == "area" and unit in AREA_UNITS else field
        try:
            value = parse_number(cell, kind, mark, comma_separated=comma_separated)
        except ValueError as error:
            raise ValueError(f"{field} {cell!r} {error}") from None
        if value is not None:
            numbers[field] = value
    if not numbers:
        raise ValueError(f"{row['label']!r} has no figures; give it some or delete the row")
    row |= {field: value for field, value in numbers.items() if field in FIGURES}
    return _in_stored_units(_with_area(row, numbers, unit), numbers)


def _with_area(row: Cells, numbers: dict[str, Decimal], unit: str | None) -> Cells:
    areas = [(numbers[field], name) for field, name in AREA_UNITS.items() if field in numbers]
    if "area" in numbers:
        if "area_unit" not in row:
            raise ValueError("its area has no unit; add area_unit, or head the column luts")
        areas.insert(0, (numbers["area"], AREA_UNITS.get(unit or "") or row["area_unit"]))
    if not areas:
        return row
    (area, name), *others = areas
    notes = [row.get("notes"), *(f"Also {value:,f} {other}." for value, other in others)]
    row |= {"area": area, "area_unit": name, "notes": " ".join(filter(None, notes)) or None}
    return row | {"area": area.scaleb(3), "area_unit": "GE"} if name == "kGE" else row


def _in_stored_units(row: Cells, numbers: dict[str, Decimal]) -> Cells:
    for figure, scales in CONVERTED.items():
        values = [numbers[field] * scale for field, scale in scales.items() if field in numbers]
        if len(set(values)) > 1:
            raise ValueError(f"it gives two different values of {figure}; keep one")
        if values:
            row = row | {figure: values[0]}
    return row
