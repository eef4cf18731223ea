"""The lessons themselves, in real JupyterLab."""

import pytest
from lessons import NUMBERS, explorer_cells, read, solved
from playwright.sync_api import expect


def test_an_ordinary_drawing_is_classified(run_in_lab):
    notebook = read("10")
    shown = run_in_lab(notebook).explorer(explorer_cells(notebook)[2])
    eight = [
        (3, 9),
        (2, 8),
        (2.2, 7),
        (3.6, 6),
        (3.8, 5),
        (3, 4.3),
        (2, 5),
        (2.3, 6),
        (3.7, 7.3),
        (3.8, 8.4),
        (3, 9),
    ]
    three = [
        (5, 7),
        (7, 7.6),
        (8.3, 6.5),
        (7.8, 5),
        (6.3, 4.4),
        (8.4, 3.6),
        (8.5, 2),
        (7, 1),
        (4.8, 1.6),
    ]
    for digit, stroke in (8, eight), (3, three):
        shown.press("clear")
        expect(shown.summary).to_contain_text("draw one of them")
        shown.drag(*((x / 10, y / 10) for x, y in stroke))
        shown.page.wait_for_timeout(500)
        expect(shown.summary).to_contain_text(f"It says {digit}")


@pytest.mark.parametrize("number", NUMBERS)
def test_every_explorer_of_the_course_draws_and_fits_a_small_screen(run_in_lab, number):
    notebook = solved(number)
    tab = run_in_lab(notebook)
    for cell in explorer_cells(notebook):
        shown = tab.explorer(cell)
        expect(shown.panels.first.locator("path").first).to_be_attached()
        assert shown.box.bounding_box()["height"] < 620  # what JupyterLab leaves of 768 pixels
        assert shown.box.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert tab.page.locator("mjx-merror, .jp-RenderedText[data-mime-type$=stderr]").count() == 0
