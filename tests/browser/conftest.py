import os

import pytest

from tests.browser.driver import Visitor, chromium, chromium_path, serve


@pytest.fixture(scope="session")
def browser():
    if not chromium_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture
def new_visitor(browser, server):
    visitors = []

    def arrive(url=server.url, **screen):
        visitors.append(Visitor(browser, url, **screen))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
