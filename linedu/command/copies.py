"""Give a student copies of the lessons, without ever touching a file that is already there."""

from pathlib import Path

import nbformat

from linedu.command.course import has_tag, lessons, read


def copy_course(folder: Path, *, solutions: bool = True) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    originals = {lesson.name: _contents(lesson, solutions) for lesson in lessons()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        copied = sum(_create(folder / name, data) for name, data in originals.items())
    except OSError as error:
        raise OSError(f"cannot write to {folder} ({error.strerror}). Try another folder.") from None
    print(f"Your lessons are in {folder}: {copied} copied, {len(originals) - copied} kept.")
    if copied < len(originals):
        print("For a fresh copy of a lesson, rename or delete yours and run this command again.")
    if not solutions:
        _warn_of_solutions(folder)


def _contents(lesson: Path, solutions: bool) -> bytes:
    if solutions:
        return lesson.read_bytes()
    notebook = read(lesson)
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "solution")]
    return nbformat.writes(notebook).encode()


def _create(path: Path, data: bytes) -> bool:
    if path.is_symlink() or path.exists():
        return False
    file = path.open("xb")  # "x" refuses a file that has appeared since we looked
    try:
        with file:
            file.write(data)
    except BaseException:
        path.unlink()  # half a lesson would be kept for ever, as if it were the student's work
        raise
    return True


def _warn_of_solutions(folder: Path) -> None:
    # Renamed lessons and JupyterLab's hidden backups would be handed out with the rest.
    for path in sorted([*folder.glob("*.ipynb"), *folder.glob(".ipynb_checkpoints/*.ipynb")]):
        try:
            if any(has_tag(cell, "solution") for cell in read(path).cells):
                print(f"Warning: {path} was kept, and still holds solutions.")
        except ValueError as error:
            print(f"Warning: {path} was kept, and may hold solutions: {error}.")
