"""`sweep --budget`: which estimates are worth a route, and stopping on time."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from explore import Design, Space, Variant, Workspace
from explore.results.measured import blank_row
from explore.search.refinement import estimates_near_a_front

TINY = ("--c", "1", "--d", "1", "--arch", "serial", "--bus", "bare", "--padding", "host")


def blank(c=2):
    return blank_row(Design(Variant(c=c)).point)


def estimated(luts, gbps, *, spread=1.1, c=2, status="ok"):
    figures = {"luts": luts, "luts_low": luts - 10, "luts_high": luts + 10, "ffs": 1, "brams": 0}
    clock = {"fmax_mhz": 100, "fmax_low": 100 / spread, "fmax_high": 100 * spread}
    return replace(blank(c), status=status, basis="estimated", gbps=gbps, **figures, **clock)


def routed(luts, gbps):
    return replace(blank(), basis="routed", luts=luts, gbps=gbps)


def test_the_estimates_that_could_reach_a_front_come_widest_first():
    near, wide = estimated(1500, 9.5), estimated(3000, 20, spread=1.2)
    another_front = estimated(2000, 1, c=1, spread=1.05)
    hopeless, misfit = estimated(2000, 9), estimated(9000, 90, status="no-fit")
    rows = [routed(1000, 10), near, hopeless, wide, another_front, misfit]
    assert estimates_near_a_front(rows) == [wide, near, another_front]


@given(st.lists(st.tuples(st.integers(20, 99), st.integers(1, 30)), unique=True))
def test_an_estimate_is_ruled_out_only_by_one_that_surely_matches_it(points):
    rows = [estimated(*point) for point in points]
    hopeful = {
        (luts, gbps)
        for luts, gbps in points
        if not any(a + 10 <= luts - 10 and b / 1.1 >= gbps * 1.1 for a, b in points)
    }
    assert {(row["luts"], row["gbps"]) for row in estimates_near_a_front(rows)} == hopeful


def test_a_budget_that_runs_out_stores_no_failure_and_one_to_spare_routes_estimates(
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
