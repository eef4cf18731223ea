"""Real JupyterLab in real Chromium, for the browser tests and the benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
SETTINGS = {
    "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
    "docmanager-extension/plugin": '{"autosave": false}',
}
# On a loaded machine JupyterLab can miss a new kernel's first "idle", so ask for another.
IS_IDLE = """(() => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    if (context?.kernelDisplayStatus == "idle") return true;
    const kernel = context?.session?.kernel;
    if (kernel?.connectionStatus == "connected") kernel.requestKernelInfo().catch(console.debug);
    return false;
})()"""
expect.set_options(timeout=30_000)


class SilentKernelError(Exception):
    """A new kernel never answered, before any of the test's own code had run."""


@contextmanager
def chromium(*options):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=options)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def jupyterlab(folder, *options):
    """Serve a folder on loopback with default settings, and yield the address and the token."""
    port, token, home = free_port(), secrets.token_hex(8), Path(folder, ".jupyter")
    for name, text in SETTINGS.items():
        path = home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"]
    command += [
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
        *options,
    ]
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_TOKEN": token}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        server.wait(30)


class Tab:
    """One notebook in a browser page: a new page, or one that an earlier tab has left."""

    def __init__(self, browser, server, folder, notebook, size=(1366, 768), touch=False, page=None):
        address, token = server
        name, viewport = secrets.token_hex(4), {"width": size[0], "height": size[1]}
        nbformat.write(notebook, Path(folder, f"{name}.ipynb"))
        self.page, self.errors = page or browser.new_page(viewport=viewport, has_touch=touch), []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        if page:
            page.set_viewport_size(viewport)
            self.command("docmanager:open", path=f"{name}.ipynb")
        else:
            self.page.goto(f"{address}/lab/workspaces/{name}/tree/{name}.ipynb?token={token}")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        try:
            self.page.wait_for_function(IS_IDLE, polling=200, timeout=60_000)
        except PlaywrightTimeout:
            self.page.close()
            raise SilentKernelError from None
        self.page.evaluate("() => { window.notebook = jupyterapp.shell.currentWidget }")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def select(self, cell):
        self.page.evaluate("i => { notebook.content.activeCellIndex = i }", cell)

    def run(self, cell=None):
        if cell is None:
            self.command("notebook:run-all-cells")
        else:
            self.select(cell)
            self.command("notebook:run-cell")

    def python(self, code):
        """What this code prints in the notebook's kernel."""
        script = """async code => {
            const { kernel } = notebook.sessionContext.session;
            const future = kernel.requestExecute({ code, silent: true });
            let printed = "";
            future.onIOPub = ({ content }) => (printed += content.text ?? content.evalue ?? "");
            await future.done;
            return printed.trim();
        }"""
        return self.page.evaluate(script, code)

    def expect_printed(self, code, text):
        """Run this code again and again, until it prints this text."""
        deadline = time.monotonic() + 30
        while (printed := self.python(code)) != text and time.monotonic() < deadline:
            self.page.wait_for_timeout(200)
        assert printed == text, printed

    def keep_busy(self, seconds):
        script = "code => void notebook.sessionContext.session.kernel.requestExecute({ code })"
        self.page.evaluate(script, f"import time; time.sleep({seconds})")

    def scrolled_to(self, cell, selector):
        self.page.evaluate("i => notebook.content.scrollToItem(i)", cell)
        part = self.page.locator(f'.jp-Cell[data-windowed-list-index="{cell}"] {selector}').first
        expect(part).to_be_visible()
        for _ in range(2):  # cells above may still be changing height
            part.evaluate("part => part.scrollIntoView({block: 'center'})")
            self.page.wait_for_timeout(150)
        return part

    def explorer(self, cell):
        """The explorer in this cell, in view."""
        return Shown(self.scrolled_to(cell, ".linedu:has(.linedu-stage)"))

    def leave(self):
        """Close the notebook, and return the page."""
        self.page.evaluate("""async () => {
            if (document.fullscreenElement) await document.exitFullscreen();
            await notebook.sessionContext.shutdown();
            notebook.dispose();
        }""")
        self.page.mouse.move(0, 0)
        return self.page

    def close(self):
        self.leave().close()


class Shown:
    """An explorer on a page."""

    def __init__(self, box):
        self.box, self.page = box, box.page
        self.summary = box.locator(".linedu-words > b")
        self.caption = box.locator(".linedu-words > div")
        self.notice = box.locator(".linedu-notice")
        self.panels = box.locator(".linedu-panels > div")

    def control(self, label):
        named = self.page.get_by_text(label, exact=True)
        return self.box.locator(".widget-inline-hbox").filter(has=named)

    def handle(self, label):
        return self.control(label).get_by_role("slider")

    def readout(self, label):
        return self.control(label).locator(".widget-readout")

    def press(self, name):
        self.box.get_by_role("button", name=name, exact=True).click()

    def click_track(self, label, share):
        track = self.control(label).locator(".noUi-base").bounding_box()
        self.page.mouse.click(track["x"] + share * track["width"], track["y"] + track["height"] / 2)

    def picture(self):
        return self.panels.evaluate_all("panels => panels.map(panel => panel.innerHTML).join()")

    def pixel(self, x, y, panel=0):
        """Where these data coordinates are on the screen."""
        script = """(holder, [x, y]) => {
            const { box, limits, size } = holder.panel;
            const at = [x, y].map((value, i) =>
                box[i] + (value - limits[i]) / (limits[i + 2] - limits[i]) * (box[i + 2] - box[i]));
            const point = new DOMPoint(at[0], size[1] - at[1]);
            const screen = point.matrixTransform(holder.firstChild.getScreenCTM());
            return [screen.x, screen.y];
        }"""
        return self.panels.nth(panel).evaluate(script, [x, y])

    def drag(self, *path, panel=0, steps=6):
        """Press at the first place, move through the others, and let go."""
        first, *others = (self.pixel(*place, panel) for place in path)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for place in others:
            self.page.mouse.move(*place, steps=steps)
        self.page.mouse.up()
