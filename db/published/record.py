"""A paper's table as it was printed, and the checks on its derived columns."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

#: A row of a table. A figure is a `Decimal`, with its printed digits; an empty cell is `None`.
Cells = dict[str, Any]
#: Says what does not add up in a row, given all the rows of its table.
Check = Callable[[Cells, Sequence[Cells]], str | None]

TEXT_FIELDS = ("label", "algorithm", "device", "hash_cycles")


@dataclass(frozen=True, kw_only=True)
class Paper:
    key: str
    authors: tuple[str, ...]
    title: str
    #: Further BibTeX fields.
    details: Mapping[str, str] = field(default_factory=dict)

    @property
    def short(self) -> str:
        first, *others = (author.split()[-1] for author in self.authors)
        return f"{first} and {others[0]}" if len(others) == 1 else f"{first} et al."


@dataclass(frozen=True)
class Derived:
    """Checks a column that follows from others.

    It passes if the inputs, anywhere within their rounding, give the printed figure to within one
    unit of its last digit, since authors truncate as well as round.
    """

    column: str
    description: str
    inputs: tuple[str, ...]
    formula: Callable[..., float]

    def compute(self, row: Cells) -> float | None:
        values = [row.get(name) for name in self.inputs]
        return None if None in values else self.formula(*map(float, values))  # type: ignore[arg-type]

    def __call__(self, row: Cells, table: Sequence[Cells] = ()) -> str | None:
        printed, computed = row.get(self.column), self.compute(row)
        if printed is None or computed is None:
            return None
        corners = product(*(_before_rounding(name, row[name]) for name in self.inputs))
        results = [self.formula(*corner) for corner in corners]
        slack = _last_digit(printed)
        if min(results) - slack < printed < max(results) + slack:
            return None
        digits = max(0, -printed.as_tuple().exponent)
        return f"{self.description} is {computed:,.{digits}f}, but {printed:,f} is printed."


COUNTS = ("block_bits", "cycles_per_block", "luts", "ffs", "slices")


def _last_digit(printed: Decimal) -> float:
    return 10.0 ** int(printed.as_tuple().exponent)


def _before_rounding(name: str, printed: Decimal | int) -> tuple[float, ...]:
    if isinstance(printed, int) or name in COUNTS:
        return (float(printed),)
    half = _last_digit(printed) / 2
    return float(printed) - half, float(printed) + half


@dataclass(frozen=True, kw_only=True)
class PublishedTable:
    """Its cells are in the CSV file of its name. A field's name gives its unit."""

    name: str
    paper: Paper
    #: Where in the paper it is.
    place: str
    title: str
    #: Facts from the paper's text, such as the device, that hold for every row.
    common: Cells = field(default_factory=dict)
    #: Gives further such facts for one row.
    extend: Callable[[Cells], Cells] = lambda row: {}
    checks: tuple[Check, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def printed(self) -> list[Cells]:
        path = Path(__file__).with_name(f"{self.name}.csv")
        with path.open(encoding="utf-8", newline="") as file:
            return [dict(_typed(line)) for line in csv.DictReader(file)]

    @cached_property
    def rows(self) -> list[Cells]:
        """The printed rows with their context, and `flags` for whatever does not add up."""
        rows = [self.common | self.extend(row) | row for row in self.printed]
        return [
            row | {"flags": [flag for check in self.checks if (flag := check(row, rows))]}
            for row in rows
        ]

    def row(self, algorithm: str) -> Cells:
        return next(row for row in self.printed if row["algorithm"] == algorithm)


def _typed(line: dict[str, str]) -> Iterator[tuple[str, Any]]:
    for name, cell in line.items():
        yield name, cell if name in TEXT_FIELDS else Decimal(cell) if cell else None


def block_rate(column: str, clock: str = "fmax_mhz", *, megabits: float = 1000) -> Derived:
    """Checks a throughput whose unit is so many `megabits` a second."""
    return Derived(
        column,
        "Block size times clock over cycles",
        ("block_bits", clock, "cycles_per_block"),
        lambda bits, mhz, cycles: bits * mhz / cycles / megabits,
    )
