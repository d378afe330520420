import pytest
from playwright.sync_api import sync_playwright

from scripts.chromium import find_chromium


@pytest.fixture(scope="module")
def _browser():
    """For one module at a time, because Playwright's event loop keeps async tests from running."""
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=find_chromium(), args=quiet)


@pytest.fixture
def browser(_browser):
    yield _browser
    for context in _browser.contexts:
        context.close()
