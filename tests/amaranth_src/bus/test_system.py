"""Both buses against independent masters, on one clock or two, in Icarus: unreset state is X."""

from pathlib import Path

import pytest

from amaranth_src import ChoiceError, Variant
from amaranth_src.variant import combinations
from tests.support.cocotb_bench import run_bench


@pytest.mark.needs("iverilog")
@pytest.mark.parametrize(
    ("options", "scenarios"),
    [
        ("iterative-registers-wishbone", 4),
        ("serial-depth8-registers-wishbone", 4),
        ("iterative-wishbone-clocks2", 15),
        ("iterative-registers-clocks2", 21),
    ],
)
def test_the_bus_follows_its_protocol(runner, tmp_path, monkeypatch, options, scenarios):
    bench, name = Path(__file__).with_name("system_bench.py"), f"halfsiphash-1-1-{options}"
    assert run_bench(runner, monkeypatch, tmp_path, bench, name) == (scenarios, 0)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("siphash-2-4-interleaved-registers", "lanes idle"),
        ("siphash-2-4-pipeline-registers", "a whole message in each cycle"),
        ("siphash-2-4-serial-w64-registers", "give --width 32"),
        ("siphash-2-4-serial-registers-host", "where the core is to pad"),
        ("siphash-2-4-serial-registers-messagekey", "no stream to carry a key"),
        ("siphash-2-4-serial-registers-bare", "written over a bus"),
        ("siphash-2-4-serial-bare-clocks2", "the second clock is the bus's"),
        ("sha256-registers", "takes --feed packets"),
    ],
)
def test_a_senseless_combination_is_refused_with_its_reason(name, reason):
    with pytest.raises(ChoiceError, match=reason):
        Variant.parse(name)


def test_a_processor_feed_implies_its_width_and_leaves_that_of_others():
    assert Variant(arch="serial").replace(feed="registers").width == 32
    found = combinations({"arch": ["serial"], "feed": ["packets", "registers"]})
    assert [(each.feed, each.width) for each in found] == [("packets", 64), ("registers", 32)]
