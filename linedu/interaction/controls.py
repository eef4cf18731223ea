"""Sliders and menus, and the plain numbers by which the browser names their settings."""

import inspect
from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

MOST_POSITIONS = 10_000
BEHAVIOURS = (2, "slow"), (10, "smooth"), (19, "oscillates"), (20, "the limit"), (25, "diverges")
NUMBER_SLIDER = widgets.FloatSlider | widgets.IntSlider


def slider(description: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """A slider with its own label. It gives whole numbers if the step is an int."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return followed(kind(value, min=low, max=high, step=step, description=description))


def menu(description: str, options: Any, value: Any) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, value=value, description=description)


def notches(options: Any, value: Any = None, description: str = "") -> widgets.SelectionSlider:
    """A slider over a list of values, or over a dictionary of labels and values."""
    named = isinstance(options, Mapping)
    pairs = list(options.items()) if named else [(f"{option:g}", option) for option in options]
    start = pairs[0][1] if value is None else value
    return followed(widgets.SelectionSlider(options=pairs, value=start, description=description))


def rate_slider(limit: float, share: float = 0.3) -> widgets.SelectionSlider:
    """Learning rates up to and past the `limit` 2/λmax, with the track red from there on."""
    options = {}
    for twentieths in range(26):
        rate = limit if twentieths == 20 else float(f"{limit * (twentieths or 0.4) / 20:.3g}")
        behaviour = next(name for last, name in BEHAVIOURS if twentieths <= last)
        options[f"{rate:.3g} {behaviour}"] = rate
    start = list(options.values())[round(20 * share)]
    return notches(options, start, "learning rate α").add_class("linedu-rate")


def followed(slider: Any) -> Any:
    """Let the viewer follow this slider's handle, so that a drag need not send every value."""
    if slider.has_trait("behavior"):  # the handles of ipywidgets 7 do not say where they are
        slider.continuous_update, slider.behavior = False, "snap"
        slider.add_class(mark_of(slider))
    return slider


def mark_of(widget: Any) -> str:
    """The class by which the viewer finds a slider on the page."""
    return f"linedu-{widget.model_id}"


def widget_for(name: str, given: Any, default: Any = inspect.Parameter.empty) -> Any:
    """As in `interact`: a tuple is a slider, a list or dictionary a menu, a boolean a tick box."""
    if isinstance(given, widgets.Widget | widgets.fixed) and hasattr(given, "value"):
        widget = given
    else:
        pairs = list(given.items()) if isinstance(given, Mapping) else given
        widget = widgets.interactive.widget_from_abbrev(pairs, default)
        widget = followed(widget) if isinstance(widget, NUMBER_SLIDER) else widget
    if widget is None:
        raise ValueError(f"cannot make a control for {name} out of {given!r}. Use fixed(…)?")
    if not getattr(widget, "description", True):
        widget.description = name.replace("_", " ")
    if isinstance(widget, widgets.FloatSlider) and widget.step and widget.readout_format == ".2f":
        widget.readout_format = f".{len(f'{widget.step:.7f}'.rstrip('0').split('.')[1])}f"
    if isinstance(widget, widgets.Checkbox):
        widget.indent = False
    return widget


class Control:
    """One argument of an explorer's function, and the widget that sets it."""

    def __init__(self, name: str, widget: Any) -> None:
        self.name, self.widget = name, widget
        self.trait = next(filter(widget.has_trait, ["token", "index", "value"]))

    @property
    def is_plain(self) -> bool:
        """Whether the browser holds the setting as plain JSON. Not so for a date, or `fixed`."""
        about = self.widget.trait_metadata
        return bool(about(self.trait, "sync")) and not about(self.trait, "from_json")

    @property
    def setting(self) -> Any:
        return getattr(self.widget, self.trait)

    @property
    def options(self) -> list[tuple[str, Any]]:
        """A menu's labels and values."""
        given = self.widget.options
        given = list(given.items() if isinstance(given, Mapping) else given)
        paired = all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in given)
        return [(str(o[0]), o[1]) if paired else (str(o), o) for o in given]

    def value_at(self, setting: Any) -> Any:
        if self.trait == "token":
            return self.widget.look_up(setting)
        if self.trait == "index" and isinstance(setting, tuple):
            return tuple(self.options[index][1] for index in setting)
        if self.trait == "index":
            return None if setting is None else self.options[setting][1]
        return float(setting) if isinstance(self.widget.value, float) else setting

    def setting_for(self, value: Any) -> Any:
        if self.trait == "token":
            return self.widget.keep(value, pin=True)
        if self.trait == "value":
            return value
        values = [option for _, option in self.options]
        if isinstance(self.widget, widgets.SelectionSlider) and isinstance(value, float):
            value = min(values, key=lambda option: abs(option - value))
        if value not in values:
            raise ValueError(f"{self.name} has no option {value!r}")
        return values.index(value)

    @property
    def positions(self) -> list[Any]:
        """Every setting of a slider, a menu or a tick box, in order."""
        widget = self.widget
        if self.trait == "index" and not isinstance(self.setting, tuple):
            return list(range(len(self.options)))
        if isinstance(self.setting, bool):
            return [False, True]
        if not isinstance(widget, NUMBER_SLIDER | widgets.FloatLogSlider) or not widget.step:
            return []
        count = int((widget.max - widget.min) / widget.step + 1e-9)
        steps = range(0, count + 1, 1 + count // MOST_POSITIONS)
        places = [round(widget.min + widget.step * step, 7) for step in steps]
        return [widget.base**at for at in places] if hasattr(widget, "base") else places

    def wiring(self) -> dict[str, Any]:
        """What the viewer needs to read and set this control."""
        slides = NUMBER_SLIDER | widgets.FloatLogSlider | widgets.SelectionSlider
        return {
            "name": self.name,
            "model": f"anywidget:{self.widget.model_id}",
            "mark": mark_of(self.widget),
            "trait": self.trait,
            "start": self.setting,
            "positions": self.positions if isinstance(self.widget, slides) else [],
            "menus": [control.wiring() for control in getattr(self.widget, "menus", [])],
            "button": getattr(self.widget, "button", ""),
        }
