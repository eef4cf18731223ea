"""Grade notebooks, and report on their exercises in the terminal and in a spreadsheet."""

import csv
import sys
from collections import Counter
from functools import partial
from glob import glob
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from linedu.command.course import OLD_FILES, Version, describe, known_versions, origin, read
from linedu.command.launch import prefer_this_environment
from linedu.command.running import Job, exercises_in, run
from linedu.exercises.exercise import Verdict
from linedu.mathematics.time_limit import time_limit

STATUSES = "passed", "failed", "not attempted"


class Report(NamedTuple):
    path: Path
    verdicts: list[Verdict]
    notes: list[str]
    checked: bool = True


def check_notebooks(
    patterns: list[str], seconds: int, homework: Path | None, table: Path | None
) -> int:
    """Print the verdicts. 0: all passed; 1: some did not; 2: a file could not be checked."""
    if table and (table.suffix.lower() != ".csv" or not table.parent.is_dir()):
        raise ValueError(f"--csv needs a name that ends in .csv, in a folder that exists: {table}")
    names = _names_in(homework, seconds) if homework else []
    paths = list(dict.fromkeys(path for pattern in patterns for path in _notebooks(pattern)))
    prefer_this_environment()
    reports = []
    with ThreadPool() as pool:  # each thread only waits for a process
        grade = partial(_grade, seconds, homework, names, known_versions())
        for report in pool.imap(grade, paths):
            reports.append(report)
            print(f"[{len(reports)}/{len(paths)}]", end=" ", file=sys.stderr, flush=True)
            print(_line(report.path), *map(_describe, report.verdicts), *report.notes, sep="\n  ")
    counts = Counter(verdict.status for report in reports for verdict in report.verdicts)
    print(", ".join(f"{counts[status]} {status}" for status in STATUSES))
    if table:
        _write_table(table, reports)
    return 2 if not all(r.checked for r in reports) else 0 if set(counts) == {"passed"} else 1


def _names_in(homework: Path, seconds: int) -> list[str]:
    try:
        with time_limit(seconds):
            exercises = exercises_in(homework)
            for exercise in exercises.values():  # a fault here would fail every student
                if (verdict := exercise.judge(exercise.right)).status != "passed":
                    raise ValueError(f"the right answer fails. {_describe(verdict)}")
    except Exception as error:
        raise ValueError(f"{homework} gave {type(error).__name__}: {error}") from None
    if not exercises:
        raise ValueError(f"{homework} defines no Exercise")
    return list(exercises)


def _notebooks(pattern: str) -> list[Path]:
    """The files that a name, a folder or a pattern stands for. Windows expands no patterns."""
    matches = [pattern] if Path(pattern).exists() else glob(pattern, recursive=True)  # noqa: PTH207
    found = []
    for match in sorted(map(Path, matches)):
        inside = map(Path, glob("**/*.ipynb", root_dir=match, recursive=True))  # noqa: PTH207
        current = sorted(match / path for path in inside if OLD_FILES not in path.parts)
        found += current if match.is_dir() else [match]
    return found or [Path(pattern)]


def _grade(
    seconds: int, homework: Path | None, names: list[str], versions: list[Version], path: Path
) -> Report:
    try:
        if not path.is_file():
            raise ValueError("it names no notebook")
        cells = read(path).cells
        lesson = origin(cells, path.stem, versions)
        names = names or list((lesson or describe("", cells)).exercises.values())
        if not names and not lesson:
            raise ValueError("it is not a lesson, and has no cell tagged `exercise`")
        # Only the sources are passed on, so a stored output cannot count.
        code = {f"cell {n}": c.source for n, c in enumerate(cells, 1) if c.cell_type == "code"}
        verdicts, errors = run(Job(code, names, homework, path.parent, seconds))
    except ValueError as error:
        return Report(path, [], [f"not checked: {error}"], checked=False)
    notes = [_line(f"note: {error}") for error in errors]
    return Report(path, verdicts, notes if verdicts else ["this lesson has no exercises"])


def _describe(verdict: Verdict) -> str:
    cause = f" ({_line(verdict.message)})" if verdict.status == "failed" else ""
    return f"{_line(verdict.exercise)}: {verdict.status}{cause}"


def _line(text: object) -> str:
    """One short line, without control codes that a terminal would obey."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())[:400]


def _write_table(table: Path, reports: list[Report]) -> None:
    names = list(dict.fromkeys(v.exercise for report in reports for v in report.verdicts))
    rows: list[list[object]] = [["notebook", *names, "score", "out of", "feedback"]]
    for path, verdicts, notes, checked in reports:
        status = {verdict.exercise: verdict.status for verdict in verdicts}
        score = [list(status.values()).count("passed"), len(status)] if checked else ["", ""]
        feedback = "\n".join([_describe(v) for v in verdicts if v.status == "failed"] + notes)
        rows.append([_line(path), *(status.get(name, "") for name in names), *score, feedback])
    with table.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the signature
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)


def _as_text(value: object) -> object:
    """A spreadsheet would run a text that starts like a formula."""
    return f"'{value}" if str(value).startswith(tuple("=+-@")) else value
