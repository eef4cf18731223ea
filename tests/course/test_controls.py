"""Every control of every explorer, at its ends and in all its options."""

import re

import ipywidgets as widgets
import numpy as np
import pytest
from lessons import NUMBERS, executed

from linedu import Experiment, Points, Sketch
from linedu.interaction.projector import Projector

pytestmark = pytest.mark.filterwarnings("error", "ignore:Deprecated in traitlets")


def seen(explorer, settings, touches=()):
    """All that the viewer would show at the first, second, middle and last steps."""
    answer = explorer.projector.answer(settings, [0], touches=touches)
    scene = answer["scene"]
    assert "panels" in scene, scene["summary"]
    last = scene["steps"] or 0
    frames = [
        explorer.projector.answer(answer["settings"], [step], whole=False)
        for step in sorted({0, 1, last // 2, last})
    ]
    assert all("frames" in frame for frame in frames), frames
    shown = str([scene["summary"], scene["panels"], [frame["frames"] for frame in frames]])
    assert scene["summary"]
    assert not re.search(r"\b(nan|inf)\b", shown)
    return shown


def other_settings(control):
    widget = control.widget
    if control.choices:
        return set(range(len(control.choices))) - {control.setting}
    if isinstance(widget, widgets.Checkbox):
        return {not widget.value}
    if control.trait == "value":
        # A whole turn ends where it began, so try a third of the way too.
        third = control.nearest(widget.min + (widget.max - widget.min) / 3)
        return {widget.min, third, widget.max} - {widget.value}
    return {widget.keep(value, pin=True) for value in awkward_values(widget)}


def awkward_values(widget):
    if isinstance(widget, Points):
        data = widget.value
        coincident = data.take([0] * len(data.y))
        coincident.y[:] = data.y
        at_the_origin = data.take(range(len(data.y)))
        at_the_origin.X[:] = 0
        one_class = data.take(data.y == data.y[0])
        return [
            data.take([]),
            data.take([0]),
            data.take([0, 1]),
            one_class,
            coincident,
            at_the_origin,
        ]
    if isinstance(widget, Sketch):
        return [(), (np.array([[0.5, 0.5]]),), (np.array([[0, 0.5], [1, 0.5]]),)]
    if isinstance(widget, Experiment):
        for menu in widget.menus.values():
            menu.index = len(menu.options) - 1
        opening = widget.token
        widget.button.click()
        results, widget.token = widget.value, opening
        assert len(results) == widget.trials == widget.progress.value
        return [results]
    return [widget.value.take(slice(None, None, 2))]


@pytest.mark.parametrize("number", NUMBERS)
def test_every_control_changes_the_picture_and_none_breaks_it(number):
    for explorer in executed(number)[1]:
        opening = seen(explorer, explorer.settings)
        for place, control in enumerate(explorer.projector.controls):
            settings = explorer.settings
            pictures = {
                seen(explorer, [*settings[:place], other, *settings[place + 1 :]])
                for other in other_settings(control)
            }
            assert pictures - {opening}, f"{control.name} changes nothing"


@pytest.mark.parametrize("number", NUMBERS)
def test_every_preset_leads_somewhere_new(number):
    for explorer in executed(number)[1]:
        places = []
        for preset in explorer.presets:
            seen(explorer, preset["settings"])
            last = explorer.projector.scene(preset["settings"]).steps or 0
            places.append((*preset["settings"], min(preset["step"], last)))
        assert len(set(places)) == len(places), explorer.presets


@pytest.mark.parametrize("number", NUMBERS)
def test_pointing_at_a_panel_changes_the_picture(number):
    for explorer in executed(number)[1]:
        for panel in explorer.viewer.wiring["first"]["scene"]["panels"]:
            if panel["handles"]:
                left, bottom, right, top = panel["box"]
                events = [
                    ("down", left + 9, top - 9),
                    ("move", right + 99, bottom + 9),
                    ("up", right + 99, bottom + 9),
                ]
                touch = {key: panel[key] for key in ("handles", "box", "limits")} | {
                    "events": events
                }
                assert seen(explorer, explorer.settings, [touch]) != seen(
                    explorer, explorer.settings
                )


@pytest.mark.parametrize("number", NUMBERS)
def test_later_cells_do_not_disturb_earlier_explorers(number):
    for explorer in executed(number)[1]:
        first, old = explorer.viewer.wiring["first"], explorer.projector
        again = Projector(old.function, old.controls).answer(
            first["settings"], [explorer.viewer.wiring["step"]]
        )
        assert (again["frames"], again["scene"]["panels"]) == (
            first["frames"],
            first["scene"]["panels"],
        )
