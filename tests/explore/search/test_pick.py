"""The rules of picking, mostly on made-up measurements."""

from dataclasses import replace

import pytest

from db import Run
from explore import ChoiceError, Design, Space, Variant, Workspace
from explore.results.estimates import calibration as estimate
from explore.search.pick.question import Question
from tests.support.made_up import current

ITERATIVE, UNROLLED, INTERLEAVED = (
    f"siphash-2-4-{arch}-w64-x1" for arch in ("iterative", "unrolled", "interleaved")
)


@pytest.fixture(autouse=True)
def calibration(monkeypatch):
    """Several cores keep one core's clock to within 10%, and its area to within 2.5%."""
    fixed = estimate.Calibration(drift_ns=0, clock_spread=0.0375, area_spread=0.0125)
    monkeypatch.setattr(estimate.Calibration, "fit", lambda samples: fixed)


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    """Of SipHash-2-4's ordinary cores only three compete, or a measured one; none is forecast."""
    every = Question.candidates

    def candidates(question, results):
        designs = every(question, results)
        kept = {ITERATIVE, UNROLLED, INTERLEAVED, *(p.core for p in results.measured.values())}
        measured = [design for design in designs if design.point.core in kept]
        return measured or [d for d in designs if d.point.core == designs[0].point.core]

    monkeypatch.setattr(Question, "candidates", candidates)
    monkeypatch.setattr("explore.search.pick.forecast.survey", list)


@pytest.fixture
def workspace(tmp_path):
    """The default cores, at 1.6, 3.2 and 8 Gb/s; the fastest is slow to start a message."""
    workspace = Workspace(tmp_path / "work")
    add(workspace, ITERATIVE, luts=1000, mhz=50, cycles_per_byte=0.25)
    add(workspace, UNROLLED, luts=3000, mhz=50)
    add(workspace, INTERLEAVED, luts=2500, mhz=125, overhead=20)
    return workspace


def add(workspace, name, *, luts, mhz=None, cycles_per_byte=0.125, overhead=1, failure=None):
    lengths = [
        {"bytes": n, "cycles": overhead + n * cycles_per_byte, "latency": 9 + n} for n in (8, 64)
    ]
    counts = {"cycles_per_byte": cycles_per_byte, "lengths": lengths}
    counts |= {"cycles_per_byte_single": 1, "cycles_per_byte_mixed": None}
    runs = [
        Run(key=f"{name} v", kind="verification", details={"cycles": counts}),
        Run(key=f"{name} s", kind="synthesis", luts=luts, ffs=luts, brams=0),
    ]
    if mhz or failure:
        outcome = {"fmax_mhz": mhz} if mhz else {"status": "failed", "reason": failure}
        runs.append(Run(key=f"{name} r", kind="route", series=name, seed=1, **outcome))
    point = current(Design(Variant.parse(name)))
    with workspace.store(create=True) as store:
        for run in runs:
            store.add_run(run, "")
        store.link(replace(point, verification=f"{name} v", synthesis=f"{name} s", series=name))


def names(rows):
    return [row["variant"] for row in rows]


def times(name, *counts):
    return [name.replace("-x1", f"-x{count}") for count in counts]


def test_routed_rows_that_settle_the_question_start_no_tool(workspace):
    pick = workspace.pick()
    assert names(pick.rows) == [INTERLEAVED, ITERATIVE, UNROLLED]
    assert not pick.unconfirmed
    assert not (workspace.path / "jobs").exists()


def test_limits_and_goals(workspace):
    assert workspace.pick(where="luts<=2000", budget=0).winner["variant"] == ITERATIVE
    pick = workspace.pick(Space(cores=1), where=["gbps>=3"], minimize="luts")
    assert names(pick.rows) == [INTERLEAVED, UNROLLED]


def test_the_message_length_changes_the_winner(workspace):
    assert workspace.pick(message_bytes=8).winner["variant"] == ITERATIVE


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("siphash-1-3-interleaved-w64-x1", {"c": 1, "d": 3}),
        ("halfsiphash-2-4-interleaved-w32-x1", {"algo": "halfsiphash"}),
        ("siphash-2-4-interleaved-w64-x1-lanes", {"feed": "lanes"}),
        ("siphash-2-4-interleaved-w64-x1-host", {"padding": "host"}),
        ("siphash-2-4-interleaved-w64-x1-bare", {"bus": "bare"}),
        ("siphash-2-4-pipeline-x1", {"arch": "pipeline"}),
        ("siphash-2-4-welte-w64-x1", {"arch": "welte"}),
        ("sha256", {"algo": "sha256"}),
    ],
)
def test_a_weaker_hash_or_an_easier_source_wins_only_when_asked_for(workspace, name, asked):
    add(workspace, name, luts=100, mhz=500)
    assert workspace.pick(Space(arch="all"), budget=0).winner["variant"] == INTERLEAVED
    assert workspace.pick(Space(**asked), budget=0).winner["variant"] == name
    where = [f"{axis}={value}" for axis, value in asked.items()]
    assert workspace.pick(where=where, budget=0).winner["variant"] == name


def test_a_measured_core_outside_the_default_sweep_competes(workspace):
    add(workspace, "siphash-2-4-serial-w32-x1", luts=500, mhz=150, cycles_per_byte=4)
    assert workspace.pick(minimize="luts").winner["variant"] == "siphash-2-4-serial-w32-x1"


def test_an_estimate_never_wins_and_is_named_instead(workspace):
    pick = workspace.pick(where="luts<=8000", maximize="gbps", budget=0)
    assert pick.winner["variant"] == INTERLEAVED
    assert names(pick.unconfirmed)[:2] == times(INTERLEAVED, 3, 2)
    assert {row["basis"] for row in pick.unconfirmed} == {"estimated"}


@pytest.mark.parametrize(
    ("where", "worth_routing"),
    [
        (["luts<=4900", "gbps>=17"], True),  # 5,000 LUTs and 16 Gb/s are expected
        (["luts<=4800", "gbps>=17"], False),
        (["luts<=4900", "gbps>=18"], False),
        (["luts=5001", "gbps>=9"], True),
        (["cores=2", "latency_ns<=540"], True),  # 584 ns are expected
        (["cores=2", "latency_ns<=520"], False),
        (["cores=2", "basis=routed"], False),
    ],
)
def test_the_interval_decides_what_is_worth_routing(workspace, where, worth_routing):
    pick = workspace.pick(Space(arch="interleaved"), where=where, budget=0)
    assert pick.winner is None
    assert names(pick.unconfirmed) == times(INTERLEAVED, 2) * worth_routing


def test_a_leading_estimate_is_routed_and_its_larger_relatives_are_not(tmp_path, runner):
    runner.root.mkdir(exist_ok=True)
    (tmp_path / "jobs").symlink_to(runner.root)
    workspace, serial = Workspace(tmp_path), "siphash-2-4-serial-w64-x1"
    pick = workspace.pick(Space(arch="serial", depth=16, cores="2..16"), minimize="luts", jobs=1)
    assert names(pick.rows) == times(serial, 2)
    assert pick.winner["basis"] == "routed" and not pick.unconfirmed
    assert names(workspace.rows()) == times(serial, 1, 2)


def test_a_winner_rules_out_what_cannot_beat_it(workspace):
    add(workspace, *times(INTERLEAVED, 3), luts=7500, mhz=110)
    pick = workspace.pick(where="luts<=8000", maximize="gbps")
    assert names([pick.winner]) == times(INTERLEAVED, 3)
    assert not pick.unconfirmed


def test_a_real_area_overrules_an_estimate(workspace):
    add(workspace, *times(INTERLEAVED, 2), luts=5100)
    assert not workspace.pick(where=["luts<=5050", "gbps>=15"], budget=0).unconfirmed


def test_a_core_is_routed_before_its_relatives_and_only_if_its_area_allows(tmp_path):
    workspace = Workspace(tmp_path)
    add(workspace, ITERATIVE, luts=1000)
    add(workspace, UNROLLED, luts=3000)
    pick = workspace.pick(Space(cores="2..16"), where="luts<=4000", budget=0)
    assert set(names(pick.unconfirmed)) == {ITERATIVE, INTERLEAVED}


def test_a_design_without_an_fmax_is_never_picked(workspace):
    failed = "siphash-2-4-serial-w64-x1"
    add(workspace, failed, luts=10, failure="nextpnr gave no Fmax")
    pick = workspace.pick(minimize="luts")
    assert pick.winner["variant"] == ITERATIVE
    assert names(pick.failed) == [failed]


@pytest.mark.parametrize(
    ("where", "nearest", "binding"),
    [
        (["luts<=2400", "gbps>=7"], INTERLEAVED, ["luts<=2400"]),
        (["luts<=1100", "gbps>=1.7"], ITERATIVE, ["gbps>=1.7"]),
        (["luts<=900", "gbps>=1.7", "brams=0"], ITERATIVE, ["luts<=900", "gbps>=1.7"]),
    ],
)
def test_the_nearest_miss_shows_the_limit_that_binds(workspace, where, nearest, binding):
    pick = workspace.pick(where=where)
    assert pick.winner is None
    assert pick.nearest_miss["variant"] == nearest
    assert [limit.text for limit in pick.binding] == binding


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"maximize": "beauty"}, "--maximize takes"),
        ({"minimize": ""}, "--minimize takes"),
        ({"maximize": "gbps", "minimize": "luts"}, "not both"),
        ({"where": "cores>16"}, "leaves no value"),
        ({"where": ["arch=serial", "feed=lanes"]}, "no design is left"),
        ({"message_bytes": -1}, "--message-bytes"),
        ({"budget": float("nan")}, "budget"),
    ],
)
def test_a_wrong_question_is_refused_and_creates_nothing(tmp_path, arguments, complaint):
    with pytest.raises(ChoiceError, match=complaint):
        Workspace(tmp_path / "work").pick(**arguments)
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize("asked", [{"length": 13}, {"feed": "fixed"}])
def test_a_fixed_length_is_answered_by_a_pipeline(workspace, asked):
    pick = workspace.pick(Space(cores=1, **asked), budget=0)
    assert [row["arch"] for row in pick.rows + pick.unconfirmed] == ["pipeline"]


def test_a_list_of_excluded_values_excludes_each(workspace):
    pick = workspace.pick(where="arch!=interleaved,unrolled", budget=0)
    assert names(pick.rows) == [ITERATIVE]


def test_a_lead_within_the_noise_of_seeds_is_a_tie(workspace):
    add(workspace, "siphash-2-4-interleaved-w64-x1-depth4", luts=2600, mhz=127)
    pick = workspace.pick(Space(cores=1), maximize="gbps")
    assert [row.variant for row in pick.tied] == [INTERLEAVED]
    assert workspace.pick(Space(cores=1), minimize="luts").tied == []


def test_at_the_users_clock_equal_rates_go_to_less_area_and_slow_designs_are_out(workspace):
    pick = workspace.pick(Space(cores=1), maximize="gbps", clock=50)
    assert [(row["variant"], row["gbps"]) for row in pick.rows] == [
        (INTERLEAVED, pytest.approx(3.2)),
        (UNROLLED, pytest.approx(3.2)),
        (ITERATIVE, pytest.approx(1.6)),
    ]
    assert names(workspace.pick(Space(cores=1), clock=51).rows) == [INTERLEAVED]
