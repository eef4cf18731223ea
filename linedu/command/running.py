"""Run a notebook's code to the end, whatever its cells do."""

from pathlib import Path
from subprocess import DEVNULL

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from linedu.command.launch import prefer_this_environment

# IPython's own exit() ends the kernel a moment later, and the next cell would get the blame.
PLAIN_EXIT = "--IPKernelApp.exec_lines=from sys import exit, exit as quit"


def run(sources: list[str], folder: Path, seconds: int) -> list[list[NotebookNode]]:
    """Each cell's outputs. After a cell that hangs or kills the kernel, start again without it."""
    prefer_this_environment()
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    while not _reaches_the_end(notebook, folder, seconds):
        pass
    return [cell.outputs for cell in notebook.cells]


def _reaches_the_end(notebook: NotebookNode, folder: Path, seconds: int) -> bool:
    client = NotebookClient(notebook, kernel_name="python3", timeout=seconds, allow_errors=True)
    client.shutdown_kernel, client.extra_arguments = "immediate", [PLAIN_EXIT]
    client.reset_execution_trackers()
    with client.setup_kernel(cwd=folder, stdout=DEVNULL, stderr=DEVNULL):
        for index, cell in enumerate(notebook.cells):
            try:
                client.execute_cell(cell, index)
            except (CellTimeoutError, DeadKernelError) as error:
                died = isinstance(error, DeadKernelError)
                cause = "the kernel died" if died else f"still running after {seconds} s"
                cell.source = ""
                cell.outputs = [new_output("error", ename="Stopped", evalue=cause, traceback=[])]
                return False
    return True
