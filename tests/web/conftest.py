import shutil
from contextlib import ExitStack

import pytest
from app import App
from chromium import chromium
from history import live_a_year
from program import Home
from serving import serving


@pytest.fixture(scope="module")
def browser():
    """Not kept for the session, since Playwright holds the thread's event loop."""
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def a_year(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("year").resolve())
    home.run("config", "set", "embedding_model", "none")
    live_a_year(home)
    return home.path


@pytest.fixture
def start(browser, home):
    """Serves `home`, and signs a browser in. Any script error or breach of the policy fails."""
    with ExitStack() as stack:
        apps = []

        def started(**options):
            server = stack.enter_context(serving(home))
            apps.append(App(browser, server, **options))
            stack.callback(apps[-1].page.context.close)
            return apps[-1]

        yield started
        assert [fault for app in apps for fault in app.faults] == []


@pytest.fixture
def lived_in(home, a_year):
    shutil.copytree(a_year, home.path)
    return home


@pytest.fixture
def app(lived_in, start):
    return start()
