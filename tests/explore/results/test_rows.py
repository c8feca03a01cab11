"""From stored runs to rows: medians, estimates, rates, conditions and fronts."""

from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from db import Run
from explore import ChoiceError, Design, Space, Variant, Workspace
from explore.measure.cycles import cost_at
from explore.results.measured import blank_row
from explore.results.pareto import pareto_fronts
from tests.support.made_up import current

CORE = Variant(arch="unrolled", final="shared")
# A word a cycle, and two more cycles for each message.
COUNTS = {
    "cycles_per_byte": 0.125,
    "cycles_per_byte_single": 0.125,
    "cycles_per_byte_beyond": 0.125,
    "cycles_per_byte_mixed": 0.14,
    "block_bytes": 8,
    "least_padding": 1,
    "lengths": [{"bytes": n, "cycles": n // 8 + 3, "latency": n // 8 + 4} for n in (0, 64, 1500)],
}


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


def measure(workspace, variant=CORE, *, clocks=(50,), luts=1000, brams=0, netlist="old"):
    """Store runs for a variant; a clock of `None` is a route that failed."""
    key = f"{variant}-{netlist}"
    with workspace.store(create=True) as store:
        store.add_run(Run(key=f"v{key}", kind="verification", details={"cycles": COUNTS}), "")
        store.add_run(Run(key=f"s{key}", kind="synthesis", luts=luts, ffs=500, brams=brams), "")
        for seed, mhz in enumerate(clocks, 1):
            outcome = {"fmax_mhz": mhz} if mhz else {"status": "failed", "reason": "no Fmax"}
            store.add_run(
                Run(key=f"{seed}{key}", kind="route", series=key, seed=seed, **outcome), ""
            )
        point = current(Design(variant))
        store.link(replace(point, verification=f"v{key}", synthesis=f"s{key}", series=key))
        store.add_points([current(Design(variant.replace(cores=4)))])


def row(workspace, cores=1, **options):
    (found,) = workspace.rows(Space(cores=cores), **options)
    return found


def test_the_figures_of_a_routed_core(workspace):
    measure(workspace, clocks=(52, 47, None, 50))
    found = row(workspace)
    expected = {"status": "ok", "basis": "routed", "seeds": 3, "reason": "seed 3: no Fmax"}
    expected |= {"fmax_mhz": 50, "fmax_low": 47, "fmax_high": 52, "gbps": 3.2, "gbps_single": 3.2}
    expected |= {"mbps_per_lut": 3.2, "mpps": 50 / 11, "latency_ns": 240}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_rates_on_the_users_traffic(workspace):
    measure(workspace)
    assert row(workspace, message_bytes=64)["gbps"] == pytest.approx(512 * 50 / 11 / 1000)
    assert row(workspace, message_bytes=64)["traffic_basis"] == "simulated"
    assert row(workspace, message_bytes=100)["traffic_basis"] == "interpolated"
    assert row(workspace, message_bytes=0)["gbps"] == 0


@given(st.integers(0, 10**9))
def test_interpolation_is_exact_for_a_core_with_a_cost_per_word(length):
    assert cost_at(COUNTS, length)[:2] == pytest.approx((length // 8 + 3, length // 8 + 4))


def test_a_fixed_length_core_has_no_rate_at_another_length():
    assert cost_at({"lengths": COUNTS["lengths"][1:2]}, 63) is None


def test_an_estimate_is_marked_and_has_an_interval(workspace):
    measure(workspace)
    found = row(workspace, cores=4)
    assert (found["basis"], found["seeds"]) == ("estimated", None)
    assert found["luts_low"] < found["luts"] < found["luts_high"]
    assert found["fmax_low"] < found["fmax_mhz"] < found["fmax_high"]
    assert found["luts"] == pytest.approx(4000, rel=0.05)
    assert found["gbps"] == pytest.approx(4 * found["gbps_single"])


def test_measuring_a_core_for_the_first_time_keeps_its_routed_relatives(workspace):
    measure(workspace, CORE.replace(cores=4), clocks=(41,))
    measure(workspace, netlist="new")
    assert (row(workspace, 4)["basis"], row(workspace, 4)["fmax_mhz"]) == ("routed", 41)


def test_an_estimate_that_does_not_fit_has_no_rate(workspace):
    measure(workspace, brams=60)
    found = row(workspace, cores=4)
    assert (found["status"], found["gbps"]) == ("no-fit", None)
    assert "240 block RAMs" in found["reason"]


def test_without_an_fmax_a_row_meets_no_limit_and_is_on_no_front(workspace):
    measure(workspace, clocks=(None,))
    assert (row(workspace)["status"], row(workspace)["fmax_mhz"]) == ("failed", None)
    assert workspace.rows(pareto=True) == workspace.rows(where=["fmax_mhz<1e9"]) == []


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("luts<=1000", 1),
        (" LUTs \u2265 1e3 ", 2),
        ("basis=Routed", 1),
        ("arch != unrolled", 0),
        ("arch!=interleaved,unrolled", 0),
        ("arch!=interleaved, serial", 2),
        ("arch='serial,unrolled'", 2),
        ("cores=2..4", 1),
        ("cores!=1,4", 0),
        ("basis=routed,estimated", 2),
        ("target=LFE5U-85F", 2),
        ("variant=siphash-2-4-unrolled-shared,sha256", 1),
        ("verified=true", 2),
        ("stale=1", 0),
    ],
)
def test_conditions(workspace, condition, count):
    measure(workspace)
    assert len(workspace.rows(where=[condition])) == count


@pytest.mark.parametrize(
    "condition",
    [
        "luts",
        "lut<4",
        "luts<4,000",
        "gbps>nan",
        "arch<x",
        "basis=route",
        "c=1; DROP TABLE runs",
        "luts=1,2",
        "cores<1,2",
        "stale=2",
        5,
    ],
)
def test_a_wrong_condition_is_refused(workspace, condition):
    with pytest.raises(ChoiceError):
        workspace.rows(where=[condition])


@given(st.lists(st.tuples(st.integers(1, 2), st.integers(1, 9), st.integers(1, 9)), unique=True))
def test_a_front_is_the_rows_that_none_of_their_kind_beats(points):
    rows = [
        replace(blank_row(Design(Variant(c=c)).point), luts=luts, gbps=gbps)
        for c, luts, gbps in points
    ]
    unbeaten = {
        p
        for p in points
        if not any(q != p and q[0] == p[0] and q[1] <= p[1] and q[2] >= p[2] for q in points)
    }
    assert {(r["c"], r.luts, r.gbps) for r in pareto_fronts(rows)} == unbeaten


def test_rows_come_in_the_order_of_the_axes(workspace):
    for d in (3, 1, 2):
        measure(workspace, CORE.replace(d=d, cores=2), clocks=(45 + d,), luts=2000 + 9 * d)
        measure(workspace, CORE.replace(d=d), clocks=(50 + d,))
    found = [(row["d"], row["cores"]) for row in workspace.rows()]
    assert found == list(product((1, 2, 3), (1, 2, 4)))


def test_several_cores_are_listed_though_their_single_core_was_never_measured(workspace):
    measure(workspace, Variant.parse("sha256-x2"))
    workspace.store().add_points([Design(Variant.parse("sha256")).point])
    assert [row["variant"] for row in workspace.rows()] == ["sha256-x2"]


def test_all_on_an_axis_keeps_the_designs_that_lack_it(workspace):
    measure(workspace)
    assert workspace.rows(Space(depth="all")) == workspace.rows() != []
    assert workspace.rows(Space(depth=1)) == []


def test_rates_at_the_users_clock(workspace):
    measure(workspace)
    expected = {"fmax_mhz": 50, "clock_mhz": 40, "gbps": 2.56, "mbps_per_lut": 2.56}
    expected |= {"cycles_per_message": 11, "mpps": 40 / 11, "latency_ns": 300, "gbps_low": None}
    assert {name: row(workspace, clock=40)[name] for name in expected} == pytest.approx(expected)
    assert workspace.rows(clock=50.1) == []
