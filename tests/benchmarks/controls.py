"""Time every slider and drag in real JupyterLab, beside the peers. Prints Markdown.

python tests/benchmarks/controls.py [--plain] [LESSON_NUMBER…]

The server is the one that `linedu open` starts or, with --plain, that of `jupyter lab`.
"""

import sys
import tempfile
import time
from collections import namedtuple
from contextlib import redirect_stdout
from pathlib import Path
from statistics import mean

sys.path.append(str(Path(__file__).parents[1]))

from lab import Shown, Tab, chromium, jupyterlab
from lessons import NUMBERS, executed, explorer_cells, notebook_of, read, solved
from peers import FIGURES, SETUP
from stopwatch import dragging, jumps, key_presses, letting_go

from linedu import Points
from linedu.command.launch import PROMPT_REPLIES

PRESSES = 24
SETTLING = 2000  # ms
Row = namedtuple("Row", "kind name ms peer")


def opened(lab, notebook):
    """Run a notebook before it is all drawn, and JupyterLab 4.7 polls for 1,000 frames."""
    tab = Tab(*lab, notebook)
    tab.page.wait_for_timeout(SETTLING)
    return tab


def figure_times(lab, figure, inside_a_lesson=False, jumping=True):
    notebook, cell = (read("07"), 30) if inside_a_lesson else (notebook_of(), 0)
    notebook.cells[cell:cell] = notebook_of(SETUP, figure).cells
    tab = opened(lab, notebook)
    tab.run()
    tab.page.wait_for_timeout(SETTLING)
    area = tab.scrolled_to(cell + 1, ".jp-OutputArea")
    step, rate = (Shown(area).handle(label) for label in ("step", "rate"))
    times = [key_presses(area, step, PRESSES), key_presses(area, rate, PRESSES)]
    times += [jumps(area, rate, PRESSES)] if jumping else []
    tab.close()
    return times


def beside(ms, peer):
    return f"{ms:.0f} ms ({ms / peer:.2f}×)" if peer else f"{ms:.0f} ms"


def peers(lab):
    times = {name: figure_times(lab, figure) for name, figure in FIGURES.items()}
    for name in "linedu", "bqplot":
        times[f"{name}, inside a lesson"] = figure_times(lab, FIGURES[name], inside_a_lesson=True)
    print("| | step slider | rate slider | rate, jumping |\n|---|---|---|---|")
    for name, row in times.items():
        print(f"| {name} | {' | '.join(map(beside, row, times['bqplot']))} |", flush=True)


def course(lab, numbers):
    """A row for each control. The machine's speed drifts, so bqplot is timed around each lesson."""
    print("\n| Run All | first explorer | whole lesson | bqplot's step, rate |\n|---|---|---|---|")
    rows, after = [], figure_times(lab, FIGURES["bqplot"], jumping=False)
    for number in numbers:
        (first, whole), timings = lesson(lab, number)
        before, after = after, figure_times(lab, FIGURES["bqplot"], jumping=False)
        step, rate = map(mean, zip(before, after, strict=True))
        print(
            f"| {number} | {first:.1f} s | {whole:.1f} s | {step:.0f}, {rate:.0f} ms |", flush=True
        )
        peer = {"step slider": step, "other slider": rate, "drag": rate, "letting go": None}
        rows += [Row(kind, name, ms, peer[kind]) for kind, name, ms in timings]
    return rows


def lesson(lab, number):
    """Seconds to the first and the last explorer, and a (kind, name, ms) for each control."""
    notebook, rows = solved(number), []
    cells = explorer_cells(notebook)
    tab = opened(lab, notebook)
    started = time.perf_counter()
    tab.page.evaluate(
        "void jupyterapp.commands.execute('notebook:run-all-cells').then(() => (window.ran = true))"
    )
    tab.page.wait_for_function("document.querySelector('.linedu-stage')", polling=20)
    first = time.perf_counter() - started
    tab.page.wait_for_function("window.ran")
    seconds = first, time.perf_counter() - started
    tab.page.wait_for_timeout(SETTLING)
    with redirect_stdout(None):
        twins = executed(number)[1]  # they tell the benchmark where the points are
    for cell, twin in zip(cells, twins, strict=True):
        rows += [
            (kind, f"{number}, cell {cell + 1}: {name}", ms)
            for kind, name, ms in explorer(tab.explorer(cell), twin)
        ]
    tab.close()
    return seconds, rows


def explorer(shown, twin):
    def start_over():
        if "↺ start over" in [preset["name"] for preset in twin.presets]:
            shown.press("↺ start over")
            shown.page.wait_for_timeout(200)

    for slider in shown.box.locator(".widget-hslider:visible").all():
        label, handle = slider.locator("label").inner_text(), slider.get_by_role("slider")
        kind = "step slider" if label == "step" else "other slider"
        yield kind, label, key_presses(shown.box, handle, PRESSES // 2)
        grip, track = handle.bounding_box(), slider.locator(".noUi-target").bounding_box()
        x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
        far = track["x"] + track["width"] * (0.9 if x < track["x"] + track["width"] / 2 else 0.1)
        yield "letting go", label, letting_go(shown.box, (x, y), (far, y))
        start_over()
    for place, panel in enumerate(twin.viewer.wiring["first"]["scene"]["panels"]):
        if panel["handles"]:
            control = twin.controls[panel["handles"][0]]
            left, bottom, right, top = panel["limits"]
            anywhere = 0.7 * left + 0.3 * right, (bottom + top) / 2
            at = control.value.points[1] if isinstance(control, Points) else anywhere
            x, y = shown.pixel(*map(float, at), place)
            yield "drag", panel["title"], dragging(shown.box, (x, y), PRESSES // 2)
            start_over()
            yield "letting go", panel["title"], letting_go(shown.box, (x, y), (x + 60, y - 40))
            start_over()


def report(rows):
    rows.sort(key=lambda row: row.ms / (row.peer or 1))
    groups = {
        "step sliders": ["step slider"],
        "other sliders": ["other slider"],
        "drags": ["drag"],
        "other sliders and drags": ["other slider", "drag"],
        "letting go": ["letting go"],
    }
    print("\n| | controls | median | slowest | which |\n|---|---|---|---|---|")
    for title, kinds in groups.items():
        if group := [row for row in rows if row.kind in kinds]:
            middle, worst = (
                beside(row.ms, row.peer) for row in (group[len(group) // 2], group[-1])
            )
            print(f"| {title} | {len(group)} | {middle} | {worst} | {group[-1].name} |")
    print("\n| kind | control | time |\n|---|---|---|")
    for row in sorted(rows, key=lambda row: row.kind):
        print(f"| {row.kind} | {row.name} | {beside(row.ms, row.peer)} |")


if __name__ == "__main__":
    options = [] if "--plain" in sys.argv else [PROMPT_REPLIES]
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(folder, *options) as server,
        chromium() as browser,
    ):
        lab = browser, server, folder
        peers(lab)
        report(course(lab, [word for word in sys.argv[1:] if word != "--plain"] or NUMBERS))
