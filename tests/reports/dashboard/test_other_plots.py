"""The plots of scaling, of published figures and of standard cells."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard_support import (
    invent_mappings,
    invent_sweep,
    plotted,
)
from explore import Design, Space, Variant, Workspace
from explore.dashboard import write_dashboard
from explore.tables import build_table, published_points
from tests.support.dashboard import listed, svg_texts

pytestmark = pytest.mark.needs("chromium")


def test_scaling_plots_agree_with_the_rows(page, workspace):
    rows = workspace.rows(Space(target="ecp5-85f", c=2), message_bytes=1500)
    chosen = next(row for row in rows if row["cores"] == 3)
    page.fill("#search", chosen["variant"])
    page.click("#rows .name")
    page.click("#reset")
    page.locator("#scaling").scroll_into_view_if_needed()
    expect(page.locator("#sizes-plot")).to_contain_text("-w64-x3 (estimated)")
    assert any("One core, unless" in text for text in svg_texts(page, "sizes-plot"))
    longest = plotted(page, "sizes-plot")[chosen["variant"]]
    assert (longest["x"], longest["y"]) == (1500, pytest.approx(chosen["gbps"]))
    points = {name: (mark["x"], mark["y"]) for name, mark in plotted(page, "cores-plot").items()}
    best = workspace.rows(Space(target="ecp5-85f", c=2))
    assert points == {row["variant"]: (row["cores"], row["gbps"]) for row in best}


def test_published_figures_keep_to_their_own_plot_and_tables(page, workspace):
    with workspace.store() as store:
        points = [point for point in published_points(store) if point["table"] == "tillich-1"]
        table = build_table(store, "welte-4")
    page.locator("#related").scroll_into_view_if_needed()
    page.select_option("#source", label=f"{points[0]['citation']} (GE)")
    expect(page.locator("#published-plot")).to_contain_text("Published area, GE")
    (trace,) = page.evaluate("document.getElementById('published-plot').data")
    assert [*zip(trace["x"], trace["y"], strict=True)] == [(p["area"], p["gbps"]) for p in points]
    assert trace["name"] == points[0]["device"]
    assert trace["marker"]["symbol"] not in {mark["symbol"] for mark in plotted(page).values()}
    labels = page.locator("#published-plot .textpoint text")
    boxes = [label.bounding_box() for label in labels.all()]
    assert len(boxes) > len(points) / 2
    for a, b in combinations(sorted(boxes, key=lambda box: box["x"]), 2):
        assert a["x"] + a["width"] <= b["x"] or abs(a["y"] - b["y"]) >= a["height"] - 2
    cells = page.locator("#table-welte-4 td").all_text_contents()
    assert cells == [cell for line in table.lines for cell in line]


def test_standard_cells_have_their_own_units_and_one_plot_of_all_cores(visit, tmp_path):
    workspace = Workspace(tmp_path)
    cores = {"siphash-2-4-iterative-w64-x1": 8000, "blake32-bare": 30_000, "jh256-bare": 31_000}
    with workspace.store(create=True) as store:
        invent_sweep(store, Space(arch="interleaved", cores="1..4").designs()[0])
        for name, ge in cores.items():
            invent_mappings(store, Design(Variant.parse(name), "osu018"), ge=ge)
    page = visit(write_dashboard(workspace))
    assert "GE" not in page.inner_text("#rows thead")

    page.locator("#cells").scroll_into_view_if_needed()
    page.wait_for_selector("#cells-plot .point")
    marks = plotted(page, "cells-plot")
    rows = workspace.rows(Space(target="osu018"))
    assert {n: (m["x"], m["y"]) for n, m in marks.items()} == {
        row["variant"]: (row["ge"], row["gbps"]) for row in rows
    }
    labels = {"siphash-2-4-iterative", "BLAKE-32", "JH-256", "Area, GEosu018, before layout"}
    assert labels <= set(svg_texts(page, "cells-plot"))

    page.select_option("#place", label="osu018, open flow")
    assert {name: mark["x"] for name, mark in plotted(page).items()} == cores
    assert "LUT" not in page.inner_text("#rows") + page.inner_text("#trade-off")
    assert "before layout" in page.inner_text("#goals")
    page.fill("#most-area", "30500")
    assert len(listed(page)) == 2
