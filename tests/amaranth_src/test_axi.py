"""The AXI ports against an independent implementation, in Icarus, where unreset state is X."""

from pathlib import Path

import pytest

from tests.support.cocotb_bench import run_bench


@pytest.mark.needs("iverilog")
@pytest.mark.parametrize(
    "name",
    [
        "siphash-2-4-iterative-w32",
        "siphash-2-4-unrolled",
        "siphash-2-4-interleaved",
        "siphash-1-1-serial-depth8",
        "siphash-1-1-iterative-w128-x2",
    ],
)
def test_ports_follow_axi(runner, tmp_path, monkeypatch, name):
    bench = Path(__file__).with_name("axi_bench.py")
    assert run_bench(runner, monkeypatch, tmp_path, bench, name) == (4, 0)


@pytest.mark.needs("iverilog")
def test_a_core_keeps_up_with_a_10gbe_mac(runner, tmp_path, monkeypatch):
    bench = Path(__file__).with_name("line_rate_bench.py")
    assert run_bench(runner, monkeypatch, tmp_path, bench, "siphash-2-4-interleaved") == (1, 0)
