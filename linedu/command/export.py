"""The lessons as web pages that need no kernel and no network."""

import gzip
import json
import re
from base64 import b64encode
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbconvert import TemplateExporter
from nbformat import NotebookNode

from linedu.command.course import lessons
from linedu.command.page.prose import markdown
from linedu.command.page.recorder import MOST_FRAMES, RECORDING
from linedu.interaction.explorer import SCRIPT, STYLE
from linedu.pictures.races import spread

PARTS = Path(__file__).with_name("page")
SIGNATURE = '<meta name="generator" content="linedu export">'
MOST_BYTES = 5_000_000
PATIENCE = 600  # seconds for a cell, with all of its frames


def export(folder: Path) -> None:
    """Write index.html and a page for each lesson. If a lesson fails, no page is written."""
    paths = lessons()
    course = [_entry(path) for path in paths]
    for name in ["index.html", *(entry["page"] for entry in course)]:
        _refuse_to_replace(folder / name)
    folder.mkdir(parents=True, exist_ok=True)
    pages = {"index.html": _page(nbformat.v4.new_notebook(), course, None)}
    for place, path in enumerate(paths):
        print(f"[{place + 1}/{len(paths)}] {path.stem} …", end=" ", flush=True)
        try:
            page = pages[course[place]["page"]] = _page(_recorded(path), course, place)
        except Exception as error:
            print("failed", flush=True)
            reason = f"{type(error).__name__}: {error}"
            if isinstance(error, CellExecutionError):
                reason = f"a cell raised {error.ename}: {error.evalue}"
            raise ValueError(f"{path.name} could not be exported: {reason}") from error
        print(f"{len(page) / 1e6:.1f} MB", flush=True)
    for name, page in pages.items():
        (folder / name).write_bytes(page)
    print(f"Open {folder / 'index.html'} in a browser.")


def _refuse_to_replace(path: Path) -> None:
    if path.exists() and not (path.is_file() and SIGNATURE.encode() in path.read_bytes()[:500]):
        raise FileExistsError(f"{path} is not a page of linedu's. Move it, or use another folder.")


def _entry(path: Path) -> dict[str, str]:
    """A lesson opens with its title and, in bold, its question."""
    opening = nbformat.read(path, as_version=4).cells[0].source
    title, question = (re.search(form, opening, re.M) for form in (r"^# (.+)", r"^\*\*(.+)\*\*$"))
    return {
        "page": f"{path.stem}.html",
        "title": title[1] if title else path.stem,
        "question": question[1] if question else "",
    }


def _recorded(path: Path) -> NotebookNode:
    """The lesson, freshly run, with recordings for explorers."""
    notebook = nbformat.read(path, as_version=4)
    start = "__import__('linedu.command.page.recorder', fromlist=['start']).start()"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(start))
    client = NotebookClient(notebook, kernel_name="python3", timeout=PATIENCE)
    client.store_widget_state, client.coalesce_streams = False, True
    # With no other kernel to find, Jupyter uses this very Python, which is sure to have linedu.
    client.create_kernel_manager().kernel_spec_manager.kernel_dirs = []
    with TemporaryDirectory() as scratch:
        client.execute(cwd=scratch, stderr=DEVNULL)  # a cell's own errors still arrive
    del notebook.cells[0]
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if output.output_type == "error":  # in displaying a value, which does not stop a cell
            raise CellExecutionError("", output.ename, output.evalue)
    return notebook


def _page(notebook: NotebookNode, course: list[dict[str, str]], place: int | None) -> bytes:
    """The page, with as many frames as there is room for."""
    parts = {path.name: path.read_text(encoding="utf-8") for path in PARTS.glob("page.*")}
    parts |= {"viewer.js": SCRIPT, "viewer.css": STYLE}
    resources = {"course": course, "place": place, "parts": parts, "signature": SIGNATURE}
    resources["font"] = b64encode((PARTS / "math.woff2").read_bytes()).decode()
    most = MOST_FRAMES
    while most:
        filters = {"markdown": markdown, "packed": partial(_packed, most=most)}
        exporter = TemplateExporter(raw_template=parts["page.html"], filters=filters)
        page = exporter.from_notebook_node(notebook, resources)[0].encode()
        if len(page) < MOST_BYTES:
            return page
        most //= 2
    raise ValueError(f"even with only its presets, the page is over {MOST_BYTES / 1e6:g} MB")


def _packed(output: dict[str, Any], most: int) -> str:
    """A recording with about `most` frames to a run. In base 64, no caption can pass for HTML."""
    recording = json.loads(output[RECORDING])
    for run in recording["runs"]:
        if run["scene"].get("failed"):
            raise ValueError(f"an explorer says: {run['scene']['summary']}")
        recorded = sorted(map(int, run["frames"]))
        kept = {*run["pinned"], *(recorded[at] for at in spread(len(recorded) - 1, most))}
        run["steps"] = [step for step in recorded if step in kept]
        run["frames"] = [run["frames"][str(step)] for step in run["steps"]]
    return b64encode(gzip.compress(json.dumps(recording).encode(), 6, mtime=0)).decode()
