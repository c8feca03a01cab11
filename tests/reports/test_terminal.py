"""Tables on a terminal and in a file."""

import sys
from collections import Counter

import pytest

from db import Row
from reports.summary import summary

LONGEST = "halfsiphash-2-4-interleaved-w32-x16-d32-plain-host-bare"


def rows():
    figures = {"luts": 123_456, "ffs": 234_567, "brams": 96, "dsps": 12, "fmax_mhz": 123.4}
    figures |= {"fmax_low": 101.1, "fmax_high": 145.6, "gbps": 123.45, "gbps_single": 12.34}
    figures |= {"mbps_per_lut": 1.23, "mpps": 1234.56, "latency_ns": 12_345}
    marks = {"basis": "estimated", "status": "no-fit", "stale": True}
    return [
        Row(variant=LONGEST, axes={"target": "ecp5-85f-5g", "flow": "open"}, **marks, **figures),
        Row(variant="mine", axes={"target": "xc7z020", "flow": "vivado"}, is_own=True, luts=5),
    ]


@pytest.mark.parametrize("traffic", [False, True])
def test_a_terminal_gets_every_figure_and_mark_within_its_width(monkeypatch, traffic):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: False)
    header, *redirected = summary(rows(), traffic=traffic).splitlines()
    assert len(redirected) == 2

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    narrow = summary(rows(), traffic=traffic)
    assert max(map(len, narrow.splitlines())) <= 80
    figure_headings = header.partition("basis")[2]
    assert Counter(" ".join([figure_headings, *redirected]).split()) <= Counter(narrow.split())
    heading, _, _, first_figures = narrow.splitlines()[:4]
    assert heading.index("MHz") + len("MHz") == first_figures.index("~123.4 ") + len("~123.4")

    monkeypatch.setenv("COLUMNS", "250")
    assert summary(rows(), traffic=traffic).splitlines() == [header, *redirected]
