"""Where the lessons are, and how to read a notebook."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

PACKAGE = Path(__file__).resolve().parents[1]


def lessons() -> list[Path]:
    """The original notebooks, in the order of the course."""
    # A wheel carries them inside the package; in a checkout they lie beside it.
    inside, beside = PACKAGE / "notebooks", PACKAGE.parent / "notebooks"
    found = sorted((inside if inside.is_dir() else beside).glob("[0-9]*.ipynb"))
    if not found:
        raise FileNotFoundError(f"The lessons are missing from {PACKAGE}. Install linedu again.")
    return found


def read(path: Path) -> NotebookNode:
    """A notebook, or a ValueError that says why the file is none."""
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
        nbformat.validate(notebook, relax_add_props=True)
    except OSError as error:
        raise ValueError(f"it cannot be read ({error.strerror})") from None
    except Exception as error:  # nbformat has many ways to fail on a damaged file
        raise ValueError("it is not a Jupyter notebook, or it is damaged") from error
    return notebook


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])
