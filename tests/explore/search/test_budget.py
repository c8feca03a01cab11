"""`sweep --budget`: which estimates are worth a route, and stopping on time."""

from hypothesis import given
from hypothesis import strategies as st

from explore import Space, Workspace
from explore.results.rows import BLANK
from explore.search.refinement import doubts

TINY = ("--c", "1", "--d", "1", "--arch", "serial", "--bus", "bare", "--padding", "host")


def estimated(luts, gbps, *, spread=1.1, **more):
    figures = {"luts": luts, "luts_low": luts - 10, "luts_high": luts + 10, "ffs": 1, "brams": 0}
    clock = {"fmax_mhz": 100, "fmax_low": 100 / spread, "fmax_high": 100 * spread}
    return BLANK | {"status": "ok", "basis": "estimated", "gbps": gbps} | figures | clock | more


def routed(luts, gbps):
    return BLANK | {"status": "ok", "basis": "routed", "luts": luts, "gbps": gbps}


def test_doubts_are_the_estimates_that_could_reach_a_front_the_widest_first():
    near, wide = estimated(1500, 9.5), estimated(3000, 20, spread=1.2)
    another_front = estimated(2000, 1, c=1, spread=1.05)
    hopeless, misfit = estimated(2000, 9), estimated(9000, 90, status="no-fit")
    rows = [routed(1000, 10), near, hopeless, wide, another_front, misfit]
    assert doubts(rows) == [wide, near, another_front]


@given(st.lists(st.tuples(st.integers(20, 99), st.integers(1, 30)), unique=True))
def test_an_estimate_is_ruled_out_only_by_one_that_surely_matches_it(points):
    rows = [estimated(*point) for point in points]
    hopeful = {
        (luts, gbps)
        for luts, gbps in points
        if not any(a + 10 <= luts - 10 and b / 1.1 >= gbps * 1.1 for a, b in points)
    }
    assert {(row["luts"], row["gbps"]) for row in doubts(rows)} == hopeful


def test_a_budget_that_runs_out_stores_no_failure_and_one_to_spare_routes_the_doubts(
    explore, tmp_path
):
    command = ("sweep", *TINY, "--cores", "1,2", "--no-references", "--workspace", tmp_path)
    cut = explore(*command, "--budget", "0.5s")
    assert cut.returncode == 0
    assert "The budget left no time for siphash-1-1-serial" in cut.stderr
    assert Workspace(tmp_path).rows() == []

    done = explore(*command, "--budget", "2h")
    assert "budget left" not in done.stderr
    assert [row["basis"] for row in Workspace(tmp_path).rows(Space())] == ["routed", "routed"]
