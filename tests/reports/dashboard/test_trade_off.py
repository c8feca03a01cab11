"""The trade-off plot, with its fronts, its best variants and its zoom."""

from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard_support import (
    invent_sweep,
    plotted,
)
from explore import Space, Workspace
from explore.dashboard import write_dashboard
from tests.support.dashboard import (
    ON_85F,
    THREE,
    ZOOM_OUT,
    choose,
    listed,
    names,
    svg_texts,
    zoom_in,
)

pytestmark = pytest.mark.needs("chromium")


def test_first_screen_shows_every_row_the_front_and_the_references(page, workspace):
    rows, marks = workspace.rows(ON_85F), plotted(page)
    assert marks.keys() == set(names(rows))
    for row in rows:
        mark = marks[row["variant"]]
        assert (mark["x"], mark["y"]) == (row["luts"], row["gbps"])
        assert mark["symbol"].endswith("-open") == (row["basis"] == "estimated")
        if row["c"] == 2:
            ends = mark["y"] - mark["below"], mark["y"] + mark["above"]
            assert ends == pytest.approx((row["gbps_low"], row["gbps_high"]))
    texts = svg_texts(page, "trade-off-plot")
    assert {"SHA-256", "SHA3-256", "Pareto front", "1 Mb/s/LUT"} <= set(texts)
    assert "Area, LUTsFront of siphash-2-4 on ecp5-85f, open flow" in texts
    expect(page.get_by_text("unkeyed 256-bit hashes")).to_be_in_viewport()
    expect(page.locator(".goal").last).to_be_in_viewport(ratio=1)

    page.check("#only-fronts")
    assert sorted(names(listed(page))) == sorted(names(workspace.rows(ON_85F, pareto=True)))


def test_goals_stay_within_one_front_and_follow_the_limits(page, workspace):
    def winner(*where, c):
        rows = workspace.rows(Space(target="ecp5-85f", c=c), where=where)
        return max(rows, key=lambda row: row["gbps"])

    fastest = page.locator(".goal").first
    expect(fastest.locator(".name")).to_have_text(winner(c=2)["variant"])
    expect(fastest).to_contain_text(f"~{winner(c=2)['luts']:,} LUTs")
    expect(fastest).to_contain_text(f"estimated~{winner(c=2)['gbps']:.2f} Gb/s")
    page.select_option("#front", label="siphash-1-4")
    page.fill("#most-area", "4000")
    expect(fastest.locator(".name")).to_have_text(winner("luts<=4000", c=1)["variant"])


def test_no_limit_puts_another_front_in_the_place_of_the_one_in_focus(page, workspace):
    rates = {c: max(row["gbps"] for row in workspace.rows(Space(c=c))) for c in (1, 2)}
    slower, faster = sorted(rates, key=rates.get)
    page.select_option("#front", label=f"siphash-{slower}-4")
    page.fill("#least-gbps", str(rates[slower] + 0.01))
    expect(page.locator(".goal")).to_have_count(0)
    expect(page.locator("#goals")).to_contain_text(f"No variant of siphash-{slower}-4")
    page.click(f"#goals button:text('siphash-{faster}-4')")
    expect(page.locator(".goal").first).to_contain_text(f"siphash-{faster}-4-")

    page.evaluate("location.hash = 'search=siphash-1-4'")  # No front is chosen now.
    expect(page.locator("#goals")).to_contain_text("No variant of siphash-2-4")
    choose(page, "c", "1")
    expect(page.locator(".goal").first).to_contain_text("siphash-1-4-")


def test_a_click_takes_the_bold_mark_and_not_the_faint_one_under_it(visit, tmp_path, monkeypatch):
    twins = "benchmarks.dashboard_support.Random"
    monkeypatch.setattr(twins, lambda seed: Random(str(seed).replace("2-3", "2-4")))
    workspace = Workspace(tmp_path)
    with workspace.store(create=True) as store:
        invent_sweep(store, Space(arch=THREE, d="3,4", cores="1,2").designs()[0])
    page = visit(write_dashboard(workspace))
    marks = plotted(page)
    for d in (4, 3):
        page.select_option("#front", label=f"siphash-2-{d}")
        for name in names(workspace.rows(Space(d=d, cores=d - 2))):
            x, y = marks[name]["at"]
            page.mouse.click(x + 2, y)
            expect(page.locator("#details .command")).to_contain_text(f"export {name} ")
            page.keyboard.press("Escape")
            expect(page.locator("#tooltip")).to_be_hidden()


def test_zooming_out_keeps_to_the_filters(page):
    zoom_in(page, 600, 400)
    page.fill("#most-area", "500")
    page.click(ZOOM_OUT)
    expect(page.locator("#trade-off-plot")).to_be_hidden()
    expect(page.locator("#count")).to_contain_text("0 of ")


def test_axes_can_be_chosen_and_turn_the_front_round(page, workspace):
    page.select_option("#y", "latency_ns")
    page.select_option("#x", "ffs")
    page.check("#only-fronts")
    choose(page, "c", "2")
    rows = workspace.rows(Space(target="ecp5-85f", c=2))
    costs = {row["variant"]: (row["ffs"], row["latency_ns"]) for row in rows}
    unbeaten = [
        name
        for name, (x, y) in costs.items()
        if not any(a <= x and b <= y and (a, b) != (x, y) for a, b in costs.values())
    ]
    assert names(listed(page)) == unbeaten
    marks = plotted(page)
    assert {name: (marks[name]["x"], marks[name]["y"]) for name in costs} == costs


def test_a_zoomed_plot_saves_with_legible_ticks_and_says_what_it_shows(page):
    for ends, ticks in {
        (3, 4.31): ["1,000", "2,000", "5,000", "10,000", "20,000"],
        (3.47, 3.55): ["3,000", "3,100", "3,200", "3,300", "3,400", "3,500"],
    }.items():
        zoom = "".join(f"&trade-off-plot={end}" for end in (*ends, 0, 2))
        page.evaluate(f"location.hash = 'most-luts=9000&cores=1&cores=2{zoom}'")
        expect(page.locator("#trade-off-plot .xtick")).to_have_text(ticks)
    texts = svg_texts(page, "trade-off-plot")
    assert {"faint: other fronts", "range or interval"} <= set(texts)
    assert any(text.endswith("Only: at most 9000 LUTs; cores 1,2") for text in texts)


def test_a_crowd_keeps_its_front_and_zooming_brings_out_the_rest(visit, tmp_path):
    workspace = Workspace(tmp_path)
    options = dict.fromkeys(("cores", "adder", "padding"), "all")
    options |= {"width": "64,32", "bus": "axi,bare"}
    with workspace.store(create=True) as store:
        invent_sweep(store, Space(**options).designs()[0])
    page = visit(write_dashboard(workspace))
    before = plotted(page)
    assert set(names(workspace.rows(pareto=True))) <= before.keys() < set(names(workspace.rows()))
    zoom_in(page, *sorted(mark["at"] for mark in before.values())[len(before) // 2])
    assert plotted(page).keys() - before.keys()
    page.click(ZOOM_OUT)
    assert plotted(page).keys() == before.keys()
