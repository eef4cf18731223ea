import nbformat
import pytest
from lessons import read, solved, tagged
from nbformat.v4 import new_code_cell, new_notebook, new_output

from linedu.command.main import main

RIGHT = "def learn(w, x, y):\n    return w + y * x if y * (w @ x) <= 0 else w\n"


@pytest.fixture
def check(tmp_path, capsys):
    """Check one notebook, and give the exit status and the lines of the report."""

    def run(notebook, *arguments, name="work.ipynb"):
        nbformat.write(notebook, path := tmp_path / name)
        before = path.read_bytes()
        status = main(["check", *arguments, str(path)])
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: before}
        return status, [line.strip() for line in capsys.readouterr().out.splitlines()]

    return run


def exercises(*sources):
    cells = [new_code_cell(source, metadata={"tags": ["exercise"]}) for source in sources]
    return new_notebook(cells=cells)


def shortened(lesson):
    """Only the imports and the exercises, which keeps these tests quick."""
    imports = new_code_cell("import numpy as np\nfrom linedu import check")
    lesson.cells = [imports, *tagged(lesson, "exercise")]
    return lesson


def test_a_solved_lesson_passes(check):
    status, report = check(solved("02"))
    assert status == 0
    assert report[1:3] == ["learn: passed", "count_errors: passed"]


def test_stored_outputs_do_not_count(check):
    lesson = shortened(read("02"))
    for cell, name in zip(lesson.cells[1:], ["learn", "count_errors"], strict=True):
        mark = {"linedu": {"exercise": name, "status": "passed"}}
        cell.outputs = [new_output("display_data", {"text/plain": "right"}, metadata=mark)]
    lesson.cells[1].metadata.tags.append("skip-execution")
    lesson.cells[2].source = ""
    status, report = check(lesson)
    assert status == 1, report
    assert report[1:3] == ["learn: not attempted", "count_errors: failed (check was not called)"]


def test_each_failure_has_its_cause_and_later_exercises_are_judged(check):
    causes = {
        "def dies(): pass\nimport os\nos._exit(1)": "dies: failed (Stopped: the kernel died)",
        "def quits(): pass\nexit()": "quits: failed (SystemExit",
        "def typo(:\ncheck(typo)": "typo: failed (SyntaxError",
        "def raises(): pass\n1 / 0": "raises: failed (ZeroDivisionError",
        "def asks(): pass\ninput()": "asks: failed (StdinNotImplementedError",
        "def unchecked(): pass": "unchecked: failed (check was not called)",
        "from linedu import check\ndef count_errors(w, X, y): return -1\ncheck(count_errors)": (
            "count_errors: failed (With w ="
        ),
        f"{RIGHT}check(learn)": "learn: passed",
    }
    status, report = check(exercises(*causes))
    assert status == 1, report
    for line, cause in zip(report[1:-1], causes.values(), strict=True):
        assert line.startswith(cause)


def test_an_endless_cell_is_stopped_and_the_cells_around_it_still_work(check):
    endless = "def hangs(): pass\nwhile True: print('again')"
    notebook = exercises("kept = 1", endless, "raise ValueError(kept)")
    assert check(notebook, "--timeout", "3")[1][2:4] == [
        "hangs: failed (Stopped: still running after 3 s)",
        "cell 3: failed (ValueError: 1)",
    ]


def test_a_deleted_exercise_fails_even_in_a_renamed_lesson(check):
    lesson = shortened(solved("02"))
    lesson.cells[2] = new_code_cell("1 / 0")
    status, report = check(lesson)
    assert status == 1, report
    assert report[1].startswith("note: cell 3, which is not an exercise, gave ZeroDivisionError")
    assert report[2] == "learn: passed"
    assert report[3] == "count_errors: failed (its cell or its check is missing)"


@pytest.mark.parametrize(("name", "expected"), [("ann_02_perceptron.ipynb", 1), ("a.ipynb", 2)])
def test_an_empty_notebook_is_no_pass(check, name, expected):
    assert check(new_notebook(), name=name)[0] == expected


@pytest.mark.parametrize("data", [None, b"", b"[]", b"\xff\xfe", b'{"nbformat": 4, "cells": [1]}'])
def test_an_unreadable_file_does_not_stop_the_rest(check, tmp_path_factory, data):
    bad = tmp_path_factory.mktemp("bad") / "bad.ipynb"
    if data is not None:
        bad.write_bytes(data)
    status, report = check(read("00"), str(bad))
    assert status == 2
    assert report[1].startswith("not checked: it ")
    assert report[3] == "this lesson has no exercises"


def test_the_help_says_that_code_is_run(capsys):
    with pytest.raises(SystemExit):
        main(["check", "--help"])
    assert "runs the notebooks' code" in capsys.readouterr().out
