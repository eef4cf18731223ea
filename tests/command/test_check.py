import csv
import json
import multiprocessing
import re
from pathlib import Path

import nbformat
import pytest
from lessons import read, tagged
from nbformat.v4 import new_code_cell, new_notebook, new_output

from linedu.command import running
from linedu.command.course import lessons
from linedu.command.main import main
from linedu.exercises import EXERCISES

RIGHT = "def learn(w, x, y):\n    return w + y * x if y * (w @ x) <= 0 else w\n"
STUB = "def learn(w, x, y):\n    raise NotImplementedError\n"
OURS = "from linedu.exercises import EXERCISES\nours = EXERCISES['learn'].right\n"
MANUAL = (Path(__file__).parents[2] / "docs/commands.md").read_text("utf-8")


@pytest.fixture
def check(tmp_path, capsys):
    """Check one notebook, and give the exit status and the lines of the report."""

    def run(notebook, *arguments, name="work.ipynb"):
        (path := tmp_path / name).write_text(json.dumps(notebook))
        before = path.read_bytes()
        status = main(["check", *map(str, arguments), str(path)])
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: before}
        return status, [line.strip() for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture
def elsewhere(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


def exercises(*sources):
    cells = [new_code_cell(source, metadata={"tags": ["exercise"]}) for source in sources]
    return new_notebook(cells=cells)


def rows(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_no_exercise_of_todays_lessons_is_answered_by_the_lesson_itself(capsys):
    assert main(["check", *map(str, lessons())]) == 1
    count = sum(len(tagged(read(lesson.name), "exercise")) for lesson in lessons())
    report = capsys.readouterr().out
    assert report.endswith(f"\n0 passed, 0 failed, {count} not attempted\n")
    assert "note:" not in report


@pytest.mark.parametrize(
    "cells",
    [
        [RIGHT],
        [RIGHT, "check(learn)"],
        ["check(learn)", RIGHT],
        [f"{STUB}check(learn)", RIGHT],
        [RIGHT, f"{STUB}check(learn)"],
        [f"{RIGHT}check(learn)\n1 / 0"],
        [RIGHT, "learn = learn(np.ones(2), np.ones(2), 1)"],
        [f"%matplotlib inline\n%time import os\n{RIGHT}"],
    ],
)
def test_a_right_answer_passes_wherever_it_is(check, old_lesson, cells):
    lesson = old_lesson("02", solved=True)
    lesson.cells[30:31] = map(new_code_cell, cells)
    status, report = check(lesson)
    assert (status, report[1:3]) == (0, ["learn: passed", "count_errors: passed"])


def test_damaged_metadata_is_no_obstacle(check, old_lesson):
    lesson = old_lesson("02", solved=True)
    lesson.update(metadata={"kernelspec": 3}, nbformat_minor=2)
    for cell in lesson.cells:
        cell.update(id="the same!", metadata={"tags": "exercise"}, outputs=[{}])
    assert check(lesson)[1][-1] == "2 passed, 0 failed, 0 not attempted"


def test_stored_outputs_do_not_count(check):
    notebook = exercises(STUB)
    mark = {"linedu": {"exercise": "learn", "status": "passed"}}
    notebook.cells[0].outputs = [new_output("display_data", {"text/plain": "right"}, metadata=mark)]
    status, report = check(notebook)
    assert (status, report[1]) == (1, "learn: not attempted")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def learn(w, x, y): return w", "failed (With w ="),
        ("def learn(w, x, y): raise ValueError('not yet. \\x1b[2J')", "ValueError: not yet. [2J"),
        ("def learn(w, x, y): __import__('os')._exit(1)", "Python crashed"),
        (f"{OURS}learn = ours", "reference answer"),
    ],
)
def test_the_last_attempt_counts_and_a_failure_has_its_cause(check, source, cause):
    status, report = check(exercises(RIGHT, source))
    assert status == 1
    assert report[1].startswith("learn: failed")
    assert cause in report[1]


def test_no_reference_answer_passes_behind_a_wrapper(check):
    wrappers = [f"def {name}(*a): return EXERCISES['{name}'].right(*a)" for name in EXERCISES]
    report = check(exercises(OURS, *wrappers))[1]
    assert sum("uses the reference answer" in line for line in report) == len(EXERCISES)


ERRORS = {
    "import os\nos._exit(1)": "Python crashed",
    "exit()": "SystemExit",
    "if (:": "SyntaxError",
    f"{RIGHT}input()": "EOFError",
}
HANGS = {
    "import time\ntime.sleep(999)": "still running after 1 s",
    f"{RIGHT}while True: print('again')": "still running after 1 s",
}


# On a busy machine an error could take a second too, so only the hangs get a short limit.
@pytest.mark.parametrize(("causes", "seconds"), [(ERRORS, 60), (HANGS, 1)], ids=["errors", "hangs"])
def test_cells_that_fail_are_noted_and_the_rest_runs(check, monkeypatch, causes, seconds):
    monkeypatch.setattr(running, "GRACE", 3)
    status, report = check(exercises(*causes), "--timeout", seconds)
    assert (status, report[1]) == (0, "learn: passed")
    for number, (line, cause) in enumerate(zip(report[2:-1], causes.values(), strict=True), 1):
        assert line.startswith(f"note: cell {number}: {cause}")


def test_nothing_is_drawn(check):
    drawn = "from linedu import explore\ncalls = []\nexplore(lambda: calls.append(1))"
    shown = "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\nassert not calls"
    assert check(exercises(drawn, shown, RIGHT))[1][1:-1] == ["learn: passed"]


def test_it_works_where_processes_cannot_be_forked(check, monkeypatch):
    monkeypatch.setattr(running, "PROCESSES", multiprocessing.get_context("spawn"))
    assert check(exercises(RIGHT))[0] == 0


def test_a_deleted_exercise_fails_even_in_a_renamed_lesson(check, old_lesson):
    lesson = old_lesson("02", solved=True)
    del lesson.cells[36]
    status, report = check(lesson)
    assert status == 1
    assert report[2].startswith("count_errors: failed (the notebook defines no function")


@pytest.mark.parametrize(("name", "expected"), [("ann_02_perceptron.ipynb", 1), ("a.ipynb", 2)])
def test_an_empty_notebook_is_no_pass(check, name, expected):
    assert check(new_notebook(), name=name)[0] == expected


@pytest.mark.parametrize("data", [None, b"", b"[]", b"\xff\xfe", b'{"nbformat": 4, "cells": [1]}'])
def test_an_unreadable_file_does_not_stop_the_rest(check, elsewhere, old_lesson, data):
    if data is not None:
        (elsewhere / "bad.ipynb").write_bytes(data)
    status, report = check(old_lesson("00"), elsewhere / "bad.ipynb")
    assert status == 2
    assert report[1].startswith("not checked: it ")
    assert report[3] == "this lesson has no exercises"


def test_folders_and_patterns_give_a_table_whose_text_stays_text(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    hand_ins = {
        "=1+1.ipynb": "def learn(w, x, y): raise ValueError('a \"b\", γ \\ud800')",
        "class [1]/ann/work.ipynb": RIGHT,
        "class [1]/ann/.ipynb_checkpoints/work.ipynb": STUB,
        "class [1]/ann/before-update/work.ipynb": STUB,
        "class [1]/bo.ipynb": STUB,
    }
    for name, source in hand_ins.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(exercises(source), name)
    assert main(["check", "*.ipynb", "class [1]", "=1+1.ipynb", "no*", "--csv", "marks.csv"]) == 2
    table = rows(Path("marks.csv"))
    assert list(table[0]) == ["notebook", "learn", "score", "out of", "feedback"]
    assert [list(row.values())[:4] for row in table] == [
        ["'=1+1.ipynb", "failed", "0", "1"],
        [str(Path("class [1]/ann/work.ipynb")), "passed", "1", "1"],
        [str(Path("class [1]/bo.ipynb")), "not attempted", "0", "1"],
        ["no*", "", "", ""],
    ]
    assert 'ValueError: a "b", γ' in table[0]["feedback"]
    assert table[3]["feedback"] == "not checked: it names no notebook"
    assert "[4/4]" in capsys.readouterr().err


def test_the_table_never_replaces_a_notebook(check, tmp_path):
    assert check(exercises(RIGHT), "--csv", tmp_path / "work.ipynb")[0] == 2


def test_the_manuals_homework(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    homework, stub = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    Path("homework.py").write_text(homework, "utf-8")
    answers = {
        "def hinge(score, y): return 1 - min(1, y * score)": "passed",
        "def hinge(score, y): return 1 - y * score": "failed",
        "from homework import hinge": "failed",
        stub: "not attempted",
    }
    for number, answer in enumerate(answers):
        nbformat.write(new_notebook(cells=[new_code_cell(answer)]), f"{number}.ipynb")
    assert main(["check", ".", "--exercises", "homework.py", "--csv", "marks.csv"]) == 1
    table = rows(Path("marks.csv"))
    assert [row["hinge"] for row in table] == list(answers.values())
    assert "never negative" in table[1]["feedback"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "defines no Exercise"),
        ("1 / 0", "ZeroDivisionError"),
        ("import linedu\nall = [linedu.Exercise(lambda x: None, [(1,)])]", "right answer fails"),
        ("while True: pass", "TimeoutError"),
    ],
)
def test_a_faulty_exercise_file_is_refused(tmp_path, capsys, source, cause):
    (tmp_path / "homework.py").write_text(source)
    assert main(["check", "any", "--timeout=1", "--exercises", str(tmp_path / "homework.py")]) == 2
    assert cause in capsys.readouterr().err


def test_an_exercise_that_the_notebook_defines_is_judged(check):
    setting = "from linedu import *\ndef learn(x): return 2 * x\ntask = Exercise(learn, [(1,)])"
    notebook = exercises("def learn(x): return x + x\ncheck(learn, task)")
    notebook.cells.insert(0, new_code_cell(setting))
    assert check(notebook)[1][1] == "learn: passed"
    notebook.cells[1].source = "def learn(x): raise NotImplementedError\ncheck(learn, task)"
    assert check(notebook)[1][1] == "learn: not attempted"


def test_the_help_says_that_code_is_run(capsys):
    with pytest.raises(SystemExit):
        main(["check", "--help"])
    assert "runs the notebooks' code" in capsys.readouterr().out
