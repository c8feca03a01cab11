from decimal import Decimal

import pytest

from amaranth_src import ChoiceError
from db.imported import add_imported, imported_rows
from explore.imports.csv_file import read_figures
from explore.tables import build_table, published_points
from reports.tables import FORMATS


@pytest.fixture
def read(tmp_path):
    def run(content, decimal=None):
        path = tmp_path / "rows.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_figures(path, decimal)[0]

    return run


@pytest.mark.parametrize(
    "content",
    [
        "label,luts,fmax_mhz,gbps\nMüller,2397,171.4,1.25\n",
        "\ufefflabel,luts,fmax_mhz,gbps\r\nMüller,2397,171.4,1.25\r\n,,,\r\n",
        "sep=;\nlabel;luts;fmax_mhz;gbps\nMüller;2.397;171,4;1,250",
        "label\tluts\tfmax_mhz\tgbps\nMüller\t2\u202f397\t171,4\t1,25",
        'Related work, 2024\n\n,Design, LUTs ,Fmax (MHz),Gb/s\n,Müller, "2,397",171.4 MHz,1.25E+0',
        "name,area,unit,MHz,Throughput [Mbit/s],year\nMüller,2397,LUT,171.4,1250,2020",
        "label,luts,fmax_mhz,MB/s,ffs,notes\nMu\u0308ller,2397.0,171.4,156.25,N/A",
    ],
)
def test_spreadsheets_spellings_mean_the_same(read, content):
    (row,) = read(content)
    assert {name: value for name, value in row.items() if value is not None} == {
        "label": "Müller",
        "area": 2397,
        "area_unit": "LUTs",
        "fmax_mhz": Decimal("171.4"),
        "gbps": Decimal("1.25"),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label;gbps\na;1.234", "row 2: gbps '1.234' could be 1.234 or 1234; give --decimal"),
        ('label,gbps\n\na,"1,234"', "row 3: gbps '1,234' could be"),
        ("label;gbps\na;1,5\nb;2.5", "row 3: .* use one mark throughout"),
        ("label,luts,notes\na,1,234,", "row 2: it has 4 cells under 3 headings"),
        ("label,device,luts,gbps\na,907,1.2", "row 2: it has 3 cells under 4 headings"),
        ("label,luts\na,12.5", "row 2: .* not a whole number"),
        ("label,gbps\na,-1", "row 2: .* not a positive number"),
        ("label,gbps\na,NaN", "row 2: .* not a positive number"),
        ("label,gbps\na,0", "row 2: .* out of range"),
        ("label,gbps\na,1e99", "row 2: .* out of range"),
        ("label,gbps\na,5 Mb/s", "row 2: .* not in that column's unit"),
        ("label,gbps,mbps\na,1,2", "row 2: .* two different values of gbps"),
        ("label,area\na,5", "row 2: its area has no unit"),
        ("label,luts,throughput\na,5,1", "row 1: 'throughput' has no unit"),
        ("LABEL,MB/S\na,5", "row 1: .* bits or bytes"),
        ("label,mhz,fmax\na,5,5", "row 1: 'mhz' and 'fmax' both mean"),
        ("label,gbps\na,1\na,2", "row 3: row 2 has 'a' too"),
        ("label,gbps\na,1\nTotal,1", "row 3: 'Total' looks like a sum"),
        ("label,gbps\n,1", "row 2: it has no label"),
        ("label,gbps\na,", "row 2: 'a' has no figures"),
        ('label,gbps\na,1\n"b,2\nc,3', "row 3: .* quotation marks"),
        ("label,gbps\na\x1b,1", "row 2: .* control character"),
        (b"label,gbps\nM\xfcller,1", "row 2: it is not UTF-8"),
        ("a,1\nb,2", "has no header"),
        ("label,gbps\n", "no rows"),
        pytest.param("label,gbps\n" + "a" * 501 + ",1", "row 2: .* over 500", id="long cell"),
        pytest.param("label,gbps\n" + "a,1\n" * 10_001, "more than 10,000 rows", id="many rows"),
        pytest.param("a" * 5_000_001, "larger than 5 MB", id="large file"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_row_and_cause(read, content, message):
    with pytest.raises(ChoiceError, match=message):
        read(content)


@pytest.mark.parametrize(("decimal", "gbps"), [("point", "1.234"), ("comma", "1234")])
def test_the_decimal_mark_can_be_given(read, decimal, gbps):
    assert read("label;gbps\na;1.234", decimal)[0]["gbps"] == Decimal(gbps)


def test_areas_keep_their_unit(read):
    kilo, both = read("label,kGE,LUTs,Slices\na,17.7,,\nb,,900,300")
    assert (kilo["area"], kilo["area_unit"]) == (17_700, "GE")
    assert (both["area"], both["area_unit"], both["notes"]) == (900, "LUTs", "Also 300 slices.")


def test_importing_again_updates_a_row_and_keeps_the_others(read, store):
    assert add_imported(store, read("label,gbps\na,1\nb,2")) == 2
    assert add_imported(store, read("label,gbps\na,3\nc,4")) == 1
    assert [(r["label"], r["gbps"]) for r in imported_rows(store)] == [("a", 3), ("b", 2), ("c", 4)]
    add_imported(store, read("label,gbps\nd,5"), replace=True)
    assert [row["label"] for row in imported_rows(store)] == ["d"]


def test_an_imported_row_is_a_point_and_is_flagged(read, store):
    add_imported(store, read("label,luts,mhz,cpb,gbps\n'); DROP TABLE runs;--,9,100.0,0.125,9.00"))
    point = published_points(store)[-1]
    assert (point["label"], point["table"]) == ("'); DROP TABLE runs;--", "imported")
    assert (point["area"], point["gbps"]) == (9, 9)
    assert "6.40" in point["flags"][0]


def test_the_table_of_imported_rows_reads_back(read, store):
    rows = read("label,device,luts,gbps,notes\n=1+1,-2 grade,900,1.250,@home")
    add_imported(store, rows)
    assert read(FORMATS["csv"](build_table(store, "imported"))) == rows
