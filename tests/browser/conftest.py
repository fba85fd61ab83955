"""The page and the report, end to end in a headless browser. They need pytest and playwright."""

import pytest
from driver import DESK, Player, Server, analyse, launch
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def context(browser):
    size = {"width": DESK[0], "height": DESK[1]}
    # Animations only cost time here. Firefox cannot be told to do without them.
    motion = {"reduced_motion": "reduce"} if browser.browser_type.name == "chromium" else {}
    context = browser.new_context(viewport=size, has_touch=True, **motion)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    context.close()
    assert errors == []


@pytest.fixture
def player(context, server):
    return Player(context, server.address)


@pytest.fixture
def read_report(context, tmp_path):
    def read(games, *options):
        path = tmp_path / "review.html"
        path.write_text(analyse(games, "--nodes=5000", "--format=html", *options), encoding="utf-8")
        return Player(context, path.as_uri())

    return read
