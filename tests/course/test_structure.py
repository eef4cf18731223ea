"""Every lesson has the same parts, and is stored in a form that reads without a kernel."""

import json
import re

import pytest
from lessons import LESSONS, NUMBERS, explorer_cells, read, tagged


def test_the_course_has_twelve_lessons():
    assert [f"{number:02}" for number in range(12)] == NUMBERS


@pytest.mark.parametrize("number", NUMBERS)
def test_each_option_of_each_question_is_explained(number):
    questions = tagged(read(number), "question")
    assert len(questions) >= 2
    for question in questions:
        verdicts = re.findall(r"</summary>\n>\n> ([✔✘]) \*\*\w+\.\*\* \S", question.source)
        assert len(verdicts) == question.source.count("<details>") >= 2
        assert verdicts.count("✔") == 1


@pytest.mark.parametrize("number", NUMBERS[1:])
def test_each_exercise_has_a_hint_a_solution_and_an_explorer(number):
    notebook = read(number)
    exercises = tagged(notebook, "exercise")
    assert len(exercises) >= 2
    for exercise in exercises:
        place, name = notebook.cells.index(exercise), re.match(r"def (\w+)", exercise.source)[1]
        assert [cell.metadata.tags for cell in notebook.cells[place + 1 : place + 3]] == [
            ["hint"],
            ["solution"],
        ]
        assert "not attempted yet" in exercise.outputs[0].data["text/plain"]
        driven = notebook.cells[min(cell for cell in explorer_cells(notebook) if cell > place)]
        assert name in driven.source
        assert "runs your function" in driven.outputs[0].data["text/plain"]


@pytest.mark.parametrize("path", LESSONS, ids=NUMBERS)
def test_stored_with_pictures_and_without_widgets(path):
    notebook = read(path.name)
    assert path.stat().st_size < 600_000
    assert "vnd.jupyter.widget" not in json.dumps(notebook)
    outputs = [notebook.cells[cell].outputs[-1].data for cell in explorer_cells(notebook)]
    finished = [output for output in outputs if "runs your function" not in output["text/plain"]]
    assert len(finished) >= (1 if path.name[:2] == "00" else 2)
    assert all("image/png" in output and output["text/plain"] for output in finished)


@pytest.mark.parametrize("place", range(len(LESSONS)), ids=NUMBERS)
def test_links_lead_to_lessons_and_the_last_leads_onward(place):
    prose = "\n".join(
        cell.source for cell in read(NUMBERS[place]).cells if cell.cell_type == "markdown"
    )
    links = re.findall(r"\]\(([^)]+)\)", prose)
    assert set(links) <= {path.name for path in LESSONS}
    assert links[-1] == LESSONS[(place + 1) % len(LESSONS)].name
