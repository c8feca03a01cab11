import re
from decimal import Decimal

import pytest

from db.published import PUBLISHED
from db.published.record import block_rate

#: The file of each table's paper, the start of its header line, and which such line it is.
SOURCES = {
    "welte-2": ("welte-siphash-fpga", "Board\tAlgorithm\tMax", 0),
    "welte-3": ("welte-siphash-fpga", "Board\tAlgorithm\tSipHash", 0),
    "welte-4": ("welte-siphash-fpga", "Algorithm\tThroughput", 0),
    "tillich-1": ("tillich-sha3-candidates", "Implementation\tBlock", 0),
    "tillich-2": ("tillich-sha3-candidates", "Implementation\tBlock", 1),
    "farahmand-1": ("farahmand-zynq-testbed", "Algorithm\tMax Freq. Static", 0),
    "farahmand-2": ("farahmand-zynq-testbed", "Algorithm\tI/O", 0),
    "farahmand-3": ("farahmand-zynq-testbed", "Algorithm\tMax Freq. Exp", 0),
    "farahmand-4": ("farahmand-zynq-testbed", "Input Size (KB)", 0),
    "szefer-3": ("szefer-ptab-perm", "Implementation\tFPGA", 0),
    "szefer-4": ("szefer-ptab-perm", "Implementation\tFPGA", 1),
}
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def figures(row):
    cells = (value for name, value in row.items() if name not in ("label", "algorithm", "device"))
    return [number for cell in cells for number in NUMBER.findall(str(cell))]


def paper_text(corpus, name):
    return (corpus / "papers" / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", SOURCES)
def test_every_cell_is_as_the_paper_prints_it(corpus, name):
    file, header, index = SOURCES[name]
    block = re.findall(rf"^{re.escape(header)}.*\n((?:.+\n)+)", paper_text(corpus, file), re.M)
    names = 2 if name.startswith(("szefer", "welte-2", "welte-3")) else 1
    printed = [line.replace(",", "").split("\t")[names:] for line in block[index].splitlines()]
    expected = [NUMBER.findall(" ".join(cells)) for cells in printed]
    assert [figures(row) for row in PUBLISHED[name].printed] == expected


def test_tings_clocks_and_rates_are_in_its_text(corpus):
    text = paper_text(corpus, "ting-sha256")
    for row in PUBLISHED["ting"].printed:
        assert re.search(rf"\b{row['fmax_mhz']} ?MHz", text)
        assert f" {row['mbytes_per_s']} MB/s" in text


def test_exactly_these_rows_do_not_add_up():
    flagged = {
        name: numbers
        for name, table in PUBLISHED.items()
        if (numbers := [n for n, row in enumerate(table.rows, 1) if row["flags"]])
    }
    assert flagged == {
        "welte-3": [3, 7, 8, 12, 17],
        "farahmand-1": [3, 6, 8, 9, 10],
        "farahmand-3": [6],
        "szefer-3": [1, 2, 3, 4, 5],
    }


@pytest.mark.parametrize(
    ("name", "label", "column", "printed", "computed"),
    [
        ("farahmand-1", "Keccak", "formula_gbps", "5.292", "5.581"),
        ("farahmand-1", "ECHO", "formula_gbps", "5.999", "5.973"),
        ("farahmand-1", "Hamsi", "board_mhz", "124.9", "120.2"),
        ("szefer-3", "Szefer et al.", "mbps", "2600", "2,560"),
        ("szefer-3", "Helion", "mbps_per_slice", "11.67", "11.75"),
    ],
)
def test_a_flagged_cell_is_not_corrected(name, label, column, printed, computed):
    (row,) = (row for row in PUBLISHED[name].rows if row["label"] == label)
    assert str(row[column]) == printed
    assert computed in row["flags"][0]


@pytest.mark.parametrize(("gbps", "passes"), [("5.358", True), ("5.353", True), ("5.361", False)])
def test_a_check_allows_for_the_rounding_of_its_inputs(gbps, passes):
    row = {"block_bits": 512, "cycles_per_block": 1, "fmax_mhz": Decimal("10.46")}
    assert (block_rate("gbps")(row | {"gbps": Decimal(gbps)}) is None) == passes
