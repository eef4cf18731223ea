"""Give a student copies of the lessons, and keep them up to date without losing any work."""

import os
import re
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from nbformat import NotebookNode, writes
from nbformat.v4 import new_markdown_cell, new_raw_cell

from linedu.command import course
from linedu.command.course import Version, digest, has_tag, lessons, read, with_local_links

Cells = list[NotebookNode]
Released = set[tuple[str, str]]
# Our cells are tagged and folded as the new lesson says.
PLAIN: dict[str, object] = {"tags": [], "jupyter": {}}
SET_ASIDE = "*You edited a cell that has since changed or gone. Your version follows, as text.*"


class Copy(NamedTuple):
    notebook: NotebookNode
    base: Version
    out_of_date: bool
    solutions: bool | None  # None if its lesson had none that could have been left out


def default_folder() -> Path:
    """`my-lessons`, unless we are in a folder of copies already."""
    here, usual = Path.cwd(), Path.cwd() / "my-lessons"
    if inside := [folder for folder in (here, *here.parents) if folder.name == usual.name]:
        return inside[0]
    holds_copies = (here / lessons()[0].name).exists() and here != lessons()[0].parent
    return here if holds_copies and not usual.exists() else usual


def copy_course(folder: Path, *, solutions: bool = True) -> None:
    """Add the files that the folder lacks. Those that it has are not touched."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    copies = _copies(folder, course.known_versions())
    copied = len(_add_missing(folder, solutions and not _is_hand_out(copies)))
    print(f"Your lessons are in {folder}: {copied} copied, {len(lessons()) - copied} kept.")
    if copied < len(lessons()):
        print("For a fresh copy of a lesson, rename or delete yours and run this command again.")
    if old := sum(copy.out_of_date for copy in copies.values()):
        print(f'Out of date: {old}. To update them and keep your work: linedu update "{folder}"')
    for path in [] if solutions else sorted(folder.rglob("*.ipynb")):  # backups are handed out too
        try:
            if any(has_tag(cell, "solution") for cell in read(path).cells):
                print(f"Warning: {path} was kept, and still holds solutions.")
        except ValueError as error:
            print(f"Warning: {path} was kept, and may hold solutions: {error}.")


def update(folder: Path) -> None:
    """Turn each old copy into today's lesson, with the student's work in it."""
    versions = course.known_versions()
    if not (copies := _copies(folder, versions)):
        raise ValueError(f"there are no lessons in {folder}. Name the folder that holds yours.")
    released = {pair for version in versions for pair in version.digests.items()}
    solutions = not _is_hand_out(copies)
    for path, copy in copies.items():
        if copy.out_of_date:
            wanted = solutions if copy.solutions is None else copy.solutions
            lesson = _lesson(lessons()[0].with_stem(copy.base.lesson), wanted)
            lesson.cells, notes = _merge(copy.notebook.cells, lesson.cells, copy.base, released)
            lesson.metadata.update(copy.notebook.metadata)
            _replace(path, writes(lesson), notes)
    if (glossary := folder / "glossary.md").exists():
        _replace(glossary, _glossary(), [])
    for name in _add_missing(folder, solutions):
        print(f"{name}: added")
    print(f"{len(copies)} copies in {folder} are up to date. Reload any that is open in Jupyter.")


def _merge(
    copy: Cells, lesson: Cells, base: Version, released: Released
) -> tuple[Cells, list[str]]:
    """The lesson's cells with the student's work among them, and a line about each piece of work.

    The copy was made from `base`. A cell is unedited if its id and digest are in `released`.
    """
    _restore_ids(copy, base)
    today = {cell.id: cell for cell in lesson}
    below: dict[str, Cells] = defaultdict(list)  # the student's cells, by the id of ours above them
    above, notes = "", []
    for cell in copy:
        new, opening = today.get(cell.id), repr(cell.source.strip().partition("\n")[0][:50])
        if new:
            above = cell.id
            cell.metadata = new.metadata = {**cell.metadata, **PLAIN, **new.metadata}
        if not new and cell.id not in base.digests:
            below[above].append(_allowed_to_fail(cell))
            notes.append(f"kept your cell {opening}")
        elif (cell.id, digest(cell)) in released:
            if new and new.source == cell.source:
                today[cell.id] = cell
        elif new and (has_tag(new, "exercise") or digest(new) == base.digests.get(cell.id)):
            today[cell.id] = _allowed_to_fail(cell)
            notes.append(f"kept your work in {opening}")
        else:  # The new cells may need our new text, so the edit stays in sight but does not run.
            text = new_raw_cell(cell.source) if cell.cell_type == "code" else cell
            text.id, text.metadata = uuid4().hex, {}
            below[above] += [new_markdown_cell(SET_ASIDE), text]
            notes.append(f"COULD NOT APPLY your edit of {opening}: it is in the lesson as text")
    return below[""] + [cell for at in today for cell in (today[at], *below[at])], notes


def _restore_ids(copy: Cells, base: Version) -> None:
    """Cells that were pasted or retyped are recognised by their text, or by their function."""
    seen = set()
    for cell in copy:
        cell.id = uuid4().hex if cell.id in seen else cell.id
        seen.add(cell.id)
    for lost in [at for at in base.digests if at not in seen]:
        for cell in copy:
            names = re.findall(r"^def (\w+)", cell.source, re.M) if cell.cell_type == "code" else []
            is_it = digest(cell) == base.digests[lost] or base.exercises.get(lost) in names
            if is_it and cell.id not in base.digests:
                cell.id = lost
                break


def _allowed_to_fail(cell: NotebookNode) -> NotebookNode:
    """Old code may use a name that is gone. With this tag, Run All carries on after an error."""
    if cell.cell_type == "code" and not has_tag(cell, "raises-exception"):
        cell.metadata.tags = [*cell.metadata.get("tags", []), "raises-exception"]
    return cell


def _copies(folder: Path, versions: list[Version]) -> dict[Path, Copy]:
    copies = {}
    for path in sorted(folder.glob("*.ipynb")):
        try:
            notebook = read(path)
        except ValueError as error:
            print(f"{path.name}: left as it is, because {error}")
            continue
        base = course.origin(notebook.cells, path.stem, versions)
        marks = {mark for cell in notebook.cells for mark in (cell.id, digest(cell))}
        if base:
            present = {at for at, text in base.digests.items() if marks & {at, text}}
            today = next(version for version in versions if version.lesson == base.lesson)
            solutions = not present.isdisjoint(base.solutions) if base.solutions else None
            # A notebook of the student's own may have borrowed a few cells.
            if path.stem == base.lesson or len(present) > len(base.digests) / 2:
                copies[path] = Copy(notebook, base, base != today, solutions)
    return copies


def _is_hand_out(copies: dict[Path, Copy]) -> bool:
    return {copy.solutions for copy in copies.values()} - {None} == {False}


def _lesson(original: Path, solutions: bool) -> NotebookNode:
    lesson = read(original, solutions=solutions)
    for cell in lesson.cells:
        cell.source = with_local_links(cell.source)
    return lesson


def _glossary() -> str:
    return with_local_links((course.HOME / "docs/glossary.md").read_text("utf-8"))


def _add_missing(folder: Path, solutions: bool) -> list[str]:
    missing = [lesson for lesson in lessons() if not os.path.lexists(folder / lesson.name)]
    for lesson in missing:
        _write(folder / lesson.name, writes(_lesson(lesson, solutions)).encode())
    if not os.path.lexists(folder / "glossary.md"):
        _write(folder / "glossary.md", _glossary().encode())
    return [lesson.name for lesson in missing]


def _replace(path: Path, text: str, notes: list[str]) -> None:
    old, new = path.read_bytes(), text.encode(errors="backslashreplace")
    if old != new:
        # Named after its contents, a kept file never replaces a different one.
        kept = Path(course.OLD_FILES, f"{path.stem}-{sha256(old).hexdigest()[:8]}{path.suffix}")
        _write(path.parent / kept, old)
        _write(path, new)
        print(f"{path.name}: updated; the old file is {kept}", *notes, sep="\n  ")


def _write(path: Path, data: bytes) -> None:
    """However this is interrupted, the file is either as it was or complete."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(f"cannot write to {path.parent} ({error.strerror})") from None
    finally:
        if partial.exists():
            partial.unlink()
