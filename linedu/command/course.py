"""Where the lessons are, and how a student gets copies to work in."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def lessons() -> list[Path]:
    """The original notebooks, in the order of the course."""
    # A wheel carries them inside the package; in a checkout they lie beside it.
    inside, beside = PACKAGE / "notebooks", PACKAGE.parent / "notebooks"
    found = sorted((inside if inside.is_dir() else beside).glob("[0-9]*.ipynb"))
    if not found:
        raise FileNotFoundError(f"The lessons are missing from {PACKAGE}. Install linedu again.")
    return found
