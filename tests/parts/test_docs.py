"""The manual's examples run, and what it points to exists."""

import re
from inspect import ismodule
from pathlib import Path

import pytest
from lessons import NUMBERS, executed

import linedu

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def run_examples(name, containing=""):
    variables = {}
    for code in re.findall(r"```python\n(.*?)```", text(name), re.DOTALL):
        if containing in code:
            exec(code, variables)
    return variables


EXAMPLES = re.findall(r"```python\n(.*?)```", text("explorers.md"), re.DOTALL)


def explorer_in(code):
    *lines, last = code.splitlines()
    variables = {}
    exec("\n".join(lines), variables)
    return eval(last, variables)


@pytest.mark.parametrize("code", EXAMPLES, ids=lambda code: re.findall(r"explore\((\w+)", code)[0])
def test_an_explorer_takes_under_fifteen_lines(code):
    assert explorer_in(code).snapshot()["image/png"]
    assert sum(bool(line) and "import " not in line for line in code.splitlines()) < 15


def test_momentum_wins_its_race_and_ridge_has_its_own_minimum():
    momentum, ridge = (
        explorer_in(next(c for c in EXAMPLES if word in c)) for word in ("beta", "ridge")
    )
    plain, quicker = map(float, re.findall(r"error ([\d.]+\d)", momentum.scene.caption(30)))
    assert quicker < plain
    assert "converged" in ridge.scene.summary
    assert "penalised error" in ridge.scene.summary
    stars = {
        ridge.server.answer([strength], [])["scene"]["panels"][0]["drawings"][2]
        for strength in (0, 2)
    }
    assert len(stars) == 2


def test_the_homework_recipe():
    variables = run_examples("commands.md", "Exercise(")
    judge = variables["hinge_exercise"].judge
    assert judge(lambda score, y: 1 - min(1, y * score)).status == "passed"
    assert "never negative" in judge(lambda score, y: 1 - y * score).message


def test_the_reference_has_a_working_example_and_every_drawing_name():
    assert run_examples("reference.md")["run"].steps == 23
    documented = set(re.findall(r"`(\w+)", text("reference.md")))
    names = vars(linedu.pictures).items()
    assert {name for name, value in names if name[0] != "_" and not ismodule(value)} <= documented


@pytest.mark.parametrize("number", NUMBERS)
def test_the_guide_names_presets_that_exist(number):
    rows = "".join(re.findall(rf"^\| {number} \|.*", text("teaching.md"), re.MULTILINE))
    named = set(re.findall(r"\*\*(.+?)\*\*", rows))
    assert named
    assert named <= {preset["name"] for shown in executed(number)[1] for preset in shown.presets}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([^)#:]+)#?([^):]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
        if heading:
            assert (
                f"# {heading.replace('-', ' ')}\n"
                in (page.parent / target).read_text("utf-8").lower()
            )
