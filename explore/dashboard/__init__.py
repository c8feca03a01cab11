"""Gathers a workspace's results for the dashboard, and writes the page."""

import math
import os
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from amaranth_src import ChoiceError, Variant
from amaranth_src.catalogue import ALGORITHMS
from amaranth_src.variant import allowed_values
from db import FIELDS, Point, Row, Store
from db.published import PUBLISHED
from flows.devices import DEVICES, OWN_LIBRARY, STANDARD_CELLS
from reports.dashboard import CellDesign, Content, Filter, Place, Step, render

from ..measure.catalogue import flow_for
from ..paths import expand_home
from ..results.area_delay import best_trade_offs, mappings
from ..results.pareto import FRONT_FIELDS
from ..results.rows import COLUMNS, Results
from ..space.axes import AXES
from ..space.references import REFERENCES
from ..tables import all_tables, published_points
from ..workspace import DEFAULT_FOLDER, Workspace

PLACE_AXES = ("target", "flow")
#: One sweep lists several values of these. What the other axes allow depends on each other.
JOINED_AXES = ("c", "d", "arch", "width", "cores")
OUTCOMES = {"basis": "Measured or estimated", "status": "Outcome", "stale": "Stale"}
UNSAID = ("w64", "x1", "host", "bare")
CELL_LABELS = {row["algorithm"]: row["label"] for row in PUBLISHED["tillich-1"].rows} | {
    "cubehash256": "CubeHash16/32",
    "keccak256": "Keccak-256",
    "luffa256": "Luffa-256",
    "skein512-256": "Skein-512-256",
}


def write_dashboard(workspace: Workspace, path: Path | None = None) -> Path:
    """Write the page to `path`, else into the workspace, and give its path."""
    path = expand_home(path or workspace.path / "dashboard.html")
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise ChoiceError(f"-o takes the name of an .html file, not {str(path)!r}")
    with workspace.store() as store:
        page = render(_content(store, workspace))
    path.parent.mkdir(parents=True, exist_ok=True)
    # A browser, or another sweep, never meets half a page.
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(page, encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path


def _content(store: Store, workspace: Workspace) -> Content:
    results = Results(store)
    rows = results.rows()
    elsewhere = [] if workspace.path == DEFAULT_FOLDER else ["--workspace", str(workspace.path)]
    curves: dict[tuple[tuple[int, float], ...], int] = {}
    records = [row.as_dict() for row in rows]
    for row, record in zip(rows, records, strict=True):
        point = results.points[row.identity]
        lengths = (results.cycle_counts(point) or {}).get("lengths", ())
        curve = tuple((length["bytes"], length["cycles"]) for length in lengths)
        record["curve"] = curves.setdefault(curve, len(curves)) if curve else None
        record["core"], record["is_own"] = point.core, row.is_own
        record["export"] = workspace.export_command(row)
    sizes = Counter((row["target"], row["flow"]) for row in rows)
    names = {row["variant"] for row in rows}
    return Content(
        rows=records,
        fields=COLUMNS,
        axes=[Filter(n, a.help, list(a.values)) for n, a in AXES.items() if n not in PLACE_AXES],
        outcomes=[Filter(name, text, FIELDS[name].choices) for name, text in OUTCOMES.items()],
        places=[_place(results, *place) for place, _ in sizes.most_common()],
        front_fields=FRONT_FIELDS,
        standard=dict(Variant().axes),
        curves=list(curves),
        cell_designs=[
            _cell_design(results, row) for row in rows if row["ge"] and row["gbps"] and row.is_timed
        ],
        references={name: label for name, label in REFERENCES.items() if name in names},
        published=published_points(store),
        tables=all_tables(store, command=workspace.command),
        command=workspace.command,
        steps=_steps(results, rows, elsewhere),
    )


def _place(results: Results, target: str, flow: str) -> Place:
    cores = (p for p in results.points.values() if p.identity == (p.core, target, flow))
    tools = {tool for core in cores for run in results.runs(core) for tool in run.tools.values()}
    device = DEVICES.get(target)
    if OWN_LIBRARY.fullmatch(target) or (device and device.family == STANDARD_CELLS):
        return Place(target, flow, None, {}, sorted(tools), area="ge")
    sizes = {name: getattr(device, name) for name in ("luts", "ffs", "brams") if device}
    capacity = {name: size for name, size in sizes.items() if math.isfinite(size)}
    return Place(target, flow, device.part if device else None, capacity, sorted(tools))


def _cell_design(results: Results, row: Row) -> CellDesign:
    runs = results.runs(results.measured[row["variant"], row["target"], row["flow"]])
    curve = [(mapping.ge, mapping.mhz) for mapping in best_trade_offs(mappings(runs))]
    # What the paper's cores have in common needs no naming.
    name = "-".join(word for word in row["variant"].split("-") if word not in UNSAID)
    return CellDesign(row["variant"], row["target"], CELL_LABELS.get(name, name), curve)


def _steps(results: Results, rows: Sequence[Row], elsewhere: list[str]) -> list[Step]:
    """What to run for whatever is missing."""
    if not results.points:
        text = "Nothing is measured yet. Run a sweep, and it will write this page again."
        return [Step(text, [shlex.join(["explore", "sweep", "--cores", "1..16", *elsewhere])])]
    known = {(row["variant"], row["target"], row["flow"]): row for row in rows}
    lacking: dict[str, list[Point]] = {}
    for identity, point in results.points.items():
        if point.axes.get("algo") in ALGORITHMS and (lack := _lack(known.get(identity))):
            lacking.setdefault(lack, []).append(point)
    found = [
        Step(
            f"{len(points):,} of {len(results.points):,} points {lack}. What to run:",
            [shlex.join(["explore", "sweep", *options, *elsewhere]) for options in _sweeps(points)],
        )
        for lack, points in lacking.items()
    ]
    if count := sum(row.is_own and row.stale for row in rows):
        found.append(Step(f"Stale rows of your own cores: {count:,}. Measure them again.", []))
    return found


def _lack(row: Row | None) -> str | None:
    if row is None:
        return "are not measured yet"
    if row.stale:
        return "are stale: their design, tools or way of counting has changed"
    if row["status"] == "failed":
        return "failed"
    if row["status"] == "ok" and row["fmax_mhz"] is None:
        # No command helps where nothing here can route.
        stuck = flow_for(row["target"], row["flow"]).why_no_clock(DEVICES[row["target"]])
        return None if stuck else "are not routed, and so have no clock or throughput"
    return None


def _sweeps(points: Iterable[Point]) -> list[list[str]]:
    """The options of a few sweeps that cover `points`."""
    groups: dict[tuple[Any, ...], dict[str, set[Any]]] = {}
    for point in points:
        given = {
            name: value
            for name, value in point.axes.items()
            if value is not None
            and (AXES[name].always_named or value != allowed_values(AXES[name], point.axes)[0])
        } | {"target": point.target, "flow": point.flow}
        if point.verification and point.variant != point.core:
            given["route"] = "all"  # it has runs of its own, which `auto` would not take up
        apart = tuple(item for item in given.items() if item[0] not in JOINED_AXES)
        group = groups.setdefault(apart, {})
        for name, value in given.items():
            group.setdefault(name, set()).add(value)
    return [
        [word for name, values in group.items() for word in (f"--{name}", _listed(values))]
        for group in groups.values()
    ]


def _listed(values: set[Any]) -> str:
    return ",".join(map(str, sorted(values)))
