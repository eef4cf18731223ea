"""From a path to lesson 11's pictures, in real JupyterLab: `python tests/benchmarks/tables.py`."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

import numpy as np
import pandas as pd
import psutil
from lab import Tab, chromium, jupyterlab
from lessons import explorer_cells, read

from linedu.command.launch import PROMPT_REPLIES


def write_table(path, rows):
    """Nine features, and two classes that overlap."""
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(rows, 9)).round(4), columns=list("abcdefghi"))
    table["kind"] = np.where(table.sum(axis=1) + random.normal(size=rows) > 0, "yes", "no")
    (table.to_excel if path.suffix == ".xlsx" else table.to_csv)(path, index=False)


def seconds_to_pictures(tab, cells, path, rows):
    picker = tab.page.locator(".linedu-picker")
    picker.get_by_role("textbox").fill(str(path))
    for cell in cells:
        tab.page.wait_for_timeout(300)
        if cell == cells[0]:
            shown, started = tab.explorer(cell), time.perf_counter()
            picker.get_by_role("button", name="open").dispatch_event("click")
        else:
            started, shown = time.perf_counter(), tab.explorer(cell)
        shown.panels.get_by_text(f"of {rows:,} rows").wait_for(timeout=120_000)
        yield time.perf_counter() - started


if __name__ == "__main__":
    notebook = read("11")
    print(
        "| file | rows | first picture | perceptron | descent | kernel |\n|---|---|---|---|---|---|"
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(folder, PROMPT_REPLIES) as server,
        chromium() as browser,
    ):
        for kind, rows in ("csv", 10_000), ("csv", 100_000), ("xlsx", 100_000), ("csv", 1_000_000):
            write_table(path := Path(folder, f"table.{kind}"), rows)
            tab = Tab(browser, server, folder, notebook)
            tab.run()
            times = [
                f"{s:.1f} s"
                for s in seconds_to_pictures(tab, explorer_cells(notebook)[:3], path, rows)
            ]
            memory = (
                psutil.Process(int(tab.python("import os; print(os.getpid())"))).memory_info().rss
            )
            print(
                f"| {kind} | {rows:,} | {' | '.join(times)} | {memory / 1e9:.1f} GB |", flush=True
            )
            tab.close()
