"""One stream over several cores, as a variant and as a whole design."""

import pytest

from amaranth_src import ChoiceError, Variant
from amaranth_src.ports import prefixes
from boards.protocol import check_served
from explore.traffic import Traffic
from explore.verification.line_rate import Link, line_rate
from explore.verification.simulate import on_bench, verify


def test_a_wide_input_implies_one_stream():
    wide = Variant(arch="interleaved", width=256, cores=5)
    assert (wide.name, wide.streams) == ("siphash-2-4-interleaved-w256-x5", "one")
    assert Variant(cores=2, streams="one").name == "siphash-2-4-iterative-w64-x2-onestream"


def test_it_has_one_set_of_ports_and_is_no_multiple_of_a_core():
    wide, separate = Variant(cores=3, streams="one"), Variant(cores=3)
    assert (prefixes(wide), wide.single_core) == ([""], wide)
    assert (len(prefixes(separate)), separate.single_core) == (3, Variant())


@pytest.mark.parametrize(
    "choices",
    [
        {"width": 256, "streams": "separate"},
        {"width": 32, "streams": "one"},
        {"width": 128, "keying": "message"},
        {"width": 128, "padding": "host"},
        {"streams": "one", "arch": "interleaved", "feed": "lanes"},
        {"streams": "one", "arch": "pipeline"},
        {"streams": "one", "arch": "welte"},
        {"width": 128, "arch": "welte"},
        {"streams": "one", "algo": "sha256"},
    ],
)
def test_what_one_stream_cannot_be_is_refused(choices):
    with pytest.raises(ChoiceError):
        Variant(**choices)


def test_no_test_bed_serves_it():
    with pytest.raises(ChoiceError, match="one stream"):
        check_served(Variant(width=128))


@pytest.mark.needs("verilator")
def test_three_small_cores_pass_verification_at_three_times_the_rate(runner):
    """Without registers the key changes in every cycle, which uses up the cores' slots for keys."""
    report = verify(Variant.parse("halfsiphash-2-4-iterative-w128-x3-bare"), "verilator", runner)
    assert report["failure"] is None
    assert "more messages than the queues hold" in report["checks"]
    assert report["cycles"]["cycles_per_byte"] == pytest.approx(2 / 4 / 3, rel=0.03)


@pytest.mark.needs("verilator")
def test_two_rings_hold_two_words_a_cycle_on_every_mix(runner):
    variant = Variant.parse("siphash-2-4-interleaved-w256-x2-plain-frame384-bare")
    traffic = Traffic(longest=384)
    with on_bench(variant, "verilator", runner, brief=True) as bench:
        assert line_rate(bench, traffic)["pace"] == 16
        link = Link(bench, traffic)
        # These sizes leave no turn to spare, and dealing by message would overload one core.
        assert link.keeps_up([380, 68] * 1500, 16)
        assert not link.keeps_up([380, 68] * 1500, 18)
