"""A reading of all that another database holds, so that no damage in it gets into ours."""

import re
from numbers import Real

from amaranth_src import Variant
from db import FIELDS, Point, Row, Run, Store
from db.board_fmax import board_fmaxes
from db.imported import imported_rows
from db.software import software_rates
from reports.breakdown import CriticalPath, blocks_of

from ..measure.catalogue import flow_for, supports
from ..measure.describe import describe_run
from ..own_cores.stored import provenance
from ..results.area_delay import best_trade_offs, mappings
from ..results.measured import cycle_counts, read_row
from ..results.rows import Results


def check_readable(store: Store) -> None:
    """Raises `DatabaseError` or one of `DAMAGE` if a command could not read some part of it."""
    points = [point for point in store.points() if supports(point.target, point.flow)]
    for point in points:
        _check_axes(point)
    measured = [point for point in points if point.verification or point.synthesis]
    measured += [earlier for point in measured for earlier in store.earlier_points(point.identity)]
    for point, runs in zip(measured, store.runs_of(measured), strict=True):
        _check_runs(point, runs)
    for row in Results(store).rows(points):
        check_types(row)
    for (key,) in store.connection.execute("SELECT key FROM runs").fetchall():
        store.log(key)
        _check_details(store.run(key))
    imported_rows(store)
    for rate in software_rates(store):
        _expect(rate.gbps + rate.gbps_low + rate.gbps_high, Real)
    for (variant,) in store.connection.execute("SELECT variant FROM board_fmax").fetchall():
        for search in board_fmaxes(store, variant):
            _expect(search.built_mhz + search.passed_mhz + (search.failed_mhz or 0), Real)


def check_types(row: Row) -> None:
    for name, field in FIELDS.items():
        _expect(row[name], Real if field.kind in (int, float) else field.kind)


def _check_axes(point: Point) -> None:
    if point.is_own:
        provenance(point)
        _expect(point.axes["algo"] + point.axes.get("parameters", ""), str)
        return
    variant = Variant.parse(point.variant)
    # An axis that came after the point was stored has its default, which no name spells out.
    if Variant(**point.axes) != variant or point.core != variant.single_core.name:
        raise ValueError(f"the axes of {variant} are not those of its name")


def _check_runs(point: Point, runs: list[Run]) -> None:
    read_row(point, runs)
    for run in runs:
        describe_run(run, flow_for(point.target, point.flow))
    best_trade_offs(mappings(runs))
    # Each simulated length, a length between each two, and one beyond them all.
    for entry in (cycle_counts(runs) or {}).get("lengths", ()):
        _expect(entry["cycles"] + entry["latency"], Real)
        for message_bytes in (entry["bytes"], entry["bytes"] + 1):
            read_row(point, runs, message_bytes)


def _check_details(run: Run | None) -> None:
    """What only `show`, an export or a later measurement reads."""
    assert run
    "".join([*run.tools.values(), *(word for command in run.commands for word in command)])
    for name, value in run.details.items():
        if re.search("_ps$|^fill$", name):
            _expect(value, Real)
    CriticalPath.of(run)
    blocks_of([run])
    if run.status == "ok" and run.kind == "verification":
        _expect(" ".join(run.details.get("modules", ())) + run.details["form"], str)


def _expect(value: object, kind: type) -> None:
    if not isinstance(value, kind | None):
        raise TypeError(f"{value!r} is of the wrong type")
