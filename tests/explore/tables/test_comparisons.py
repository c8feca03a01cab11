import pytest

from amaranth_src import Variant
from benchmarks.dashboard_support import invent_runs
from db import Point
from db.published import PUBLISHED
from explore import Design
from explore.results.estimates import calibration as estimate
from explore.tables import all_tables, build_table, published_points
from explore.tables.counterparts import Counterpart

WELTE = "siphash-2-4-unrolled-w64-x1-plain-host"
REPRODUCTION = "siphash-2-4-welte-w64-x1"


def measured(store, name):
    return [
        row for row in build_table(store, name).rows if row.get("counterpart") and row.get("basis")
    ]


def test_every_published_row_is_shown_and_every_empty_row_of_ours_says_why(store):
    tables = {table.name: table for table in all_tables(store)}
    assert len(PUBLISHED) == 12
    for name, published in PUBLISHED.items():
        table = tables[name]
        ours = [row for row in table.rows if row.get("counterpart")]
        assert len(table.rows) - len(ours) == len(published.rows)
        assert ours
        for row in ours:
            assert row["remarks"]
            assert not any(column.text(row) for column in table.columns if column.numeric)


def test_the_names_of_our_designs_are_real(store):
    assert Variant.parse(WELTE) == Variant(
        arch="unrolled", final="pipelined", padding="host", adder="plain"
    )
    for name in ("welte-3", "welte-4", "ting"):
        rows = [row for row in build_table(store, name).rows if row.get("flow") == "open"]
        assert rows
        assert all(row["to_measure"] for row in rows)


@pytest.mark.parametrize(
    ("counterpart", "reason"),
    [
        (Counterpart("md4"), "no core"),
        (Counterpart("sha256", "xc2064"), "no open flow for xc2064"),
        (Counterpart("sha256", flow="ise"), "no ise flow"),
    ],
)
def test_what_the_toolkit_lacks_is_named(counterpart, reason):
    assert reason in counterpart.obstacle


def test_another_device_gets_figures_and_no_ratio(store, record):
    record(REPRODUCTION, clocks=(50.0, 52.0, 60.0))
    (row,) = measured(store, "welte-2")
    assert (row["device"], row["flow"], row["basis"]) == ("ecp5-85f", "open", "routed")
    assert (row["fmax_mhz"], row["luts"]) == (52, 3000)
    assert not any(key.endswith("_ratio") for key in row)
    method = build_table(store, "welte-2").method
    assert all(fact in method for fact in ("LFE5U-85F", "yosys 1.2", "median of 3"))


def test_only_the_papers_device_and_tools_get_ratios(store, record):
    for target, flow in (("xc7z020", "vivado"), ("xc7z020", "open"), ("xczu7ev", "vivado")):
        record(REPRODUCTION, target=target, flow=flow)
    ratios = {
        (row["device"], row["flow"]): (row.get("luts_ratio"), row.get("fmax_mhz_ratio"))
        for row in measured(store, "welte-2")
    }
    assert ratios == {
        ("xc7z020", "vivado"): (3000 / 2397, 100 / 71.4),
        ("xc7z020", "open"): (None, None),
        ("xczu7ev", "vivado"): (3000 / 2355, None),  # that clock is the DMA's
    }


def test_cycles_compare_on_any_device_and_rates_take_the_papers_unit(store, record):
    record("sha256", cycles=65 / 64, clocks=(130.0,))
    (ting,) = measured(store, "ting")
    assert (ting["cycles_per_block_ratio"], ting["mbytes_per_s"]) == pytest.approx((1, 128))


def test_an_estimate_is_marked(store, record, monkeypatch):
    fixed = estimate.Calibration(drift_ns=0, clock_spread=0.01, area_spread=0.01)
    monkeypatch.setattr(estimate.Calibration, "fit", lambda samples: fixed)
    record(WELTE)
    four = Variant.parse(WELTE).replace(cores=4)
    place = {"target": "ecp5-85f", "flow": "open", "core": WELTE}
    store.add_points([Point(variant=four.name, axes=dict(four.axes), **place)])
    lines = {line[0]: line for line in build_table(store, "welte-3").lines}
    assert lines[WELTE][3:6] == ["routed", "1", "6.40"]
    assert lines[four.name][3:6] == ["estimated", "4", "~25.60"]


def test_a_design_with_no_clock_says_why(store, record):
    record("sha256", clocks=())
    record(REPRODUCTION, clocks=(), misfit="needs 3,000 LUTs")
    (row,) = measured(store, "ting")
    assert (row["basis"], row["fmax_mhz"]) == ("synthesized", None)
    assert "Not routed" in row["remarks"][0]
    assert "Does not fit: needs 3,000 LUTs" in build_table(store, "welte-2").footnotes


def test_published_points_are_in_gigabits_with_their_own_unit_of_area(store):
    points = {(p["table"], p["label"], p["device"][:3]): p for p in published_points(store)}
    for key, expected in {
        ("ting", "Ting et al. (timing analysis)", "Vir"): (1261, "slices", 0.696, False),
        ("szefer-3", "Helion", "Vir"): (349, "slices", 4.1, False),
        ("tillich-1", "SHA-256", "UMC"): (19515, "GE", 1.64, False),
        ("welte-2", "SipHash2-4", "Zed"): (2397, "LUTs", 4.5696, True),
        ("welte-4", "SipHash2-4, Welte", "ZCU"): (2355, "LUTs", 13.7152, True),
    }.items():
        found = [points[key][name] for name in ("area", "area_unit", "gbps", "gbps_derived")]
        assert found == pytest.approx(expected)


def test_the_table_of_own_cores_prefers_a_current_rival_and_can_renew_a_stale_one(store, record):
    mine = Point("mine", "ecp5-85f", "open", {"algo": "mine", "cores": 1, "source": {}}, "mine")
    store.link(invent_runs(store, mine))
    fast, slow = "siphash-2-4-interleaved-w64-x1", "siphash-2-4-iterative-w64-x1"
    record(fast, clocks=(200.0,), stale=True)
    table = build_table(store, "own")
    assert [line[3] for line in table.lines] == ["routed, unverified, stale", "routed, stale"]
    assert [row["to_measure"] for row in table.rows] == [False, Design(Variant.parse(fast))]
    record(slow)
    assert [row["label"] for row in build_table(store, "own").rows] == ["mine", slow]
