"""Tillich's and Farahmand's tables, from made-up runs."""

import pytest

from benchmarks.dashboard_support import invent_mappings
from db.published import PUBLISHED
from explore import Design, Variant
from explore.tables import build_table, ranks
from explore.tables.candidates import bare_core


def ours(table):
    return {row["label"]: row for row in table.rows if row.get("counterpart")}


@pytest.fixture
def like_the_paper(store):
    """Stores the paper's clocks, and half its areas unless `areas` gives one."""

    def add(target="osu018", **areas):
        for row in PUBLISHED["tillich-2"].rows:
            design = Design(Variant.parse(*bare_core(row)), target)
            ge = areas.get(row["algorithm"], int(row["ge"]) // 2)
            cycles = 8 * float(row["cycles_per_block"] / row["block_bits"])
            invent_mappings(store, design, ge=ge, mhz=float(row["fmax_mhz"]), cycles=cycles)

    return add


def test_every_published_row_has_one_real_design_of_ours(store):
    for name, count, target in (("tillich-2", 16, "osu018"), ("farahmand-1", 12, "ecp5-85f")):
        designs = {
            Design(Variant.parse(r["label"]), r["device"])
            for r in ours(build_table(store, name)).values()
        }
        assert len(designs) == count
        kinds = {(d.target, d.variant.bus, d.variant.traits.pads) for d in designs}
        assert kinds == {(target, "bare", False)}


def test_spearman_goes_by_order_and_shares_the_places_of_ties():
    def rho(first, second):
        return ranks.spearman(dict(enumerate(zip(first, second, strict=True))))

    assert rho((1, 2, 3, 4), (1, 10, 100, 1000)) == pytest.approx(1)
    assert rho((1, 2, 3, 4, 5), (2, 1, 4, 3, 5)) == pytest.approx(1 - 6 * 4 / (5 * 24))
    assert rho((1, 2, 2, 4), (4, 3, 2, 1)) == pytest.approx(-((4.5 / 5) ** 0.5))
    assert rho((1, 2), (1, 2)) is rho((1, 1, 1), (1, 2, 3)) is rho((), ()) is None


def test_the_correlations_and_outliers_follow_from_the_rows(store, like_the_paper):
    assert "Spearman" not in str(build_table(store, "tillich-2").notes)
    like_the_paper(sha256=900_000)
    table = build_table(store, "tillich-2")
    area, throughput, *_ = table.notes
    # The smallest is now the largest, and the other fifteen have each moved down one place.
    assert f"in area is {1 - 6 * (15**2 + 15) / (16 * 255):.2f}, over 16 of 16 rows" in area
    assert area.endswith("from it: SHA-256 (47.01).")
    assert "in throughput is 1.00" in throughput
    assert throughput.endswith("none.")
    assert ours(table)["jh256-bare"]["ge_ratio"] == 0.5
    assert "before layout" in table.method


def test_figures_after_layout_get_no_ratio(store, like_the_paper):
    like_the_paper()
    table = build_table(store, "tillich-1")
    assert all(row["ge"] and row["gbps"] for row in table.rows)
    assert not any("ratio" in heading for heading in table.header)


def test_another_library_has_rows_of_its_own(store, like_the_paper):
    own = "lib-mine-0123456789"
    like_the_paper(own)
    assert all(row["ge"] for row in ours(build_table(store, "tillich-2", own)).values())
    assert not any(row.get("ge") for row in ours(build_table(store, "tillich-2")).values())


def test_cycles_that_differ_from_the_papers_get_a_note(store, record):
    invent_mappings(store, Design(Variant.parse("jh256-bare"), "osu018"), cycles=40 / 64)
    assert "cycles differ" in str(ours(build_table(store, "tillich-2"))["jh256-bare"]["remarks"])
    record("jh256-bare", cycles=39 / 64)
    record("fugue256-bare", cycles=2 / 4)
    rows = ours(build_table(store, "farahmand-2"))
    assert rows["jh256-bare"]["cycles_per_block_ratio"] == 39 / 36
    assert "architectures" in str(rows["jh256-bare"]["remarks"])
    assert "architectures" not in str(rows["fugue256-bare"]["remarks"])
