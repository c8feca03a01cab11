import pytest

from amaranth_src import ChoiceError
from benchmarks.dashboard_support import invent_mappings, invent_sweep
from explore import Design, Space, Variant, Workspace
from explore.figures import trade_off
from explore.results.rows import Results
from reports.figures.figure import STROKE
from tests.support.made_up import outdated

THREE = "iterative,unrolled,interleaved"


def swept(store, **axes):
    invent_sweep(store, Space(**{"arch": THREE} | axes).designs()[0])
    return Results(store).rows()


def marks(panel):
    """Each mark's style, by its place."""
    shaped = (series for series in panel.series if series.style.shape not in (None, STROKE.shape))
    return {point: series.style for series in shaped for point in series.points}


def lines(panel):
    return [series for series in panel.series if series.style.dashes is not None]


def test_every_row_has_a_mark_that_the_legend_explains_without_colour(store):
    swept(store, c="1,2", cores="1..3")
    store.link(outdated(store.points(measured=True)[0]))
    rows = Results(store).rows()
    figure = trade_off(rows, "luts", "gbps")
    (panel,) = figure.panels
    legend, drawn = dict(figure.legend), marks(panel)
    assert len(drawn) == len(rows)
    for row in rows:
        style = drawn[row.luts, row.gbps]
        assert style.shape == legend[f"siphash-{row['c']}-4, {row['arch']}"].shape
        assert style.fill == next(s.fill for text, s in legend.items() if text.endswith(row.basis))
    assert len({style.shape for text, style in legend.items() if text.startswith("siphash")}) == 6
    (struck,) = (series for series in panel.series if series.style == legend["struck: stale"])
    assert struck.points == [(row.luts, row.gbps) for row in rows if row.stale]
    assert {series.style for series in lines(panel)} <= set(legend.values())
    assert len({series.style.dashes for series in lines(panel)}) == 3
    assert ((rows[-1].luts, rows[-1].gbps_low), (rows[-1].luts, rows[-1].gbps_high)) in panel.bars
    assert "seeds' range or estimate's interval" in legend


def test_the_fronts_are_those_of_list(tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.store(create=True) as store:
        figure = trade_off(swept(store, c="1,2", cores="1..4"))
    (panel,) = figure.panels
    for c in (1, 2):
        style = dict(figure.legend)[f"front of siphash-{c}-4"]
        (line,) = (series for series in panel.series if series.style == style)
        front = {(row["luts"], row["gbps"]) for row in workspace.rows(Space(c=c), pareto=True)}
        assert set(line.points) & marks(panel).keys() == front


def test_a_front_turns_round_with_its_axes(store):
    rows = swept(store, cores=1, depth="all", final="all", adder="all")
    (panel,) = trade_off(rows, "fmax_mhz", "luts").panels
    points = marks(panel).keys()
    unbeaten = {(x, y) for x, y in points if not any(a > x and b < y for a, b in points)}
    assert set(lines(panel)[0].points) & points == unbeaten
    assert not lines(trade_off(rows, "depth", "gbps").panels[0])


def test_devices_never_share_a_panel_and_each_has_its_unit_of_area(store):
    invent_mappings(store, Design(Variant(), "osu018"))
    figure = trade_off(swept(store, target="ecp5-85f,ecp5-25f", cores=1))
    assert [(panel.title, panel.x.title) for panel in figure.panels] == [
        ("ecp5-25f, open flow", "Area (LUTs)"),
        ("ecp5-85f, open flow", "Area (LUTs)"),
        ("osu018, open flow, before layout", "Area (GE)"),
    ]
    with pytest.raises(ChoiceError, match="--target"):
        trade_off(swept(store, target="ecp5-45f", cores=1))


def test_too_many_fronts_for_the_shapes_are_not_drawn_and_the_figure_says_so(store):
    figure = trade_off(swept(store, arch="iterative", c="1..4", d="1..4", cores="1,2"))
    assert not lines(figure.panels[0])
    assert "do not all compete" in figure.footnote


def test_rows_that_are_left_out_are_counted(store):
    rows = swept(store, depth="all", cores=1)
    figure = trade_off(rows, "brams", "luts", scale="log")
    assert figure.remarks[0].endswith(f": {sum(not row.brams for row in rows)}.")
    assert trade_off(rows, "luts", "power_w") is None
