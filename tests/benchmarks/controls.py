"""Time every slider and drag in real JupyterLab, beside the peers. Prints Markdown.

python tests/benchmarks/controls.py [--plain] [--hub] [peers] [LESSON_NUMBER…] [GESTURE…]

The server is the one that `linedu open` starts or, with --plain, that of `jupyter lab`.
--hub adds 80 ms to each round trip. The gestures are click, sweep, key and drag.
"""

import sys
import tempfile
import time
from collections import namedtuple
from contextlib import redirect_stdout
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from delay import delayed
from lab import Shown, Tab, chromium, jupyterlab
from lessons import NUMBERS, executed, explorer_cells, notebook_of, solved
from peers import FIGURES, SETUP
from stopwatch import DEBUGGING_PORT, clicks, dragging, key_presses, rest, sweep

from linedu import Points
from linedu.command.launch import PROMPT_REPLIES

GESTURES = "click", "sweep", "key", "drag"
SETTLING, REST = 2000, 3000  # ms
Row = namedtuple("Row", "gesture name value peer")


def opened(lab, notebook):
    """Run a notebook before it is all drawn, and JupyterLab 4.7 polls for 1,000 frames."""
    tab = Tab(*lab, notebook)
    tab.page.wait_for_timeout(SETTLING)
    return tab


def figure_times(lab, figure, inputs):
    """The ms for a key on each slider and for a click, a sweep's rate, and the ms for a drag."""
    tab = opened(lab, notebook_of(SETUP, figure))
    tab.run()
    area = tab.scrolled_to(1, ".jp-OutputArea")
    step, rate = (Shown(area).handle(label) for label in ("step", "rate"))
    tab.page.wait_for_timeout(REST)
    click = clicks(area, rate, inputs, pause=200)
    tab.page.wait_for_timeout(400)  # after a click, a plain slider's handle is still gliding
    pictures = sweep(area, rate)
    tab.page.wait_for_timeout(500)
    keys = [key_presses(area, handle, inputs, quiet=REST) for handle in (step, rate)]
    drag = None
    if figure is FIGURES["bqplot"]:
        start = area.locator(".dot").last.bounding_box()
        drag = dragging(area, (start["x"] + 4, start["y"] + 4), inputs)
    tab.close()
    return *keys, click, pictures, drag


def beside(value, peer):
    return f"{value:.0f} ms ({value / peer:.2f}×)" if peer else f"{value:.0f} a second"


def peers(lab):
    times = {name: figure_times(lab, figure, 16) for name, figure in FIGURES.items()}
    print("| | key: step | key: rate | click: rate | sweep: rate |\n|---|---|---|---|---|")
    for name, row in times.items():
        print(f"| {name} | {' | '.join(map(beside, row, [*times['bqplot'][:3], None]))} |")


def course(lab, near, numbers, gestures):
    """A row for each gesture. The machine's speed drifts, so bqplot is timed every few lessons."""
    print("\n| Run All | first explorer | whole lesson | bqplot: keys, click, drag |")
    print("|---|---|---|---|")
    rows = []
    for place, number in enumerate(numbers):
        if place % 3 == 0:
            step, rate, click, _, drag = figure_times(near, FIGURES["bqplot"], 16)
        (first, whole), timings = lesson(lab, number, gestures)
        bqplot = f"{step:.0f}, {rate:.0f}, {click:.0f}, {drag:.0f} ms"
        print(f"| {number} | {first:.1f} s | {whole:.1f} s | {bqplot} |", flush=True)
        peer = {"key: step": step, "key: other": rate, "click": click, "drag": drag}
        rows += [Row(*timing, peer.get(timing[0])) for timing in timings]
    return rows


def lesson(lab, number, gestures):
    """Seconds to the first and the last explorer, and a (gesture, name, value) for each control."""
    notebook, rows = solved(number), []
    tab = opened(lab, notebook)
    started = time.perf_counter()
    tab.page.evaluate(
        "void jupyterapp.commands.execute('notebook:run-all-cells').then(() => (window.ran = true))"
    )
    tab.page.wait_for_function("document.querySelector('.linedu-stage')", polling=20)
    first = time.perf_counter() - started
    tab.page.wait_for_function("window.ran")
    seconds = first, time.perf_counter() - started
    with redirect_stdout(None):
        twins = executed(number)[1]  # they tell the benchmark where the points are
    for cell, twin in zip(explorer_cells(notebook), twins, strict=True):
        rows += [
            (gesture, f"{number}, cell {cell + 1}: {name}", value)
            for gesture, name, value in explorer(tab.explorer(cell), twin, gestures)
        ]
    tab.close()
    return seconds, rows


def explorer(shown, twin, gestures):
    def start_over():
        if "↺ start over" in [preset["name"] for preset in twin.presets]:
            shown.press("↺ start over")

    for slider in shown.box.locator(".widget-hslider:visible").all():
        label, handle = slider.locator("label").inner_text(), slider.get_by_role("slider")
        rest(shown.page)
        if "click" in gestures:
            yield "click", label, clicks(shown.box, handle, 3)
        if "sweep" in gestures:
            yield "sweep", label, sweep(shown.box, handle)
        if "key" in gestures:
            kind = "key: step" if label == "step" else "key: other"
            yield kind, label, key_presses(shown.box, handle, 5)
        start_over()
    for place, panel in enumerate(twin.viewer.wiring["first"]["scene"]["panels"]):
        if panel["handles"] and "drag" in gestures:
            control = twin.controls[panel["handles"][0]]
            left, bottom, right, top = panel["limits"]
            anywhere = 0.7 * left + 0.3 * right, (bottom + top) / 2
            at = control.value.points[1] if isinstance(control, Points) else anywhere
            shown.page.wait_for_timeout(200)
            yield (
                "drag",
                panel["title"],
                dragging(shown.box, shown.pixel(*map(float, at), place), 6),
            )
            start_over()


def report(rows):
    rows = [row for row in rows if row.value == row.value]  # NaN: the picture did not change
    rows.sort(key=lambda row: (row.gesture, row.value / (row.peer or -1)))
    print("\n| gesture | controls | median | worst | which |\n|---|---|---|---|---|")
    for gesture in dict.fromkeys(row.gesture for row in rows):
        group = [row for row in rows if row.gesture == gesture]
        middle, worst = (beside(row.value, row.peer) for row in (group[len(group) // 2], group[-1]))
        print(f"| {gesture} | {len(group)} | {middle} | {worst} | {group[-1].name} |")
    print("\n| gesture | control | result |\n|---|---|---|")
    for row in rows:
        print(f"| {row.gesture} | {row.name} | {beside(row.value, row.peer)} |")


if __name__ == "__main__":
    options = [] if "--plain" in sys.argv else [PROMPT_REPLIES]
    chosen = [word for word in sys.argv if word in ("peers", *NUMBERS)] or ["peers", *NUMBERS]
    gestures = [word for word in sys.argv if word in GESTURES] or GESTURES
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(folder, *options) as (address, token),
        chromium(f"--remote-debugging-port={DEBUGGING_PORT}") as browser,
    ):
        near = browser, (address, token), folder
        lab = (browser, (delayed(address, 0.08), token), folder) if "--hub" in sys.argv else near
        if "peers" in chosen:
            peers(lab)
        report(course(lab, near, [word for word in chosen if word != "peers"], gestures))
