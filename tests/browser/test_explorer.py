"""An explorer under the hand, in real JupyterLab."""

import pytest
from lessons import notebook_of
from PIL import Image
from playwright.sync_api import expect


def drag_slider(shown, label, share):
    handle = shown.handle(label).bounding_box()
    track = shown.control(label).locator(".noUi-target").bounding_box()
    y = handle["y"] + handle["height"] / 2
    shown.page.mouse.move(handle["x"] + handle["width"] / 2, y)
    shown.page.mouse.down()
    shown.page.mouse.move(track["x"] + share * track["width"], y, steps=25)
    shown.page.mouse.up()


def test_sliders_buttons_play_and_presets(shown):
    expect(shown.caption).to_contain_text("Start: w = 0")
    start = shown.picture()
    drag_slider(shown, "step", 1.02)
    expect(shown.caption).to_contain_text("Misclassified: 0 of 3")
    assert shown.picture() != start
    drag_slider(shown, "rate", 1.02)
    expect(shown.summary).to_contain_text("w = (−180, 60, 60). rate=60")
    shown.press("↺ start over")
    expect(shown.summary).to_contain_text("rate=1")
    assert shown.picture() == start
    shown.press("forward")
    expect(shown.caption).to_contain_text("= (1, 3, 3).")
    shown.press("doubled")
    expect(shown.caption).to_contain_text("= (−2, 2, 2)")
    shown.press("back")
    expect(shown.readout("step")).to_have_text("2")
    shown.press("reset")
    shown.press("play")
    expect(shown.readout("step")).to_have_text("7")
    expect(shown.box.get_by_role("button", name="play")).to_be_visible()


def test_points_are_dragged_added_relabelled_and_removed(tab, shown):
    def holds(X, y):
        tab.expect_printed(
            "p = shown.controls['points'].value; print((p.X.round() + 0).tolist(), p.y.tolist())",
            f"{[[float(value) for value in row] for row in X]} {y}",
        )

    shown.press("end")
    shown.drag((1, 1), (0, 2))
    holds([[3, 3], [4, 3], [0, 2]], [1, 1, -1])
    expect(shown.caption).to_contain_text(
        "Misclassified: 0 of"
    )  # the step stays at the end of the new run
    shown.press("add ●")
    shown.drag((2, 0))
    holds([[3, 3], [4, 3], [0, 2], [2, 0]], [1, 1, -1, -1])
    shown.press("relabel")
    shown.drag((2, 0))
    holds([[3, 3], [4, 3], [0, 2], [2, 0]], [1, 1, -1, 1])
    shown.press("remove")
    shown.drag((0, 2))
    expect(shown.summary).to_contain_text("Add a ●")
    shown.press("↺ start over")
    expect(shown.summary).to_contain_text("after 7 updates")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_full_screen_keys_and_saving(tab, shown, size):
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    shown.press("full screen")
    tab.page.wait_for_function("document.fullscreenElement?.matches('.linedu')")
    for key, step in (
        ("ArrowRight", 1),
        ("Space", 2),
        ("PageDown", 3),
        ("PageUp", 2),
        ("ArrowLeft", 1),
        ("End", 7),
        ("Home", 0),
    ):
        tab.page.keyboard.press(key)
        expect(shown.readout("step")).to_have_text(str(step))
    shown.handle("rate").focus()
    tab.page.keyboard.press("PageDown")  # a clicker steps, whichever control has the focus
    expect(shown.readout("step")).to_have_text("1")
    expect(shown.readout("rate")).to_have_text("1")
    assert shown.box.evaluate("box => box.scrollHeight <= innerHeight")
    assert (
        shown.caption.evaluate("words => parseFloat(getComputedStyle(words).fontSize)")
        > size[1] / 42
    )
    with tab.page.expect_download() as download:
        shown.press("save picture")
    picture = Image.open(download.value.path()).convert("RGB")
    assert picture.size == (2880, 1152)
    assert (43, 127, 214) in {color for _, color in picture.getcolors(10**6)}  # the blue of ▲


def test_a_run_of_ten_thousand_steps_scrubs(run_in_lab):
    code = """
import linedu
from linedu import pictures as draw
run = linedu.descend([0, 1, 2], [1, 3, 4], rate=1e-4, tol=0)
linedu.explore(lambda: draw.descent_scene(run, 1e-4, draw.loss_panel(run)))"""
    shown = run_in_lab(notebook_of(code)).explorer(0)
    expect(shown.caption).to_contain_text("Step 10,000:")
    drag_slider(shown, "step", 0.4)
    step = int(shown.readout("step").inner_text())
    assert 3000 < step < 5000
    expect(shown.caption).to_contain_text(f"Step {step:,}:")


def test_an_explorer_that_opens_early_keeps_its_outcome_until_the_end(shown):
    future = shown.box.locator(".linedu-preview path").first
    shown.press("forward")
    expect(shown.summary).to_contain_text("to see the outcome")
    expect(future).to_be_hidden()
    shown.press("end")
    shown.press("back")
    expect(shown.summary).to_contain_text("converged after 7 updates")
    expect(future).to_be_visible()
