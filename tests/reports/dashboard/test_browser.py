"""The page in Chromium. Every test also fails on a console error or a network request."""

import csv
import io
import shlex
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard_support import (
    LAPTOP,
    chromium,
    invent_mappings,
    invent_runs,
    invent_sweep,
    open_page,
    plotted,
)
from db import FIELDS, Point, Run
from db.fields import Field
from db.imported import IDENTITY, add_imported
from explore import Design, Space, Variant, Workspace
from explore.dashboard import write_dashboard
from explore.results.estimates import calibration as estimate
from explore.results.rows import COLUMNS
from explore.space.references import reference_designs
from explore.tables import build_table, published_points
from reports.formats import as_csv
from tests.support.made_up import current, outdated

pytestmark = pytest.mark.needs("chromium")

HOSTILE = [
    "</script><script>console.error(1)</script>",
    "<img src=x onerror=console.error(2)><b>{{ 7*7 }}",
    "=1+1",
    'a_b & c%, "%{x}" &lt; $x$',
]
ZOOM_OUT = "[data-zoom-out=trade-off-plot]"
THREE = "iterative,unrolled,interleaved"
ON_85F = Space(target="ecp5-85f")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module", autouse=True)
def scalings():
    """Intervals that do not move with the calibration."""
    with pytest.MonkeyPatch.context() as patch:
        fixed = estimate.Calibration(drift_ns=0.03, clock_spread=0.02, area_spread=0.03)
        patch.setattr(estimate.Calibration, "fit", lambda samples: fixed)
        yield


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("dashboard"))
    designs = Space(arch=THREE, c="1,2", cores="1..4").designs()[0]
    with workspace.store(create=True) as store:
        invent_sweep(store, [*designs, *reference_designs(designs), Design(Variant(), "ecp5-25f")])
    write_dashboard(workspace)
    return workspace


@pytest.fixture
def visit(browser):
    problems, pages = [], []

    def visit(path, **options):
        page = browser.new_page(**{"viewport": LAPTOP} | options)
        pages.append(page)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        local = (path.as_uri(), "blob:", "data:")
        page.on("request", lambda sent: sent.url.startswith(local) or problems.append(sent.url))
        open_page(page, path)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture
def page(visit, workspace):
    return visit(
        workspace.path / "dashboard.html", permissions=["clipboard-read", "clipboard-write"]
    )


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path().read_text()


def listed(page):
    return list(csv.DictReader(io.StringIO(downloaded(page, "#csv"))))


def names(rows):
    return [row["variant"] for row in rows]


def choose(page, axis, value):
    page.locator(f"fieldset[name={axis}]").get_by_role("button", name=value, exact=True).click()


def zoom_in(page, x, y):
    page.mouse.move(x - 60, y - 40)
    page.mouse.down()
    page.mouse.move(x + 60, y + 40, steps=2)
    page.mouse.up()
    expect(page.locator(ZOOM_OUT)).to_be_visible()


def svg_texts(page, plot):
    svg = ElementTree.fromstring(downloaded(page, f"[data-save={plot}]"))
    return ["".join(text.itertext()) for text in svg.findall(".//{*}text")]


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


def test_reload_back_and_a_sent_address_give_the_same_view(page):
    def view():
        controls = "all => all.map(one => [one.value, one.checked])"
        return (
            page.eval_on_selector_all("input, select", controls),
            page.locator("[aria-pressed=true], .goal, #rows tr").all_text_contents(),
            page.locator("#details:visible").all_text_contents(),
            page.evaluate("document.getElementById('trade-off-plot').layout.xaxis.range"),
            {name: (mark["x"], mark["y"]) for name, mark in plotted(page).items()},
        )

    first = view()
    page.select_option("#x", "ffs")
    page.select_option("#front", label="siphash-1-4")
    page.fill("#most-area", "8000")
    choose(page, "cores", "2")
    zoom_in(page, 600, 400)
    page.click("#rows th:has-text('Clock') button")
    page.locator("#rows .name").first.click()
    page.click("nav a:text('Trade-off')")
    page.evaluate("scrollTo(0, 0)")
    chosen, address = view(), page.url
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("html[data-ready]")
    assert view() == chosen != first
    # What the page does not know gives the default.
    page.goto(address.split("#")[0] + "#device=gone&x=size&most-luts=many&trade-off-plot=1&page=-2")
    expect(page.locator("#details")).to_be_hidden()
    assert view() == first
    page.goto(address)
    expect(page.locator("#details")).to_be_visible()
    assert view() == chosen


def test_zooming_out_keeps_to_the_filters(page):
    zoom_in(page, 600, 400)
    page.fill("#most-area", "500")
    page.click(ZOOM_OUT)
    expect(page.locator("#trade-off-plot")).to_be_hidden()
    expect(page.locator("#count")).to_contain_text("0 of ")


def test_table_plot_and_csv_follow_the_filters(page, workspace):
    for axis, value in (("arch", "unrolled"), ("cores", "1"), ("cores", "3")):
        choose(page, axis, value)
    rows = workspace.rows(Space(arch="unrolled", cores="1,3"))
    assert page.locator("#rows .name").all_inner_texts() == names(rows)
    assert plotted(page).keys() == {*names(rows), "sha256", "sha3-256"}
    expected = csv.DictReader(io.StringIO(as_csv(rows, COLUMNS)))
    assert listed(page) == list(expected)

    by_speed = names(sorted(rows, key=lambda row: row["gbps"]))
    for order in (by_speed[::-1], by_speed):
        page.click("#rows th:has-text('Throughput') button")
        assert page.locator("#rows .name").all_inner_texts() == order

    page.fill("#search", "no such name")
    expect(page.locator("#trade-off-plot-empty")).to_have_text("No variant passes the filters.")
    assert "undefined" not in page.inner_text("main")
    page.click("#reset")
    assert len(plotted(page)) == len(workspace.rows(ON_85F))
    page.fill("#search", "SHA-256")
    assert page.locator("#rows .name").all_inner_texts() == ["sha256"]

    page.fill("#search", "")
    choose(page, "cores", "2")
    page.select_option("#place", index=1)
    expect(page.locator("#count")).to_have_text("0 of 1")
    choose(page, "cores", "2")  # This device has no such row, and the button is there all the same.
    assert list(plotted(page)) == names(workspace.rows(Space(target="ecp5-25f")))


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


def test_a_click_shows_the_variant_and_its_export_command(page, workspace):
    (row,) = workspace.rows(Space(target="ecp5-85f", c=2, arch="iterative", cores=1))
    page.fill("#search", row["variant"])
    page.mouse.click(*plotted(page)[row["variant"]]["at"], delay=50)
    details = page.locator("#details")
    expect(details).to_contain_text(f"{row['luts']:,} LUTs")
    expect(details).to_contain_text(f"3 seeds, {row['fmax_low']:.1f} to {row['fmax_high']:.1f}")
    expect(details).to_contain_text("--arch iterative")
    details.get_by_role("button", name="Copy").click()
    expect(details).to_contain_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    assert command.startswith(f"explore export {row['variant']} --rtl ")
    page.keyboard.press("Escape")
    expect(details).to_be_hidden()


def test_the_keyboard_reaches_marks_and_compares_two_variants(page, workspace):
    rows = workspace.rows(Space(target="ecp5-85f", c=2, arch="iterative", cores="1,2"))
    page.evaluate("location.hash = 'search=2-4-iterative'")
    expect(page.locator("#rows .name")).to_have_count(4)
    page.focus("#trade-off-plot")
    while rows[0]["variant"] not in page.text_content("#tooltip"):
        shown = page.text_content("#tooltip")
        page.keyboard.press("ArrowRight")
        assert page.text_content("#tooltip") != shown
    page.keyboard.press("Enter")
    second = page.locator("#rows .name").nth(1)
    second.press("Enter")
    for article, row in zip(page.locator("#details article").all(), rows[::-1], strict=True):
        expect(article.locator("h2")).to_have_text(row["variant"])
        expect(article).to_contain_text(f"{row['gbps']:.2f} Gb/s")
        expect(article.locator("mark")).to_have_text(f"--cores {row['cores']}")
    for uncovered in ("#rows th:last-child", "#next", "#sizes-plot"):
        page.locator(uncovered).hover()  # This fails if the panel takes the pointer.
    page.keyboard.press("Escape")
    expect(second).to_be_focused()


def test_a_zoomed_plot_saves_with_legible_ticks_and_says_what_it_shows(page):
    for ends, ticks in {
        (3, 4.31): ["1,000", "2,000", "5,000", "10,000", "20,000"],
        (3.47, 3.55): ["3,000", "3,100", "3,200", "3,300", "3,400", "3,500"],
    }.items():
        zoom = "".join(f"&trade-off-plot={end}" for end in (*ends, 0, 2))
        page.evaluate(f"location.hash = 'most-luts=9000&cores=1&cores=2{zoom}'")
        expect(page.locator("#trade-off-plot .xtick")).to_have_text(ticks)
    texts = svg_texts(page, "trade-off-plot")
    assert "faint: other fronts" in texts
    assert any(text.endswith("Only: at most 9000 LUTs; cores 1,2") for text in texts)


def test_scaling_plots_agree_with_the_rows(page, workspace):
    rows = workspace.rows(Space(target="ecp5-85f", c=2), message_bytes=1500)
    chosen = next(row for row in rows if row["cores"] == 3)
    page.fill("#search", chosen["variant"])
    page.click("#rows .name")
    page.click("#reset")
    page.locator("#scaling").scroll_into_view_if_needed()
    expect(page.locator("#sizes-plot")).to_contain_text("-w64-x3 (estimated)")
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


def test_a_dark_phone_needs_no_sideways_scrolling(visit, workspace):
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    page = visit(workspace.path / "dashboard.html", color_scheme="dark", **phone)
    background = "document.getElementById('trade-off-plot').layout.paper_bgcolor"
    assert page.evaluate(background) != "#ffffff"
    page.tap("#theme")
    assert page.evaluate(background) == "#ffffff"
    open_page(page, workspace.path / "dashboard.html")
    assert page.evaluate(background) == "#ffffff"

    page.locator("#related").scroll_into_view_if_needed()
    page.locator("#published-plot .point").first.tap(force=True)
    expect(page.locator("#tooltip")).to_contain_text("2,397 LUTs")
    page.locator("#rows tbody td:last-child").first.scroll_into_view_if_needed()
    expect(page.locator("#rows .name").first).to_be_in_viewport(ratio=1)
    page.locator(".goal").first.tap()
    expect(page.locator("#details")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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
