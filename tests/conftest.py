import os

import pytest
from lab import CHROMIUM, Tab, chromium, jupyterlab


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        report = pytest.fail if os.environ.get("LINEDU_REQUIRE_BROWSER") else pytest.skip
        report("Chromium was not found: install it, or set CHROMIUM to its path")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with jupyterlab(folder) as server:
        yield browser, server, folder


@pytest.fixture
def run_in_lab(lab):
    """Open a notebook in JupyterLab and run all of it."""
    tabs = []

    def run(notebook, **options):
        tabs.append(Tab(*lab, notebook, **options))
        tabs[-1].run()
        return tabs[-1]

    yield run
    for tab in tabs:
        tab.close()
