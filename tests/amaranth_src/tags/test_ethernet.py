"""Tagging cores against independent peers, in Icarus, where unreset state is X."""

from pathlib import Path

import pytest

from tests.support.cocotb_bench import run_bench

AT_LINE_RATE, UNDER_STALLS = "at_line_rate", "survive_stalls"


@pytest.mark.needs("iverilog")
@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("siphash-2-4-interleaved-tagcheck", [AT_LINE_RATE, UNDER_STALLS]),
        ("siphash-2-4-unrolled-shared-tagappend", [AT_LINE_RATE, UNDER_STALLS]),
        ("siphash-2-4-iterative-w32-tagcheck-markbad", [UNDER_STALLS]),
    ],
)
def test_frames_pass_between_independent_peers(runner, tmp_path, monkeypatch, name, tests):
    bench = Path(__file__).with_name("ethernet_bench.py")
    assert run_bench(runner, monkeypatch, tmp_path, bench, name, tests) == (len(tests), 0)
