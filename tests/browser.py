"""Real Chromium, which no page may let log an error or ask another host for anything."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

PATIENCE = 30_000  # milliseconds


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(chromium):
    context, problems = chromium.new_context(viewport={"width": 1400, "height": 900}), []
    context.set_default_timeout(PATIENCE)

    def open_page(address):
        page, own = context.new_page(), (address.partition("#")[0], "data:")
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        page.on(
            "dialog", lambda dialog: (dialog.type == "alert" and problems.append("alert"), dialog.accept())
        )
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not problems
