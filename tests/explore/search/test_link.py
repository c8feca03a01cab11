"""Line-rate questions to `pick`, on made-up measurements."""

from dataclasses import replace

import pytest

from db import Run
from explore import ChoiceError, Design, Space, Variant, Workspace
from explore.search.pick.link import rate_limit, traffic_of
from explore.traffic import ETHERNET, Traffic
from tests.support.made_up import current

HOLDS, STALLS, SLOW = (
    f"siphash-2-4-{core}"
    for core in ("interleaved-w64-x1-depth4", "interleaved-w64-x1", "iterative-w64-x1-depth2")
)
MEASURED = f"variant={HOLDS},{STALLS},{SLOW}"


def add(workspace, name, *, luts, mhz, cycles_per_word, pace):
    lengths = [
        {"bytes": n, "cycles": (n // 8 + 3) * cycles_per_word, "latency": n} for n in (0, 1024)
    ]
    counts = {"cycles_per_byte": cycles_per_word / 8, "block_bytes": 8, "least_padding": 1}
    counts["lengths"] = lengths
    counts["line_rates"] = [{"traffic": ETHERNET.name, "pace": pace, "worst_mix": f"{pace} mix"}]
    point = current(Design(Variant.parse(name)))
    with workspace.store(create=True) as store:
        store.add_run(Run(key=f"{name} v", kind="verification", details={"cycles": counts}), "")
        store.add_run(Run(key=f"{name} s", kind="synthesis", luts=luts, ffs=luts, brams=0), "")
        store.add_run(Run(key=f"{name} r", kind="route", series=name, seed=1, fmax_mhz=mhz), "")
        store.link(replace(point, verification=f"{name} v", synthesis=f"{name} s", series=name))


@pytest.fixture
def workspace(tmp_path):
    """Two cores have the same best rate, and the smaller of them stalls on some mix."""
    workspace = Workspace(tmp_path)
    add(workspace, HOLDS, luts=2000, mhz=201.5173, cycles_per_word=1, pace=8)
    add(workspace, STALLS, luts=1800, mhz=175.3, cycles_per_word=1, pace=6.625)
    add(workspace, SLOW, luts=1000, mhz=160.1, cycles_per_word=4, pace=2)
    return workspace


def pick(workspace, space=None, **question):
    return workspace.pick(space, where=[MEASURED], budget=0, **question)


@pytest.mark.parametrize(("rate", "winner"), [("10G", HOLDS), ("5G", STALLS), (2.5, SLOW)])
def test_the_least_area_that_holds_the_rate_wins(workspace, rate, winner):
    assert pick(workspace, clock=156.25, line_rate=rate).winner["variant"] == winner


def test_a_rate_is_met_exactly_and_comes_with_its_mix(workspace):
    found = pick(workspace, clock=156.25, line_rate="10G", frame_bytes="64..1518")
    assert (found.winner["line_gbps"], found.worst_mix) == (10, "8 mix")
    assert not found.contenders


def test_other_traffic_is_simulated_only_for_cores_that_could_hold_it(workspace):
    found = pick(workspace, clock=156.25, line_rate="10G", frame_bytes="100..1000")
    assert not found.winner
    assert [row["variant"] for row in found.unconfirmed] == [STALLS, HOLDS]


def test_a_simulated_capture_gives_both_rates(workspace, tmp_path):
    (file := tmp_path / "sizes.txt").write_text("64\n1518\n")
    held = {"traffic": traffic_of(None, file, None, None).name, "pace": 1, "cycles_per_byte": 2}
    with workspace.store() as store:
        store.add_run(Run(key="t", kind="traffic", series=f"{SLOW} v", details=held), "")
    found = pick(workspace, clock=100, traffic=file)
    assert [found.winner[name] for name in ("variant", "gbps", "line_gbps")] == [SLOW, 0.4, 0.8]
    assert {row["variant"] for row in found.unconfirmed} == {STALLS, HOLDS}


@pytest.mark.parametrize(
    ("frames", "frame"), [("64..388", 384), ("64..389", 768), ("1522", 1536), ("64..9018", 9216)]
)
def test_the_buffers_are_sized_for_the_longest_frame(tmp_path, frames, frame):
    found = Workspace(tmp_path).pick(clock=156.25, line_rate="10G", frame_bytes=frames, budget=0)
    assert {(row["frame"], row["cores"]) for row in found.unconfirmed} == {(frame, 1)}


def test_separate_streams_do_not_add_up(workspace):
    found = workspace.pick(Space(cores=4, streams="separate"), line_rate="25G", budget=0)
    assert not found.winner
    assert all(row["cores"] == 1 for row in found.unconfirmed)
    (row,) = workspace.rows_of([Design(Variant.parse(HOLDS).replace(cores=2))])
    assert row.gbps == pytest.approx(2 * row.line_gbps)


@pytest.mark.parametrize(
    ("text", "gbps"), [("10G", 10), ("10GbE", 10), ("2.5 Gb/s", 2.5), ("100M", 0.1), (40, 40)]
)
def test_spellings_of_a_rate(text, gbps):
    assert rate_limit(text).value == gbps


def test_other_framing():
    traffic = traffic_of("40 - 1500", None, 8, 0)
    assert traffic == Traffic(40, 1500, 8, 0)
    assert traffic.name != replace(traffic, gap_bytes=9).name
    # 65 bytes take three beats of 32, in 89 bytes of the link.
    assert ETHERNET.bus_limit(Variant(width=256)) == 89 / 3


@pytest.mark.parametrize(
    ("space", "question", "message"),
    [
        ({}, {"line_rate": "fast"}, "such as 10G"),
        ({}, {"line_rate": "10000000000"}, "up to 1600G"),
        ({}, {"frame_bytes": "1518..64"}, "rising range"),
        ({}, {"frame_bytes": "64..99999"}, "1..16383"),
        ({}, {"frame_bytes": 4}, "nothing to hash"),
        ({}, {"gap_bytes": -1}, "--gap-bytes takes 0..255"),
        ({}, {"frame_bytes": 64, "traffic": "x"}, "not both"),
        ({}, {"message_bytes": 64, "traffic": "x"}, "not both"),
        ({"feed": "lanes"}, {"line_rate": "1G"}, "needs --feed packets"),
        ({"width": 64}, {"line_rate": "25G", "clock": 156.25}, "64 bits carry at most 10 Gb/s"),
    ],
)
def test_a_wrong_question_is_refused(tmp_path, space, question, message):
    with pytest.raises(ChoiceError, match=message):
        Workspace(tmp_path).pick(Space(**space), budget=0, **question)
