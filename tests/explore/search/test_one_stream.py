"""Which designs with one stream over several cores `pick` considers, and in which order."""

import pytest

from explore import Space, Variant, Workspace
from explore.design import Design
from explore.results.measured import blank_row
from explore.results.rates import add_rates, several_streams

RINGS = {"arch": "interleaved", "final": "shared", "adder": "tuned", "depth": 4}


def contenders(folder, axes, **question):
    pick = Workspace(folder).pick(Space(**RINGS, **axes), budget=0, **question)
    return [design.variant for design in pick.contenders]


@pytest.mark.parametrize(
    ("rate", "clock", "width", "cores"),
    [("10G", 156.25, 64, 1), ("10G", 100, 128, 2), ("40G", 170, 256, 4), ("40G", 156.25, 512, 4)],
)
def test_a_link_gets_the_least_width_and_the_fewest_cores(tmp_path, rate, clock, width, cores):
    found = contenders(tmp_path, {}, line_rate=rate, clock=clock)
    assert (found[0].width, found[0].cores) == (width, cores)
    assert {(variant.width, variant.stream_count) for variant in found} == {(width, 1)}


def test_one_stream_takes_in_the_ordinary_core_and_every_width(tmp_path):
    found = contenders(tmp_path, {"streams": "one", "cores": "1,2"}, minimize="luts")
    assert found[0] == Variant(**RINGS)
    assert {variant.width for variant in found} == {64, 128, 256, 512}
    assert {variant.stream_count for variant in found} == {1}


def test_only_separate_streams_are_summed_and_that_is_said():
    separate, one = (blank_row(Design(Variant(cores=4, width=w)).point) for w in (64, 256))
    for row in (separate, one):
        row.fmax_mhz = 100
        add_rates(row, {"cycles_per_byte": 0.5}, None)
    assert (separate.gbps, one.gbps) == pytest.approx((6.4, 1.6))
    assert "separate streams" in several_streams([one, separate])
    assert several_streams([one]) is None
