"""Run notebooks and report on their exercises."""

import re
from collections import Counter
from pathlib import Path

from nbformat import NotebookNode

from linedu.command.course import has_tag, lessons, read
from linedu.command.running import run
from linedu.exercises.exercise import LOOKS, Verdict


def check(paths: list[Path], seconds: int) -> int:
    """Print the verdicts. 0: all passed; 1: some did not; 2: a file could not be judged."""
    counts: Counter[str] = Counter()
    unjudged = False
    for path in paths:
        print(path, flush=True)
        try:
            verdicts = judge(path, seconds)
        except (ValueError, RuntimeError) as error:  # no notebook, or no kernel
            print(f"  not checked: {error}")
            unjudged = True
            continue
        for verdict in verdicts:
            cause = f" ({verdict.message})" if verdict.status == "failed" else ""
            print(f"  {verdict.exercise}: {verdict.status}{cause}")
            counts[verdict.status] += 1
    print(", ".join(f"{counts[status]} {status}" for status in LOOKS))
    return 2 if unjudged else 0 if set(counts) == {"passed"} else 1


def judge(path: Path, seconds: int) -> list[Verdict]:
    cells = read(path).cells
    original = _original(path, cells)
    names = {cell.id: _name(cell) for cell in original if has_tag(cell, "exercise")}
    if not names and not any(has_tag(cell, "exercise") for cell in cells):
        if not original:
            raise ValueError("it has no cell tagged `exercise`")
        print("  this lesson has no exercises")
        return []
    verdicts = {n: Verdict(n, "failed", "its cell or its check is missing") for n in names.values()}
    # Only the sources are passed on, so a stored output cannot count.
    sources = [cell.source if cell.cell_type == "code" else "" for cell in cells]
    results = zip(cells, run(sources, path.parent, seconds), strict=True)
    for number, (cell, outputs) in enumerate(results, start=1):
        errors = [_line(f"{o.ename}: {o.evalue}") for o in outputs if o.output_type == "error"]
        if has_tag(cell, "exercise") or cell.get("id") in names:
            name = names.get(cell.get("id")) or _name(cell) or f"cell {number}"
            shown = [_verdict(o) for o in outputs if "linedu" in o.get("metadata", {})]
            if errors or not shown:
                shown = [Verdict(name, "failed", errors[0] if errors else "check was not called")]
            verdicts |= {verdict.exercise: verdict for verdict in shown}
        elif errors:
            print(f"  note: cell {number}, which is not an exercise, gave {errors[0]}")
    return list(verdicts.values())


def _original(path: Path, cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells of the lesson that this is a copy of, if any. Cell ids survive a renaming."""
    ids = {cell.get("id") for cell in cells}
    course = {lesson.stem: read(lesson).cells for lesson in lessons()}
    shared = {stem: len(ids & {cell.id for cell in course[stem]}) for stem in course}
    likeliest = max(course, key=lambda stem: (shared[stem], stem in path.stem))
    return course[likeliest] if shared[likeliest] or likeliest in path.stem else []


def _name(cell: NotebookNode) -> str:
    found = re.search(r"\bcheck\((\w+)", cell.source) or re.search(r"\bdef (\w+)", cell.source)
    return found[1] if found else ""


def _verdict(output: NotebookNode) -> Verdict:
    mark, text = output.metadata.linedu, output.data["text/plain"]
    return Verdict(mark.exercise, mark.status, _line(text.partition("not yet. ")[2] or text))


def _line(text: str) -> str:
    return " ".join(text.split())[:400]
