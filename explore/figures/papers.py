"""The papers' figures, drawn from the tables that hold their points."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from amaranth_src import ChoiceError
from db.published import Cells, welte
from reports.figures.figure import (
    DASHES,
    Figure,
    Label,
    Panel,
    Point,
    Scale,
    Series,
    Style,
    nth_mark,
)
from reports.table import Table

from ..bench.software_rate import LONG_MESSAGE_BYTES
from ..tables.welte_system import SINGLE_CORE_ROWS
from .marks import STALE_ENTRY, strokes

#: Gives a table by its name.
Tables = Callable[[str], Table]
THROUGHPUT = "Throughput (Gb/s)"
MESSAGE_SIZES = {8.0: "8 B", 64: "64 B", 2**10: "1 KiB", 2**15: "32 KiB", 2**20: "1 MiB"}


def paper_figure(name: str, tables: Tables) -> Figure:
    if name.strip().lower() not in PAPER_FIGURES:
        raise ChoiceError(
            f"no figure is called {name!r}; there are {', '.join(PAPER_FIGURES)}."
            " With no name, your own rows are drawn"
        )
    return PAPER_FIGURES[name.strip().lower()](tables)


def _welte_figure_5(tables: Tables) -> Figure:
    published = [row | {"message_bytes": LONG_MESSAGE_BYTES} for row in SINGLE_CORE_ROWS]
    return _model_and_paper(
        tables("welte-fig5").rows,
        published,
        x=("message_bytes", Scale("Message size", is_log=True, ticks=MESSAGE_SIZES)),
        ys={"gbps": THROUGHPUT, "speedup": "Speed-up over software"},
        footnote="The model is calibrated on the marks, and is optimistic for short messages.",
    )


def _welte_figure_6(tables: Tables) -> Figure:
    published = [r | {"gbps_per_core": r["gbps"] / r["cores"]} for r in welte.THROUGHPUT.rows]
    return _model_and_paper(
        tables("welte-fig6").rows,
        published,
        x=("cores", Scale("Cores", ticks={n: str(n) for n in (1, 2, 4, 8, 12, 16)})),
        ys={"gbps": THROUGHPUT, "gbps_per_core": "Throughput per core (Gb/s)"},
        footnote="The model is calibrated on one core, and has no contention for a memory port.",
    )


def _model_and_paper(
    modelled: Sequence[Cells],
    published: Sequence[Cells],
    *,
    x: tuple[str, Scale],
    ys: dict[str, str],
    footnote: str,
) -> Figure:
    """A panel for each of `ys`, with a line and marks for each board and algorithm."""
    x_key, x_scale = x

    def curves(rows: Sequence[Cells], y_key: str) -> dict[str, list[Point]]:
        points = defaultdict(list)
        for row in rows:
            board = row["device"].split()[0]
            points[f"{row['label']}, {board}"].append((float(row[x_key]), float(row[y_key])))
        return points

    # The marks are hollow, since some coincide.
    styles = {
        name: nth_mark(index)._replace(fill="none", dashes=DASHES[index])
        for index, name in enumerate(curves(published, x_key))
    }
    panels = []
    for key, title in ys.items():
        lines, marks = curves(modelled, f"modelled_{key}"), curves(published, key)
        series = [Series(style._replace(shape=None), lines[n]) for n, style in styles.items()]
        series += [Series(style._replace(dashes=None), marks[n]) for n, style in styles.items()]
        panels.append(Panel(x=x_scale, y=Scale(title), series=series))
    meaning = (
        f"Marks are from Table III of {welte.PAPER.short}. Lines are modelled, and the ZCU106's"
        " two throughputs coincide."
    )
    return Figure(panels=panels, legend=list(styles.items()), footnote=f"{meaning} {footnote}")


def _tillich_figure_16(tables: Tables) -> Figure:
    """The libraries differ, so our rows get a panel of their own, once some are measured."""
    table = tables("tillich-1")
    theirs, counterparts = table.rows[::2], table.rows[1::2]
    ours = [
        row | {"label": published["label"]}
        for row, published in zip(counterparts, theirs, strict=True)
        if row.get("gbps")
    ]
    legend = [(f"published: {table.source}", nth_mark(0))]
    panels = [_cores_panel(theirs, "after place and route", nth_mark(0))]
    if ours:
        legend.append(("ours: synthesized and timed", nth_mark(1)))
        panels.append(_cores_panel(ours, "before layout", nth_mark(1)))
    if any(row["stale"] for row in ours):
        legend.append(STALE_ENTRY)
    lacking = [row for row in counterparts if not row.get("gbps")]
    remarks = dict.fromkeys(remark for row in lacking for remark in row["remarks"])
    count = [f"Cores of ours that are left out: {len(lacking)} of {len(theirs)}."] * bool(lacking)
    return Figure(panels=panels, legend=legend, remarks=[*count, *remarks])


def _cores_panel(rows: Sequence[Cells], stage: str, style: Style) -> Panel:
    labels = [Label(row["label"], (float(row["ge"]) / 1000, float(row["gbps"]))) for row in rows]
    stale = (label.point for label, row in zip(labels, rows, strict=True) if row.get("stale"))
    return Panel(
        title=f"{rows[0]['device']}, {stage}",
        x=Scale("Area (kGE)", is_log=True),
        y=Scale(THROUGHPUT, is_log=True),
        series=[Series(style, [label.point for label in labels]), *strokes(stale)],
        labels=labels,
    )


PAPER_FIGURES: dict[str, Callable[[Tables], Figure]] = {
    "welte-fig5": _welte_figure_5,
    "welte-fig6": _welte_figure_6,
    "tillich-fig16": _tillich_figure_16,
}
