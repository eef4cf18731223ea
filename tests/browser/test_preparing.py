"""Pictures are prepared before they are wanted, and then the kernel is left alone."""

import pytest
from lessons import notebook_of
from playwright.sync_api import expect

EXPLORER = """
import linedu
from linedu import pictures as draw
calls = []

def scene(a, b):
    calls.append((a, b))
    panel = draw.board().add(draw.dots((0.5, 0.5)), draw.text((0.2, 0.2), f"a is {a}"))
    return linedu.Scene(panel, steps=30, caption=lambda step: f"{a} {b} {step}")

shown = linedu.explore(scene, a=(0, 20), b=(0, 10))
shown
"""


def test_after_a_rest_any_click_on_a_track_needs_no_kernel(run_in_lab):
    tab = run_in_lab(notebook_of(EXPLORER))
    shown = tab.explorer(0)
    # Each slider's positions, and no combinations of them.
    tab.expect_printed("print(len(set(calls)), len(shown.connection.questions))", "31 0")
    calls = tab.python("print(len(calls))")
    tab.page.wait_for_timeout(1500)
    assert tab.python("print(len(calls))") == calls
    tab.keep_busy(60)
    shown.click_track("a", 0.1)
    expect(shown.caption).to_have_text("2 5 30", timeout=5000)
    expect(shown.panels.first).to_contain_text("a is 2")
    expect(shown.panels.first.locator("path")).to_have_count(1)  # shared with the first picture
    tab.command("notebook:interrupt-kernel")


def sweep_to(shown, label, *shares):
    """Press this slider's handle and move it along the track, with no release."""
    track = shown.control(label).locator(".noUi-base").bounding_box()
    shown.handle(label).hover()
    shown.page.mouse.down()
    for share in shares:
        y = track["y"] + track["height"] / 2
        shown.page.mouse.move(track["x"] + share * track["width"], y, steps=8)


@pytest.mark.parametrize("busy", [False, True])
def test_the_picture_follows_a_held_handle_and_python_hears_where_it_ends(run_in_lab, busy):
    tab = run_in_lab(notebook_of(EXPLORER))
    shown = tab.explorer(0)
    if busy:
        tab.keep_busy(2)
    for label, share, caption in [("a", 0.15, "3 5 30"), ("step", 0.4, "3 5 12")]:
        sweep_to(shown, label, 0.9, 0.02, share)
        expect(shown.caption).to_have_text(caption)
        tab.page.mouse.up()
    sweep_to(shown, "b", 0.1, 1.3)  # let go beyond the end of the track
    tab.page.mouse.up()
    expect(shown.caption).to_have_text("3 10 12")
    tab.expect_printed("print(shown.scene.caption(shown.step.value))", "3 10 12")
    assert [shown.readout(name).inner_text() for name in ("a", "b", "step")] == ["3", "10", "12"]
    tab.python("shown.controls['a'].value = 7")
    expect(shown.caption).to_have_text("7 10 12")


def test_a_setting_that_never_ends_is_prepared_only_once_and_briefly(run_in_lab):
    endless = EXPLORER.replace("    panel =", "    while a == 11: pass\n    panel =")
    tab = run_in_lab(notebook_of(endless))
    shown = tab.explorer(0)
    tab.expect_printed("print(shown.connection.may_prepare)", "False")
    shown.handle("b").press("ArrowRight")
    expect(shown.caption).to_have_text("10 6 30")
    tab.page.wait_for_timeout(1000)
    assert tab.python("print([call for call in calls if call[0] == 11])") == "[(11, 5)]"


def test_arrow_keys_move_each_kind_of_slider_by_one_notch_and_stop_at_its_ends(run_in_lab):
    code = """
import linedu
def scene(a, b):
    return linedu.Scene(linedu.pictures.board(), steps=2, caption=lambda step: f"{a} {b} {step}")
a, b = linedu.slider("a", 0.1, -0.1, 0.3, 0.1), linedu.notches([1, 5, 9])
shown = linedu.explore(scene, a=a, b=b)
shown"""
    tab = run_in_lab(notebook_of(code))
    shown = tab.explorer(0)
    for key, caption in ("ArrowRight", "0.3 9 2"), ("ArrowLeft", "-0.1 1 0"):
        for label in "a", "b", "step":
            shown.handle(label).focus()
            for _ in range(6):
                tab.page.keyboard.press(key)
        expect(shown.caption).to_have_text(caption)
    for label in "a", "b", "step":
        shown.handle(label).press("ArrowRight")
    expect(shown.caption).to_have_text("0.0 5 1")
    expect(shown.readout("b")).to_have_text("5")
    tab.expect_printed("print(shown.scene.caption(shown.step.value))", "0.0 5 1")
