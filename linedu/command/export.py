"""Notebooks as web pages that need no kernel and no network."""

import asyncio
import os
import re
from base64 import b64encode
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from logging import CRITICAL, Logger
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any
from zlib import crc32

from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbconvert import TemplateExporter
from nbformat import NotebookNode, v4

from linedu.command.course import has_tag, lessons, read
from linedu.command.page.prose import markdown
from linedu.command.page.recorder import RECORDING
from linedu.interaction.explorer import SCRIPT, STYLE

PARTS = Path(__file__).with_name("page")
SIGNATURE = '<meta name="generator" content="linedu export">'
START = "__import__('linedu.command.page.recorder', fromlist=['start']).start()"
PATIENCE = 600  # seconds for a cell, with all of its frames
KERNELS = min(4, os.cpu_count() or 1)


def export(folder: Path, paths: list[Path], *, solutions: bool = True) -> None:
    """Write a page for each notebook, or else for each lesson. If one fails, nothing is written."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder for the pages first.")
    notebooks = {path: _read(path, solutions) for path in paths or lessons()}
    pages = {**notebooks, **_glossary(notebooks)}
    contents = [_entry(*page) for page in pages.items()]
    names = ["index.html", *(entry["page"] for entry in contents)]
    if clashes := [name for name, count in Counter(map(str.lower, names)).items() if count > 1]:
        raise ValueError(f"two pages would be called {clashes[0]}. Rename a notebook.")
    _refuse_to_replace(folder, names)
    folder.mkdir(parents=True, exist_ok=True)

    _run_all(notebooks)
    page = partial(_page, contents=contents, is_course=not paths)
    files = {"index.html": page(v4.new_notebook(), folder, place=None)}
    for place, (path, notebook) in enumerate(pages.items()):
        files |= _take_recordings(notebook, path.stem)
        files[contents[place]["page"]] = page(notebook, path.parent, place=place)
    _refuse_to_replace(folder, list(files))
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", errors="replace")
    print(f"Open {folder / 'index.html'} in a browser.")


def _read(path: Path, solutions: bool) -> NotebookNode:
    try:
        return v4.new_notebook(cells=read(path, solutions=solutions).cells)
    except ValueError as error:
        raise ValueError(f"{path} could not be exported: {error}") from None


def _glossary(notebooks: dict[Path, NotebookNode]) -> dict[Path, NotebookNode]:
    """The first glossary that a notebook links to."""
    for path, notebook in notebooks.items():
        for link in re.findall(r"\]\(([\w./]*\bglossary\.md)", str(notebook.cells)):
            if (file := path.parent / link).is_file():
                cell = v4.new_markdown_cell(file.read_text(encoding="utf-8"))
                return {file: v4.new_notebook(cells=[cell])}
    return {}


def _refuse_to_replace(folder: Path, names: list[str]) -> None:
    for path in (folder / name for name in names):
        if path.exists() and not (path.is_file() and SIGNATURE.encode() in path.read_bytes()[:500]):
            raise FileExistsError(f"{path} is not linedu's. Move it, or use another folder.")


def _run_all(notebooks: dict[Path, NotebookNode]) -> None:
    clients = {path: NotebookClient(notebook) for path, notebook in notebooks.items()}
    jobs, listed = [], Event()
    pool = ThreadPoolExecutor(KERNELS, initializer=listed.wait)  # or Ctrl+C could miss a job
    try:
        for number, (path, client) in enumerate(clients.items(), start=1):
            jobs.append(pool.submit(_run, path, client, f"[{number}/{len(clients)}]"))
        listed.set()
        waiting = set(jobs)
        while waiting:
            done, waiting = wait(waiting, timeout=0.2)  # an endless wait can miss Ctrl+C
            for job in done:
                job.result()
    finally:  # after a failure or Ctrl+C, stop the kernels that are still at work
        pool.shutdown(wait=False, cancel_futures=True)
        listed.set()
        while wait([job for job in jobs if not job.cancel()], timeout=0.2).not_done:
            for client in clients.values():
                kernel = getattr(client.km, "provisioner", None)
                if kernel and client.code_cells_executed:  # nbclient must see it start first
                    run_sync(kernel.kill)()


def _run(path: Path, client: NotebookClient, counter: str) -> None:
    """Run the client's notebook, so that it has recordings for explorers."""
    print(f"{counter} Recording {path.name} …\n", end="", flush=True)  # one write, among threads
    client.nb.cells.insert(0, v4.new_code_cell(START))
    client.kernel_name, client.timeout = "python3", PATIENCE
    client.store_widget_state, client.coalesce_streams = False, True
    client.allow_errors, client.on_cell_executed = True, _stop_at_error
    client.log = Logger(path.name, CRITICAL)  # a kernel that we stop is no news
    # With no other kernel to find, Jupyter uses this very Python, which is sure to have linedu.
    client.create_kernel_manager().kernel_spec_manager.kernel_dirs = []
    try:
        with TemporaryDirectory() as scratch:  # a lesson must not write into the package
            folder = scratch if path in lessons() else path.parent
            # `client.execute` would leave this thread's event loop open.
            asyncio.run(client.async_execute(cwd=folder, stderr=DEVNULL))
    except Exception as error:
        raise ValueError(f"{path.name} could not be exported: {error}") from error
    del client.nb.cells[0]


def _stop_at_error(cell: NotebookNode, **_: Any) -> None:
    """An exercise that is yet to be done is no error."""
    for output in [] if has_tag(cell, "raises-exception") else cell.outputs:
        if output.output_type == "error" and output.ename != "NotImplementedError":
            raise ValueError(f"a cell raised {output.ename}: {output.evalue}")


def _entry(path: Path, notebook: NotebookNode) -> dict[str, str]:
    """A lesson opens with its title and, in bold, its question."""
    opening = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title, question = (re.search(form, opening, re.M) for form in (r"^# (.+)", r"^\*\*(.+)\*\*$"))
    return {
        "page": f"{path.stem}.html",
        "title": title[1] if title else path.stem,
        "question": question[1] if question else "",
    }


def _take_recordings(notebook: NotebookNode, stem: str) -> dict[str, str]:
    """A script for each explorer's runs: a page that is opened from disk can load nothing else."""
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    files = {}
    for number, recording in enumerate(filter(None, (data.get(RECORDING) for data in outputs)), 1):
        name, runs = f"recordings/{stem}-{number}.js", recording.pop("runs")
        files[name] = f'// {SIGNATURE}\ndocument.currentScript.runs = "{runs}";\n'
        recording.update(file=name, version=crc32(runs.encode()))
    return files


def _page(notebook: NotebookNode, folder: Path, **resources: Any) -> str:
    names = "page.html", "page.css", "explorers.js", "prose.js"
    parts = {name: (PARTS / name).read_text(encoding="utf-8") for name in names}
    parts |= {"viewer.js": SCRIPT, "viewer.css": STYLE}
    parts["font"] = b64encode((PARTS / "math.woff2").read_bytes()).decode()
    resources |= {"parts": parts, "signature": SIGNATURE}
    pages = [entry["page"] for entry in resources["contents"]]
    filters = {"markdown": partial(markdown, pages=pages, path=str(folder))}
    exporter = TemplateExporter(raw_template=parts["page.html"], filters=filters)
    return exporter.from_notebook_node(notebook, resources)[0]
