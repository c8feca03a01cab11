import subprocess
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest

from reports.figures.drawing import draw
from reports.figures.figure import Figure, Label, Panel, Scale, Series, nth_mark

pytestmark = pytest.mark.needs("pdftotext")


def drawn_words(figure, inches=3.5):
    """Each word of the PDF with its box, the page's size, and the labels without room."""
    content, unplaced = draw(figure, "pdf", inches)
    page = ElementTree.fromstring(
        subprocess.check_output(["pdftotext", "-bbox", "-", "-"], input=content)
    ).find(".//{*}page")
    edges = ("xMin", "yMin", "xMax", "yMax")
    words = [(word.text, [float(word.get(edge)) for edge in edges]) for word in page]
    return words, (float(page.get("width")), float(page.get("height"))), unplaced


def figure_of(labels, legend=("marks",), *, is_log=False):
    panel = Panel(
        x=Scale("x", is_log),
        y=Scale("y", is_log),
        series=[Series(nth_mark(0), [label.point for label in labels])],
        labels=labels,
    )
    entries = [(text, nth_mark(index)) for index, text in enumerate(legend)]
    return Figure(panels=[panel], legend=entries, footnote="Small print. " * 12)


@pytest.mark.parametrize(("high", "inches"), [(1300, 3.5), (30_000, 2.5), (10**6, 3.5)])
def test_no_text_covers_other_text_or_leaves_the_page(high, inches):
    random = Random(high)
    labels = [Label(f"core{n}", (random.uniform(1000, high), 2**n)) for n in range(12)]
    labels += [Label("least", (1000, 1))]
    legend = [f"siphash-2-4, a long name for a series, number {n}" for n in range(9)]
    words, (width, height), unplaced = drawn_words(figure_of(labels, legend, is_log=True), inches)
    assert {label.text for label in labels} - {text for text, _ in words} == set(unplaced)
    assert len(unplaced) < 3
    for _, (left, top, right, bottom) in words:
        assert 0 <= left < right <= width
        assert 0 <= (top + bottom) / 2 <= height
    for (one, a), (other, b) in combinations(words, 2):
        # A word's box is the font's whole height, which is more than its ink.
        is_apart = a[2] <= b[0] or b[2] <= a[0] or abs(a[1] + a[3] - b[1] - b[3]) / 2 > 5
        assert is_apart, (one, other)


def test_names_stay_text():
    names = ["$x^2$", "_first", r"\input{z}", "Grøstl中"]
    labels = [Label(name, (index, index)) for index, name in enumerate(names)]
    words, _, _ = drawn_words(figure_of(labels, names))
    texts = [text for text, _ in words]
    assert [texts.count(name.replace("中", "[U+4E2D]")) for name in names] == [2] * len(names)
