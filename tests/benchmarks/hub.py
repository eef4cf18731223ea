"""A class on the JupyterHub of docs/hosts.md: `python tests/benchmarks/hub.py`. Prints Markdown.

It needs the jupyterhub package, and configurable-http-proxy on PATH. So that it needs no root, all
students share this account and one password, each with a home folder of their own. They are
scripts that send a browser's messages, because real browsers would take the cores from the hub.
"""

import json
import re
import secrets
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
import psutil
import requests
import websocket

sys.path.append(str(Path(__file__).parents[1]))

from lab import free_port

RECIPE = Path(__file__).parents[2] / "docs/hosts.md"
LESSON = "02_perceptron.ipynb"
CLASS_SIZES = 1, 2, 4, 8, 16
SECONDS, FRAME = 6, 1 / 60
TRIAL = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_port = {ports[1]}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{password}"
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{folder}/{{username}}"
c.Spawner.args += ["--allow-root"]
"""
# The lesson's first explorer with points to drag: its viewer, its settings and its first point.
FIND = """
import json
from linedu import Points
shown, place = next(
    (out, place)
    for out in Out.values() if hasattr(out, "server")
    for place, control in enumerate(out.server.controls) if isinstance(control.widget, Points)
)
point = shown.server.controls[place].widget.value.points[0].tolist()
print(json.dumps([shown.viewer.model_id, shown.settings, place, point]))
"""


@contextmanager
def jupyterhub(folder):
    ports, password = [free_port() for _ in range(3)], secrets.token_hex(8)
    recipe = re.search(r"```python\n(.*?)```", RECIPE.read_text("utf-8"), re.DOTALL)[1]
    trial = TRIAL.format(ports=ports, password=password, folder=folder)
    Path(folder, "jupyterhub_config.py").write_text(
        recipe.replace("/opt/linedu", sys.prefix) + trial
    )
    with Path(folder, "log").open("w") as log:
        hub = subprocess.Popen(
            [sys.executable, "-m", "jupyterhub"], cwd=folder, stderr=log, stdout=log
        )
    try:
        address = f"http://127.0.0.1:{ports[0]}"
        wait_for(requests, f"{address}/hub/health")
        yield address, password
    finally:
        hub.terminate()
        hub.wait(120)


def wait_for(web, url):
    for _ in range(300):
        try:
            reply = web.get(url, timeout=60)
            if reply.ok and reply.url == url:
                return
        except requests.ConnectionError:
            pass
        time.sleep(1)
    raise TimeoutError(url)


class Student:
    """Logs in, and runs their own copy of the lesson."""

    def __init__(self, address, password, name):
        web, home = requests.Session(), f"{address}/user/{name}"
        web.get(f"{address}/hub/login")
        form = {"username": name, "password": password, "_xsrf": web.cookies["_xsrf"]}
        web.post(f"{address}/hub/login", form).raise_for_status()
        wait_for(web, f"{home}/lab")
        web.headers["X-XSRFToken"] = web.cookies.get("_xsrf", path=f"/user/{name}/")
        lesson = web.get(f"{home}/api/contents/my-lessons/{LESSON}").json()["content"]
        kernel = web.post(f"{home}/api/kernels").json()["id"]
        self.socket = websocket.create_connection(
            f"ws{home.removeprefix('http')}/api/kernels/{kernel}/channels",
            timeout=300,
            cookie="; ".join(f"{c.name}={c.value}" for c in web.cookies if name in c.path),
            skip_utf8_validation=True,
        )
        for cell in nbformat.from_dict(lesson).cells:
            if cell.cell_type == "code":
                self.run(cell.source)
        self.viewer, self.settings, self.control, self.point = json.loads(self.run(FIND))
        self.kernel = psutil.Process(int(self.run("import os; print(os.getpid())")))

    def send(self, kind, content):
        """Yield the kernel's messages in reply, until it is idle."""
        header = {"msg_id": secrets.token_hex(8), "msg_type": kind, "session": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(message | {"channel": "shell"}))
        while True:
            reply = json.loads(self.socket.recv())
            if reply["parent_header"].get("msg_id") == header["msg_id"]:
                if reply["content"].get("execution_state") == "idle":
                    return
                yield reply["content"]

    def run(self, code):
        replies = list(self.send("execute_request", {"code": code, "silent": False}))
        assert not [reply for reply in replies if "traceback" in reply], replies
        return "".join(reply.get("text", "") for reply in replies)

    def megabytes(self):
        """Of the server and of the kernel. Shared pages are divided among those that use them."""
        return [part.memory_full_info().pss / 1e6 for part in (self.kernel.parent(), self.kernel)]

    def drag(self):
        """Move a point without rest, one request at a time as the viewer does. Gives the waits."""
        waits, end = [], time.monotonic() + SECONDS
        while (started := time.monotonic()) < end:
            place = self.point + 0.5 * np.array([np.cos(3 * started), np.sin(3 * started)])
            gesture = {
                "control": self.control,
                "start": self.settings[self.control],
                "path": [self.point, place.tolist()],
                "scale": [0.02, 0.02],
                "released": False,
                "menus": [0],
            }
            request = {"id": 0, "settings": self.settings, "steps": [10**9], "gesture": gesture}
            data = {"method": "custom", "content": request}
            replies = self.send("comm_msg", {"comm_id": self.viewer, "data": data})
            (answer,) = (reply["data"]["content"] for reply in replies if "data" in reply)
            assert answer.get("frames"), answer
            waits.append(time.monotonic() - started)
            time.sleep(max(0, FRAME - waits[-1]))
        return waits


def processor_seconds():
    """Used so far by the hub, its proxy, the servers and the kernels."""
    return sum(sum(part.cpu_times()[:2]) for part in psutil.Process().children(recursive=True))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterhub(folder) as hub,
        ThreadPoolExecutor(max(CLASS_SIZES)) as pool,
    ):
        names = [f"student{i:02}" for i in range(max(CLASS_SIZES))]
        students = list(pool.map(lambda name: Student(*hub, name), names))
        print(
            "| dragging | median wait | 95th percentile | processor time a picture | other load |"
        )
        print("|---|---|---|---|---|")
        for size in CLASS_SIZES:
            other_load, before = psutil.cpu_percent(2), processor_seconds()
            waits = 1000 * np.concatenate(list(pool.map(Student.drag, students[:size])))
            times = (
                *np.percentile(waits, [50, 95]),
                1000 * (processor_seconds() - before) / len(waits),
            )
            print(f"| {size} |", *(f"{ms:.0f} ms |" for ms in times), f"{other_load:.0f}% |")
        server, kernel = np.mean([student.megabytes() for student in students], axis=0)
        print(f"\nEach has a server of {server:.0f} MB and a kernel of {kernel:.0f} MB.")
