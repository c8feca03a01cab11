"""Workspaces that are empty, unrouted or stale, and rows with new figures or odd names."""

import shlex
from dataclasses import replace
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard_support import (
    invent_runs,
    invent_sweep,
    plotted,
)
from db import FIELDS, Point, Run
from db.fields import Field
from db.imported import IDENTITY, add_imported
from explore import Design, Space, Variant, Workspace
from explore.dashboard import write_dashboard
from tests.support.dashboard import THREE, choose, listed, names, svg_texts
from tests.support.made_up import current, outdated

pytestmark = pytest.mark.needs("chromium")

HOSTILE = [
    "</script><script>console.error(1)</script>",
    "<img src=x onerror=console.error(2)><b>{{ 7*7 }}",
    "=1+1",
    'a_b & c%, "%{x}" &lt; $x$',
]


def test_stale_rows_are_marked_everywhere_and_take_no_card_from_a_current_one(visit, tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.store(create=True) as store:
        invent_sweep(store, Space(arch=THREE, cores="1,2").designs()[0])
        fastest = max(workspace.rows(Space(cores=1)), key=lambda row: row["gbps"])["variant"]
        store.link(outdated(next(p for p in store.points() if p.variant == fastest)))
    rows = workspace.rows()
    stale = [row for row in rows if row["stale"]]
    assert len(stale) == 2  # The estimate of two cores is as stale as its source.
    page = visit(write_dashboard(workspace))
    expect(page.locator(".step")).to_contain_text("2 of 6 points are stale")
    traces = page.evaluate("document.getElementById('trade-off-plot').data")
    strokes = next(t for t in traces if t.get("marker", {}).get("symbol") == "line-ne-open")
    assert strokes["y"] == [row["gbps"] for row in stale]
    assert {"stale", "front of stale rows"} <= set(svg_texts(page, "trade-off-plot"))
    assert page.locator("#rows tr:has(.stale) .name").all_inner_texts() == names(stale)
    assert not set(page.locator(".goal .name").all_inner_texts()) & set(names(stale))
    card = page.locator(".goal").first
    expect(card).to_contain_text(f"A stale variant had ~{stale[1]['gbps']:.2f} Gb/s")
    page.check("#only-fronts")
    assert sorted(names(listed(page))) == sorted(names(workspace.rows(pareto=True)))

    choose(page, "stale", "true")
    expect(card).to_contain_text("Measure it again")
    card.click()
    expect(page.locator("#details .badge")).to_have_text("estimated, stale")
    page.locator("#scaling").scroll_into_view_if_needed()
    expect(page.locator("#sizes-plot")).to_contain_text("(estimated, stale)")


def test_a_declared_figure_reaches_the_page_wherever_a_row_has_it(visit, tmp_path, monkeypatch):
    # Nothing but the declaration says what `seeds` is to the page.
    new = Field("Tries", "runs", "Made up", ".1f", "higher", goal="Most tries", name="seeds")
    monkeypatch.setitem(FIELDS, "seeds", new)
    workspace = Workspace(tmp_path)
    with workspace.store(create=True) as store:
        area = {"luts": 900, "ffs": 400, "brams": 0}
        synthesis = Run(key="s", kind="synthesis", details={"figures": {"dsps": 2}}, **area)
        store.add_run(synthesis, "")
        invent_sweep(store, Space(arch=THREE, cores=1).designs()[0])
        store.link(replace(store.points()[0], synthesis="s"))
        point = invent_runs(store, current(Design(Variant(), "xc7z020", "vivado")), seeds=0)
        details = {"last": True, "power": {"total_w": 0.321, "dynamic_w": 0.2}}
        trial = {"series": point.series, "seed": 1, "fmax_mhz": 90, "details": details}
        store.add_run(Run(key="t", kind="trial", **area, **trial), "")
        store.link(point)
    page = visit(write_dashboard(workspace))
    assert "DSPs" in page.inner_text("#rows thead")
    assert "Power" not in page.inner_text("#rows thead")
    page.select_option("#y", label="Tries, runs")
    assert {mark["y"] for mark in plotted(page).values()} == {3}
    page.click(".goal:has-text('Most tries')")
    for part in ("#details", "#rows thead", "#meanings"):
        expect(page.locator(part)).to_contain_text("Tries")
    expect(page.locator("#details")).to_contain_text("3.0 runs")
    page.select_option("#place", index=1)
    page.select_option("#y", "power_w")
    assert [mark["y"] for mark in plotted(page).values()] == [0.321]
    expect(page.locator("#rows tbody")).to_contain_text("0.321")


def test_hostile_names_stay_text(visit, tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.store(create=True) as store:
        for name in HOSTILE:
            place = {"target": "ecp5-85f", "flow": "open"}
            point = Point(variant=name, core=name, axes={"cores": 1}, **place)
            point = replace(point, recipe=current(Design(Variant())).recipe)
            store.add_points([invent_runs(store, point)])
        figures = {"area": Decimal(900), "area_unit": "LUTs", "gbps": Decimal(2)}
        add_imported(store, [dict.fromkeys(IDENTITY, name) | figures for name in HOSTILE])
    page = visit(write_dashboard(workspace))
    assert sorted(page.locator("#rows .name").all_text_contents()) == sorted(HOSTILE)
    assert sorted(names(listed(page))) == sorted(name.replace("=1", "'=1") for name in HOSTILE)
    page.evaluate("scrollTo(0, 0)")
    for name, mark in plotted(page).items():
        page.mouse.move(*mark["at"])
        expect(page.locator("#tooltip .name")).to_have_text(name)
    for name in HOSTILE:
        page.locator("#rows").get_by_text(name, exact=True).click()
        expect(page.locator("#details h2").first).to_have_text(name)
        command = page.locator("#details .command code").first.text_content()
        assert shlex.split(command)[2] == name
    page.keyboard.press("Escape")
    page.locator("#scaling").scroll_into_view_if_needed()
    expect(page.locator("#sizes-plot")).to_contain_text("=1+1")
    page.select_option("#source", label="imported (LUTs)")
    page.locator("#related").scroll_into_view_if_needed()
    expect(page.locator("#published-plot")).to_contain_text("imported (LUTs)")
    for plot in ("sizes-plot", "published-plot"):
        assert set(HOSTILE) <= set(svg_texts(page, plot))
    assert page.locator("#table-imported td:first-child").all_text_contents() == HOSTILE


def test_an_empty_workspace_says_what_to_run(visit, tmp_path):
    page = visit(write_dashboard(Workspace(tmp_path / "<b>new")))
    expect(page.locator(".step code")).to_have_text(
        f"explore sweep --cores 1..16 --workspace '{tmp_path}/<b>new'"
    )


def test_an_unrouted_workspace_shows_its_areas_and_no_speed(visit, tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.store(create=True) as store:
        point = invent_runs(store, current(Design(Variant())))
        store.add_points([replace(point, series=None)])
    page = visit(write_dashboard(workspace))
    expect(page.locator(".step")).to_contain_text("not routed")
    expect(page.locator(".step code")).to_be_visible()
    expect(page.locator("#trade-off-plot-empty")).to_be_visible()
    assert page.locator(".goal .heading").all_text_contents() == ["Smallestsynthesized"]
    page.select_option("#y", "ffs")
    assert plotted(page)[point.variant]["symbol"].endswith("-open-dot")
