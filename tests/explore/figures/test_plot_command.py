import re
import subprocess
from xml.etree import ElementTree

import pytest

from benchmarks.dashboard_support import invent_mappings, invent_sweep
from db.published import PUBLISHED
from explore import Design, Space, Variant, Workspace
from explore.cli.app import run
from explore.figures import PAPER_FIGURES, paper_figure
from explore.tables import build_table

pytestmark = pytest.mark.needs("pdftotext", "pdffonts", "pdfinfo")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Workspace().store(create=True) as store:
        invent_sweep(store, Space(arch="iterative,unrolled", c="1,2", cores="1,2").designs()[0])
    return Workspace()


def poppler(*command):
    return " ".join(subprocess.check_output(command, encoding="utf-8").split())


def test_a_pdf_is_a_column_wide_with_fonts_that_publishers_take(tmp_path):
    options = [
        "--x",
        "luts",
        "--y",
        "gbps",
        "--c",
        "2",
        "--where",
        "cores<=1",
        "--clock",
        "50",
        "--message-bytes",
        "64",
    ]
    assert run(["plot", *options, "-o", "fig.pdf"]) == 0
    assert "Page size: 252 x" in poppler("pdfinfo", "fig.pdf")
    assert "TrueType" in poppler("pdffonts", "fig.pdf")
    assert "Type 3" not in poppler("pdffonts", "fig.pdf")
    text = poppler("pdftotext", "fig.pdf", "-")
    for part in ("Area (LUTs)", "siphash-2-4, unrolled", "routed", "at 50 MHz", "have 64 bytes"):
        assert part in text
    assert not re.search("siphash-1-4|estimated", text)
    run(["plot", *options, "-o", "again.pdf"])
    assert (tmp_path / "again.pdf").read_bytes() == (tmp_path / "fig.pdf").read_bytes()


def test_the_file_s_name_chooses_its_format(tmp_path):
    assert run(["plot", "-o", "new/fig.SVG", "--inches", "7"]) == 0
    assert ElementTree.parse(tmp_path / "new/fig.SVG").getroot().get("width") == "504pt"
    assert run(["plot", "welte-fig5", "-o", "fig.png"]) == 0
    assert (tmp_path / "fig.png").read_bytes().startswith(b"\x89PNG")


def test_tillich_s_figure_names_all_sixteen_and_adds_ours_apart(workspace, capsys):
    with workspace.store() as store:
        invent_mappings(store, Design(Variant.parse("jh256-bare"), "osu018"))
    assert run(["plot", "tillich-fig16", "-o", "fig.pdf"]) == 0
    text = poppler("pdftotext", "-raw", "fig.pdf", "-")
    for row in PUBLISHED["tillich-1"].rows:
        assert text.count(row["label"]) == 1 + (row["algorithm"] == "jh256")
    assert "osu018, before layout" in text
    assert "left out: 15 of 16" in capsys.readouterr().err


def test_welte_s_marks_are_the_published_rates_and_its_lines_the_model_s(store, capsys):
    total, _ = paper_figure("welte-fig6", lambda name: build_table(store, name)).panels
    marks = [point for series in total.series if series.style.shape for point in series.points]
    assert marks == [(row["cores"], float(row["gbps"])) for row in PUBLISHED["welte-3"].rows]
    curves = [point for series in total.series if not series.style.shape for point in series.points]
    modelled = build_table(store, "welte-fig6").rows
    assert curves == [(row["cores"], row["modelled_gbps"]) for row in modelled]
    run(["plot", "--help"])
    usage = "".join(capsys.readouterr().out.split())
    assert all(name in usage for name in PAPER_FIGURES)


@pytest.mark.parametrize(
    ("arguments", "status", "remedy"),
    [
        ("-o fig.jpg", 2, ".pdf, .svg or .png"),
        ("-o fig.pdf --x size", 2, "--x takes luts"),
        ("-o fig.pdf --inches nan", 2, "--inches takes"),
        ("-o fig.pdf welte-2", 2, "welte-fig5"),
        ("-o fig.pdf welte-fig5 --c 2", 2, "drop the filters"),
        ("-o fig.pdf tillich-fig16 --target ecp5-85f", 2, "cell library"),
        ("-o fig.pdf --y power_w", 1, "explore list"),
        ("-o fig.pdf --c 3", 1, "explore list"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(tmp_path, capsys, arguments, status, remedy):
    assert run(["plot", *arguments.split()]) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert remedy in line
    assert not list(tmp_path.glob("fig.*"))
