"""Find the lessons, read notebooks, and tell which version of a lesson a notebook comes from."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode, ValidationError, from_dict, v4, validate

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries notebooks/ and docs/ inside the package. In a checkout they lie beside it.
HOME = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent
RELEASES = PACKAGE / "command/releases.json"  # written by tools/record_release.py
OLD_FILES = "before-update"  # the subfolder where `linedu update` keeps what it replaces
FORMAT = {"nbformat": 4, "nbformat_minor": 5}  # the first whose cells have ids
NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}


class Version(NamedTuple):
    """One lesson, as it was released or as it is now."""

    lesson: str
    digests: dict[str, str]  # by cell id
    exercises: dict[str, str]  # the function's name, by cell id
    solutions: list[str]  # cell ids


def lessons() -> list[Path]:
    """The original notebooks, in the order of the course."""
    if found := sorted(HOME.glob("notebooks/[0-9]*.ipynb")):
        return found
    raise FileNotFoundError(f"The lessons are missing from {PACKAGE}. Install linedu again.")


def read(path: Path, *, solutions: bool = True) -> NotebookNode:
    """A notebook without any damaged metadata, or a ValueError that says why the file is none."""
    try:
        stored = from_dict(json.loads(path.read_bytes()))
        cells = [_mended(cell) for cell in stored.cells]
    except OSError as error:
        raise ValueError(f"it cannot be read ({error.strerror})") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise ValueError("it is not a Jupyter notebook, or it is damaged") from None
    cells = [cell for cell in cells if solutions or not has_tag(cell, "solution")]
    metadata = stored.metadata if isinstance(stored.get("metadata"), dict) else {}
    return from_dict({"cells": cells, "metadata": metadata, **FORMAT})


def _mended(stored: NotebookNode) -> NotebookNode:
    """The cell as it is or, if it is damaged, a new one with those of its fields that are valid."""
    stored.source = "".join(stored.get("source") or "")
    if "id" in stored and _is_valid(stored):
        return stored
    cell = NEW_CELL[stored.cell_type]()
    cell.update({key: value for key, value in stored.items() if _is_valid({**cell, key: value})})
    return cell


def _is_valid(cell: dict[str, object]) -> bool:
    try:
        validate({"cells": [cell], "metadata": {}, **FORMAT})
    except (ValidationError, TypeError):
        return False
    return True


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def with_local_links(text: str) -> str:
    """In a student's folder, the glossary lies beside the lessons."""
    return re.sub(r"\.\./docs/(?=glossary\.md)|\.\./notebooks/", "", text)


def digest(cell: NotebookNode) -> str:
    return sha256(ascii((cell.cell_type, with_local_links(cell.source))).encode()).hexdigest()[:10]


def describe(lesson: str, cells: list[NotebookNode]) -> Version:
    exercises = {}
    for cell in cells:
        name = re.search(r"\bcheck\((\w+)", cell.source) or re.search(r"\bdef (\w+)", cell.source)
        if name and has_tag(cell, "exercise"):
            exercises[cell.id] = name[1]
    solutions = [cell.id for cell in cells if has_tag(cell, "solution")]
    return Version(lesson, {cell.id: digest(cell) for cell in cells}, exercises, solutions)


def known_versions() -> list[Version]:
    """Today's lessons, and then those of every release."""
    today = [describe(path.stem, read(path).cells) for path in lessons()]
    releases = json.loads(RELEASES.read_bytes()).values()
    earlier = [Version(**version) for release in releases for version in release]
    return today + [old for old in earlier if any(old.lesson == new.lesson for new in today)]


def origin(cells: list[NotebookNode], name: str, versions: list[Version]) -> Version | None:
    """The version that these cells most resemble. Ids survive editing, and text survives Colab."""
    ids, digests = {cell.id for cell in cells}, {digest(cell) for cell in cells}

    def likeness(version: Version) -> tuple[int, bool, int]:
        same_ids = len(ids & version.digests.keys())
        same_texts = len(digests & set(version.digests.values()))
        shared = same_ids + same_texts if same_ids or same_texts > len(version.digests) / 2 else 0
        # Of two that match equally, the longer one has cells that this notebook never had.
        return shared, version.lesson in name, -len(version.digests)

    best = max(versions, key=likeness)
    return best if any(likeness(best)[:2]) else None
