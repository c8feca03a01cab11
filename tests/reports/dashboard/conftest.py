"""The page in Chromium. Every test also fails on a console error or a network request."""

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard_support import (
    LAPTOP,
    chromium,
    invent_sweep,
    open_page,
)
from explore import Design, Space, Variant, Workspace
from explore.dashboard import write_dashboard
from explore.results.estimates import calibration as estimate
from explore.space.references import reference_designs
from tests.support.dashboard import THREE

#: It only stops a test from hanging. Playwright's own limits fail on a busy machine.
PATIENCE_MS = 180_000


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module", autouse=True)
def scalings():
    """Intervals that do not move with the calibration."""
    with pytest.MonkeyPatch.context() as patch:
        fixed = estimate.Calibration(drift_ns=0.03, clock_spread=0.02, area_spread=0.03)
        patch.setattr(estimate.Calibration, "fit", lambda samples: fixed)
        yield


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("dashboard"))
    designs = Space(arch=THREE, c="1,2", cores="1..4").designs()[0]
    with workspace.store(create=True) as store:
        invent_sweep(store, [*designs, *reference_designs(designs), Design(Variant(), "ecp5-25f")])
    write_dashboard(workspace)
    return workspace


@pytest.fixture
def visit(browser):
    problems, pages = [], []

    def visit(path, **options):
        page = browser.new_page(**{"viewport": LAPTOP} | options)
        page.set_default_timeout(PATIENCE_MS)
        pages.append(page)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        local = (path.as_uri(), "blob:", "data:")
        page.on("request", lambda sent: sent.url.startswith(local) or problems.append(sent.url))
        open_page(page, path)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture
def page(visit, workspace):
    return visit(
        workspace.path / "dashboard.html", permissions=["clipboard-read", "clipboard-write"]
    )
