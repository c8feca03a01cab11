"""The parsers, on real reports from Vivado 2015.4 to 2025.1."""

import json
import re

import pytest

from flows.plan import FlowError
from flows.vivado import reports


def timing(text):
    found = reports.read_timing(text)
    return found._asdict() | {"clocks": {n: clock._asdict() for n, clock in found.clocks.items()}}


READERS = {
    "utilization": lambda text: reports.read_utilization(text).used._asdict(),
    "timing_summary": timing,
    "power": lambda text: {
        name: getattr(reports.read_power(text), name) for name in ("total_w", "dynamic_w")
    },
    "route_status": lambda text: reports.read_route_status(text)._asdict(),
}


@pytest.fixture(scope="module")
def real(corpus):
    folder = corpus / "vivado" / "reports"
    files = json.loads((folder / "expected.json").read_bytes())["files"]
    assert len(files) == 31
    return {n: facts | {"text": (folder / n).read_bytes().decode()} for n, facts in files.items()}


def test_every_report_gives_its_values(real):
    for name, report in real.items():
        assert READERS[report["kind"]](report["text"]) == report["expected"], name
        if report["kind"] != "route_status":
            assert reports.header(report["text"], "Device") == report["device"]
            assert f"v.{report['vivado_version']} " in reports.header(
                report["text"], "Tool Version"
            )


def test_capacities_come_from_the_report(real):
    for name, capacity in (
        ("util_2025.1_7z020_placed.rpt", (53_200, 106_400, 140, 220)),
        ("util_2022.2_zu7ev_synth_asterisk.rpt", (230_400, 460_800, 312, 1728)),
    ):
        assert reports.read_utilization(real[name]["text"]).available == capacity


def test_ultraram_is_read_from_its_own_row(real):
    text = real["util_2022.2_zu7ev_synth_asterisk.rpt"]["text"]
    assert reports.read_utilization(text).urams == 0
    assert reports.read_utilization(re.sub(r"(\| URAM +\| +)0", r"\g<1>5", text)).urams == 5


def test_a_report_that_is_cut_off_is_an_error(real):
    for report in real.values():
        text = report["text"].rstrip()
        # The paths after the tables have no closing mark, so a cut between two cannot be seen.
        cuts = [n for n in range(0, len(text) - 1, len(text) // 60) if text[n - 1] != "\n"]
        tables = text.find("| Timing Details") % len(text)
        cuts += [n + 1 for n in range(tables - 1) if text[n] == "\n"][::3]
        for cut in cuts:
            with pytest.raises(FlowError, match="cut off"):
                READERS[report["kind"]](text[:cut])


def test_a_report_of_another_kind_is_an_error(real):
    for report in real.values():
        for kind in READERS.keys() - {report["kind"]}:
            with pytest.raises(FlowError, match="unknown kind"):
                READERS[kind](report["text"])


@pytest.mark.parametrize(("written", "slack"), [("-1234.567", -1234.567), ("    0.000", 0)])
def test_slack_of_any_size_is_read(real, written, slack):
    text = real["timing_2021.2_zu3eg_no_io_met.rpt"]["text"].replace("    2.221", written)
    found = reports.read_timing(text)
    assert found.wns_ns == found.clocks["clk"].wns_ns == slack


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("text", ["", "ERROR: no open design\n", "| Slice LUTs | 0 |\n"])
def test_other_text_is_an_error(kind, text):
    with pytest.raises(FlowError):
        READERS[kind](text)
