import gc
import os
import signal

import pytest
from lab import CHROMIUM, Tab, chromium, jupyterlab

# A shell's background job ignores Ctrl+C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="module", autouse=True)
def collect_garbage():
    """Warn of an unclosed resource in the file that opened it, and not in a later, stricter one."""
    yield
    gc.collect()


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


@pytest.fixture(scope="module")
def spare_pages():
    """JupyterLab takes longer to load than most tests take to run, so a file's tests share it."""
    yield (pages := [])
    for page in pages:
        page.close()


@pytest.fixture
def run_in_lab(lab, spare_pages, request):
    """Open a notebook in JupyterLab and run all of it."""
    tabs, failures = [], request.session.testsfailed

    def run(notebook, **options):
        page = spare_pages.pop() if spare_pages and not options else None
        tabs.append((tab := Tab(*lab, notebook, page=page, **options), options))
        tab.run()
        return tab

    yield run
    for tab, options in tabs:
        if tab.page.is_closed():
            continue
        if options or spare_pages or request.session.testsfailed > failures:
            tab.close()
        else:
            spare_pages.append(tab.leave())
