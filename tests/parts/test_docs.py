"""The manual's examples run, and what it points to exists."""

import re
from pathlib import Path

import pytest
from lessons import NUMBERS, executed

import linedu

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def run_examples(name):
    variables = {}
    for code in re.findall(r"```python\n(.*?)```", text(name), re.DOTALL):
        exec(code, variables)
    return variables


def test_the_guides_explorers_and_exercise():
    variables = run_examples("teaching.md")
    assert "diverging" in variables["bills"](2.1).summary
    for name, control in ("bills", {"rate": (0.1, 1.0)}), ("halving", {"start": (1, 10)}):
        assert linedu.explore(variables[name], **control).snapshot()["image/png"]
    judge = variables["hinge_exercise"].judge
    assert judge(variables["hinge"]).status == "not attempted"
    assert judge(lambda score, y: 1 - min(1, y * score)).status == "passed"
    assert "never negative" in judge(lambda score, y: 1 - y * score).message


def test_the_references_example_and_names():
    assert run_examples("reference.md")["run"].steps == 23
    table = text("reference.md").partition("| Marks |")[2].partition("\n\n")[0]
    names = set(re.findall(r"`(\w+)", table)) - {"label"}
    assert names <= set(dir(linedu.pictures))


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
