"""Time every slider and drag in real JupyterLab, beside the peers. Prints Markdown.

python tests/benchmarks/controls.py [--plain] [LESSON_NUMBER…]

The server is the one that `linedu open` starts or, with --plain, that of `jupyter lab`.
"""

import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).parents[1]))

from lab import Shown, Tab, chromium, jupyterlab
from lessons import NUMBERS, executed, explorer_cells, notebook_of, read, solved
from peers import FIGURES, SETUP
from stopwatch import dragging, jumps, key_presses, letting_go

from linedu import Points
from linedu.command.launch import PROMPT_REPLIES

PRESSES = 24
SETTLING = 2000  # ms


def opened(lab, notebook):
    """Run a notebook before it is all drawn, and JupyterLab 4.7 polls for 1,000 frames."""
    tab = Tab(*lab, notebook)
    tab.page.wait_for_timeout(SETTLING)
    return tab


def figure_times(lab, figure, inside_a_lesson=False):
    notebook, cell = (read("07"), 30) if inside_a_lesson else (notebook_of(), 0)
    notebook.cells[cell:cell] = notebook_of(SETUP, figure).cells
    tab = opened(lab, notebook)
    tab.run()
    tab.page.wait_for_timeout(SETTLING)
    area = tab.scrolled_to(cell + 1, ".jp-OutputArea")
    tab.page.wait_for_timeout(1000)
    step, rate = (Shown(area).handle(label) for label in ("step", "rate"))
    times = (
        key_presses(area, step, PRESSES),
        key_presses(area, rate, PRESSES),
        jumps(area, rate, PRESSES),
    )
    tab.close()
    return times


def peers(lab):
    """Print the table, and return bqplot's times."""
    times = {name: figure_times(lab, figure) for name, figure in FIGURES.items()}
    for name in "linedu", "bqplot":
        times[f"{name}, inside a lesson"] = figure_times(lab, FIGURES[name], inside_a_lesson=True)
    print("| | step slider | rate slider | rate, jumping |\n|---|---|---|---|")
    for name, row in times.items():
        cells = (
            f"{ms:.0f} ms ({ms / peer:.2f}×)" for ms, peer in zip(row, times["bqplot"], strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return times["bqplot"]


def lesson(lab, number):
    """Seconds to the first and the last explorer, and a (kind, name, ms) for each control."""
    notebook, rows = solved(number), []
    cells = explorer_cells(notebook)
    tab = opened(lab, notebook)
    started = time.perf_counter()
    tab.page.evaluate(
        "void jupyterapp.commands.execute('notebook:run-all-cells').then(() => (window.ran = true))"
    )
    tab.page.locator(".linedu-words").first.wait_for(state="attached")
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
        shown.press("↺ start over")
        shown.page.wait_for_timeout(200)

    for slider in shown.box.locator(".widget-hslider:visible").all():
        label, handle = slider.locator("label").inner_text(), slider.get_by_role("slider")
        yield (
            "step slider" if label == "step" else "other slider",
            label,
            key_presses(shown.box, handle, PRESSES // 3),
        )
        near, far = handle.bounding_box(), slider.locator(".noUi-target").bounding_box()
        start = near["x"] + near["width"] / 2, near["y"] + near["height"] / 2
        end = (
            far["x"] + far["width"] * (0.9 if start[0] < far["x"] + far["width"] / 2 else 0.1),
            start[1],
        )
        yield "letting go", label, letting_go(shown.box, start, end)
        if twin.controls:
            start_over()
    for place, panel in enumerate(twin.viewer.wiring["first"]["scene"]["panels"]):
        if panel["handles"]:
            control, (left, bottom, right, top) = (
                twin.controls[panel["handles"][0]],
                panel["limits"],
            )
            at = (
                control.value.points[1]
                if isinstance(control, Points)
                else (0.7 * left + 0.3 * right, (bottom + top) / 2)
            )
            x, y = shown.pixel(*map(float, at), place)
            yield "drag", panel["title"], dragging(shown.box, (x, y), PRESSES // 3)
            start_over()
            yield "letting go", panel["title"], letting_go(shown.box, (x, y), (x + 60, y - 40))
            start_over()


def report(rows, bqplot):
    groups = {
        "step sliders": (["step slider"], bqplot[0]),
        "other sliders": (["other slider"], bqplot[1]),
        "drags": (["drag"], bqplot[1]),
        "other sliders and drags": (["other slider", "drag"], bqplot[1]),
        "letting go": (["letting go"], None),
    }
    print("\n| | controls | median | slowest | which |\n|---|---|---|---|---|")
    for title, (kinds, peer) in groups.items():
        if group := sorted((ms, name) for kind, name, ms in rows if kind in kinds):
            middle, slowest = (
                f"{ms:.0f} ms" + (f" ({ms / peer:.2f}×)" if peer else "")
                for ms in (median(ms for ms, _ in group), group[-1][0])
            )
            print(f"| {title} | {len(group)} | {middle} | {slowest} | {group[-1][1]} |")
    print("\n| kind | control | ms |\n|---|---|---|")
    for kind, name, ms in sorted(rows, key=lambda row: (row[0], -row[2])):
        print(f"| {kind} | {name} | {ms:.0f} |")


if __name__ == "__main__":
    options = [] if "--plain" in sys.argv else [PROMPT_REPLIES]
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(folder, *options) as server,
        chromium() as browser,
    ):
        lab, rows = (browser, server, folder), []
        bqplot = peers(lab)
        print("\n| Run All | first explorer | whole lesson |\n|---|---|---|")
        for number in [word for word in sys.argv[1:] if word != "--plain"] or NUMBERS:
            (first, whole), timings = lesson(lab, number)
            print(f"| {number} | {first:.1f} s | {whole:.1f} s |", flush=True)
            rows += timings
        report(rows, bqplot)
