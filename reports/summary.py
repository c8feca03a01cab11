"""The table of results that `list`, `sweep` and `pick` print."""

from collections.abc import Iterable, Sequence

from db import FIELDS, Row
from db.fields import Field, Scaling

from .table import Grid, Table
from .terminal import fitted


def summary(rows: Iterable[Row], *, traffic: bool = False, also: Sequence[str] = ()) -> str:
    """A table of rows. `traffic` adds the figures for messages of one length, and `also` others."""
    header, lines, left = _grid(list(rows), traffic, also)
    return fitted(header, lines, left=left)


def summary_table(rows: list[Row], *, traffic: bool = False) -> Table:
    """The same for a document, whose reader needs its headings and marks explained."""
    notes = [
        "single is the Gb/s on one long message alone. range is that of the clock: over the"
        " seeds, or an estimate's interval.",
        *[f"The rates are for messages of {rows[0].message_bytes} bytes."] * traffic,
    ]
    if clock := rows[0].clock_mhz:
        notes.append(f"The rates are at {clock:g} MHz, which each of these designs reaches.")
    return _grid(rows, traffic).as_table("results", "Area, clock and throughput", notes)


def _grid(rows: list[Row], traffic: bool, also: Sequence[str] = ()) -> Grid:
    names = {"variant": [row.variant for row in rows]}
    for axis in ("target", "flow"):
        if len(set(values := [row.axes[axis] for row in rows])) > 1:
            names[axis] = values
    names["basis"] = [basis(row) for row in rows]

    figures = {}
    areas = {None, *(row.area_field for row in rows)}
    for name, field in FIELDS.items():
        if field.area in areas and _is_shown(field, rows, traffic):
            figures[field.heading or field.unit] = [figure(row, name) for row in rows]
        if name == "fmax_mhz":
            figures["range"] = [fmax_range(row) for row in rows]
    figures |= {FIELDS[name].label.lower(): [figure(row, name) for row in rows] for name in also}
    columns = names | figures
    return Grid(list(columns), list(zip(*columns.values(), strict=True)), left=len(names))


def _is_shown(field: Field, rows: list[Row], traffic: bool) -> bool:
    if field.heading or field.per_message:
        return bool(field.heading) or traffic
    return field.scaling is Scaling.RESOURCE and any(getattr(row, field.name) for row in rows)


def basis(row: Row) -> str:
    """How far a row can be trusted, in a few words."""
    text = row.basis or row.status
    if row.basis and row.status != "ok":
        text = f"{row.status} ({text})"
    if row.basis and row.caveat:
        text += f", {row.caveat}"
    if row.is_own:
        text += ", unverified"
    return f"{text}, stale" if row.stale else text


def figure(row: Row, name: str) -> str:
    """A figure in its field's format. A tilde marks an estimate."""
    if (value := getattr(row, name)) is None:
        return "-"
    text = format(value, FIELDS[name].format)
    return f"~{text}" if row.basis == "estimated" else text


def fmax_range(row: Row) -> str:
    """An estimate's interval, the range over seeds, or the trials of a search."""
    if row.fmax_mhz is None:
        return "-"
    if row.trials:
        return f"best of {row.trials}"
    if row.fmax_low is None:
        return "uncalibrated"
    if row.seeds == 1:
        return "1 seed"
    return f"{row.fmax_low:.1f}..{row.fmax_high:.1f}"
