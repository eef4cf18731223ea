"""A slider and a drag in the other browsers, and in Notebook 7.

Playwright needs its own builds of Firefox and WebKit, so the ones that users have are driven
through the two WebDriver standards.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import nbformat
import pytest
import websocket
from lab import IS_IDLE, SilentKernelError, free_port, jupyterlab
from lessons import notebook_of

EXPLORER = """
import linedu
from linedu import pictures as draw
three = linedu.labelled([[3, 3], [4, 3], [1, 1]], [1, 1, -1], window=((-1, 5), (-1, 5)))

def scene(points, rate):
    run = linedu.perceptron(rate * points.X, points.y)
    plane = draw.boundary_panel(points, run).moves("points")
    summary = f"{rate} {points.X[2].round().tolist()}"
    return linedu.Scene(plane, steps=len(run.weights) - 1, summary=summary)

linedu.explore(scene, points=linedu.Points(three), rate=linedu.slider("rate", 1, 1, 9))
"""
HELPERS = """
const stage = document.querySelector(".linedu-stage")?.shadowRoot;
const holder = stage?.querySelector(".linedu-panels > div");
const slider = document.querySelector(".linedu > .widget-slider:not(.linedu-step)");
const across = (selector, share) => {
    const { x, y, width, height } = slider.querySelector(selector).getBoundingClientRect();
    return [x + share * width, y + height / 2];
};
const pixel = (...place) => {
    const { box, limits, size } = holder.panel;
    const [x, y] = place.map((value, i) =>
        box[i] + (value - limits[i]) / (limits[i + 2] - limits[i]) * (box[i + 2] - box[i]));
    const on = new DOMPoint(x, size[1] - y).matrixTransform(holder.firstChild.getScreenCTM());
    return [on.x, on.y];
};
"""
# The shapes alone: the ids in an SVG change even where the picture does not.
SHAPES = "[...holder.querySelectorAll('path')].map(path => path.getAttribute('d')).join()"


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited for 90 seconds"
        time.sleep(0.1)
    return result


def program(*names):
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        report = pytest.fail if os.environ.get("LINEDU_REQUIRE_BROWSER") else pytest.skip
        report(f"{' or '.join(names)} was not found on PATH")
    return found


@contextmanager
def listening(*command, home):
    """Run a command with a free port for its `{port}`, and yield that port once it is open."""
    port = free_port()

    def is_open():
        assert process.poll() is None, f"{command[0]} has ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    process = subprocess.Popen(
        [part.replace("{port}", str(port)) for part in command],
        env=os.environ | {"HOME": str(home)},
        start_new_session=True,
    )
    try:
        until(is_open)
        yield port
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait(30)


def mouse_actions(start, end):
    first, last = (
        {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 100}
        for x, y in (start, end)
    )
    down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    return [{"type": "pointer", "id": "mouse", "actions": [first, down, last, up]}]


class Firefox:
    """WebDriver BiDi, which Firefox speaks without a driver."""

    def __init__(self, connection):
        self.connection = connection
        self.ask("session.new", capabilities={})
        self.tab = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **params):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.connection.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.ask("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, script):
        target = {"context": self.tab}
        reply = self.ask("script.evaluate", expression=script, target=target, awaitPromise=False)
        assert reply["type"] == "success", reply
        return reply["result"]["value"]

    def drag(self, start, end):
        self.ask("input.performActions", context=self.tab, actions=mouse_actions(start, end))


class WebKit:
    """WebDriver over HTTP."""

    def __init__(self, connection):
        self.connection, self.session = connection, "/session"
        self.session += "/" + self.ask("", capabilities={})["sessionId"]
        self.ask("/window/rect", width=1280, height=900)

    def ask(self, path, **params):
        self.connection.request("POST", self.session + path, json.dumps(params))
        reply = self.connection.getresponse()
        value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    def goto(self, url):
        self.ask("/url", url=url)

    def evaluate(self, script):
        return self.ask("/execute/sync", script=f"return {script}", args=[])

    def drag(self, start, end):
        self.ask("/actions", actions=mouse_actions(start, end))


class Chromium:
    def __init__(self, page):
        self.goto, self.evaluate, self.mouse = page.goto, page.evaluate, page.mouse

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=5)
        self.mouse.up()


@pytest.fixture(scope="module")
def address_of(tmp_path_factory):
    """The address of a new notebook. One server gives both JupyterLab and Notebook 7."""
    folder = tmp_path_factory.mktemp("hosts")
    exposed = "--JupyterNotebookApp.expose_app_in_browser=True"
    with jupyterlab(folder, exposed) as (address, token):

        def new(page, name):
            name += secrets.token_hex(4)  # a test that is run again needs a new kernel
            nbformat.write(notebook_of(EXPLORER), folder / f"{name}.ipynb")
            return f"{address}/{page}/{name}.ipynb?token={token}"

        yield new


def use_an_explorer(browser, url):
    def read(expression):
        script = f"(() => {{ {HELPERS} return JSON.stringify(({expression}) ?? null) }})()"
        return json.loads(browser.evaluate(script))

    def wait_for(summary):
        until(lambda: read("stage?.querySelector('.linedu-words > b').textContent") == summary)

    def drag(path):
        def is_still():
            before = read(path)
            time.sleep(0.3)
            return before == read(path)

        read("holder.scrollIntoView({ block: 'center' })")
        until(is_still)
        browser.drag(*read(path))

    browser.goto(url)
    try:
        until(lambda: read(IS_IDLE))
    except AssertionError:
        raise SilentKernelError from None
    read("void jupyterapp.commands.execute('notebook:run-all-cells')")
    wait_for("1 [1.0, 1.0]")
    pictures = [read(SHAPES)]
    drag("[across('[role=slider]', 0.5), across('.noUi-target', 1)]")
    wait_for("9 [1.0, 1.0]")
    pictures.append(read(SHAPES))
    drag("[pixel(1, 1), pixel(1, 2)]")
    wait_for("9 [1.0, 2.0]")
    pictures.append(read(SHAPES))
    assert len(set(pictures)) == 3


def test_firefox(address_of, tmp_path):
    command = program("firefox-esr", "firefox"), "--headless", "--profile", str(tmp_path)
    with listening(*command, "--remote-debugging-port={port}", home=tmp_path) as port:
        session = f"ws://127.0.0.1:{port}/session"
        with closing(websocket.create_connection(session, 90, suppress_origin=True)) as connection:
            use_an_explorer(Firefox(connection), address_of("lab/workspaces/f/tree", "firefox"))


def test_webkit(address_of, tmp_path):
    driver = program("WebKitWebDriver")
    command = program("xvfb-run"), "--auto-servernum", driver, "--port={port}"
    with (
        listening(*command, home=tmp_path) as port,
        closing(HTTPConnection("127.0.0.1", port, timeout=90)) as connection,
    ):
        use_an_explorer(WebKit(connection), address_of("lab/workspaces/w/tree", "webkit"))


def test_notebook_7(browser, address_of):
    with browser.new_page() as page:
        use_an_explorer(Chromium(page), address_of("notebooks", "notebook"))
        assert page.locator("body").get_attribute("data-notebook") == "notebooks"
