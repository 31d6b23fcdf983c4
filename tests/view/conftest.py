import itertools

import pytest

from navkg import view_html
from tests.view.programs import program

# Chromium's own background requests have no place in a test.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")  # not the session: Playwright's event loop would get in the way of async tests
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_view(browser, tmp_path):
    """Opens a project's page. The test fails if the page makes a request, opens a dialog or logs any problem."""
    contexts, problems, numbers = [], [], itertools.count()

    def open_page(kb, address="", html=view_html, **options):
        file = tmp_path / f"view-{next(numbers)}.html"
        file.write_bytes(html(kb).encode())
        contexts.append(browser.new_context(**{"viewport": {"width": 1360, "height": 860}, **options}))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.goto(file.as_uri() + address)
        page.wait_for_selector("body[data-ready]")
        page.problems = problems
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
