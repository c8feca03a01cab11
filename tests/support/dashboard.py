"""What a user does on the dashboard, and what the page then shows."""

import csv
import io
from xml.etree import ElementTree

from playwright.sync_api import expect

from explore import Space

ZOOM_OUT = "[data-zoom-out=trade-off-plot]"
THREE = "iterative,unrolled,interleaved"
ON_85F = Space(target="ecp5-85f")


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path().read_text()


def listed(page):
    return list(csv.DictReader(io.StringIO(downloaded(page, "#csv"))))


def names(rows):
    return [row["variant"] for row in rows]


def choose(page, axis, value):
    page.locator(f"fieldset[name={axis}]").get_by_role("button", name=value, exact=True).click()


def zoom_in(page, x, y):
    page.mouse.move(x - 60, y - 40)
    page.mouse.down()
    page.mouse.move(x + 60, y + 40, steps=2)
    page.mouse.up()
    expect(page.locator(ZOOM_OUT)).to_be_visible()


def svg_texts(page, plot):
    svg = ElementTree.fromstring(downloaded(page, f"[data-save={plot}]"))
    return ["".join(text.itertext()) for text in svg.findall(".//{*}text")]
