"""The product's own verification, over designs chosen to reach every branch of the generators."""

import pytest

from amaranth_src import Variant
from explore.verification.simulate import verify


def cycles(report):
    assert report["failure"] is None
    return report["cycles"]


def at_length(counts, length):
    return next(point for point in counts["lengths"] if point["bytes"] == length)


# Name; cycles per byte at best and alone; cycles for each 64-byte message.
@pytest.mark.needs("verilator")
@pytest.mark.parametrize(
    ("name", "best", "single", "message"),
    [
        ("siphash-2-4-iterative-w32-x2-depth2-plain", 4 / 8, 4 / 8, 9 * 4 + 8),
        ("siphash-1-1-iterative-digest128-plain-host-bare", 1 / 8, 1 / 8, 9 + 2),
        ("halfsiphash-3-2-iterative-pipelined-digest64-plain-messagekey", 3 / 4, 3 / 4, 17 * 3),
        ("siphash-2-4-unrolled-plain-host-bare", 1 / 8, 1 / 8, 9),
        ("halfsiphash-1-2-welte-digest64", 1 / 4, 1 / 4, 17),
        ("siphash-2-3-unrolled-shared-plain-messagekey-bare", 1 / 8, 1 / 8, 9 + 2),
        ("siphash-2-4-interleaved-lanes-digest128-plain", 1 / 8, 9 / 8, 9 + 4),
        ("siphash-3-4-interleaved-w32-lanes-depth2-plain-host-bare", 2 / 8, 7 / 8, None),
        ("halfsiphash-1-2-interleaved-lanes-pipelined-depth8-plain-bare", 1 / 4, 9 / 4, 17),
        ("siphash-2-4-serial", 32 / 8, 32 / 8, 9 * 32 + 64),
        ("siphash-1-2-serial-depth32-digest128-host-bare", 32 / 8, 32 / 8, 9 * 32 + 128),
        ("halfsiphash-2-1-serial-depth8-digest64-bare", 16 / 4, 16 / 4, 17 * 16 + 16),
    ],
)
def test_cores_are_right_and_as_fast_as_their_formulas(runner, name, best, single, message):
    counts = cycles(verify(Variant.parse(name), "verilator", runner))
    assert counts["cycles_per_byte"] == pytest.approx(best, rel=0.01)
    assert counts["cycles_per_byte_single"] == single
    if message:
        assert at_length(counts, 64)["cycles"] == message


@pytest.mark.needs("verilator")
@pytest.mark.parametrize(
    "name",
    [
        "siphash-2-4-interleaved-plain",
        "siphash-1-3-interleaved-depth2-digest128-pipelined-plain-host-messagekey-bare",
    ],
)
def test_the_front_end_keeps_the_ring_busy(runner, name):
    counts = cycles(verify(Variant.parse(name), "verilator", runner))
    assert 188 / at_length(counts, 1500)["cycles"] > 0.95
    assert counts["cycles_per_byte"] / counts["cycles_per_byte_mixed"] > 0.8


@pytest.mark.needs("verilator")
@pytest.mark.parametrize(
    "name", ["siphash-1-2-pipeline-len13-depth1-plain", "halfsiphash-1-1-pipeline-digest64-bare"]
)
def test_a_pipeline_takes_a_message_every_cycle(runner, name):
    (point,) = cycles(verify(Variant.parse(name), "verilator", runner))["lengths"]
    assert point["cycles"] == 1


@pytest.mark.needs("verilator")
def test_both_simulators_and_both_forms_agree(runner, tmp_path):
    variant = Variant.parse("halfsiphash-1-1-interleaved-lanes")
    waves = tmp_path / "waves.vcd"
    compiled = verify(variant, "verilator", runner, family="ecp5", waves=waves)
    interpreted = verify(variant, "amaranth", runner, family="ecp5")
    assert (compiled["form"], interpreted["form"]) == ("ecp5 carry cells", "portable")
    assert cycles(compiled) == cycles(interpreted)
    assert compiled["simulated_cycles"] == interpreted["simulated_cycles"]
    assert "s_axis_tdata" in waves.read_text()
