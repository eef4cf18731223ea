"""Controls, and the plain numbers by which the browser names their settings."""

import inspect
from collections.abc import Mapping
from math import log
from typing import Any

import ipywidgets as widgets

from linedu.interaction.held import Held


class Control:
    """One argument of an explorer's function, and the widget that sets it."""

    def __init__(self, name: str, given: Any, default: Any = inspect.Parameter.empty) -> None:
        self.name, self.widget = name, _widget(name, given, default)
        self.spared = getattr(self.widget, "spared", False)
        self.choices: list[Any] = []
        self.trait = "token" if isinstance(self.widget, Held) else "value"
        if hasattr(self.widget, "options"):
            self.trait, options = "index", self.widget.options
            pairs = options.items() if isinstance(options, Mapping) else options
            self.choices = [pair[1] if isinstance(pair, tuple) else pair for pair in pairs]

    @property
    def setting(self) -> Any:
        return getattr(self.widget, self.trait)

    def value_at(self, setting: Any) -> Any:
        if self.trait == "token":
            return self.widget.look_up(setting)
        return self.choices[setting] if self.choices else type(self.widget.value)(setting)

    def setting_for(self, value: Any) -> Any:
        if self.trait == "token":
            return self.widget.keep(value, pin=True)
        if isinstance(self.widget, widgets.SelectionSlider) and isinstance(value, float):
            value = min(self.choices, key=lambda choice: abs(choice - value))
        if self.choices and value not in self.choices:
            raise ValueError(f"{self.name} has no option {value!r}")
        return self.choices.index(value) if self.choices else value

    def nearest(self, value: float) -> float:
        """The slider's notch that is closest to this value."""
        low, high, step = self.widget.min, self.widget.max, self.widget.step
        return round(min(max(low + step * round((value - low) / step), low), high), 7)

    def neighbours(self, setting: Any) -> list[Any]:
        """Where one key press on a slider can lead."""
        widget = self.widget
        if isinstance(widget, widgets.SelectionSlider):
            return [index for index in (setting + 1, setting - 1) if 0 <= index < len(self.choices)]
        if isinstance(widget, widgets.FloatLogSlider):
            power = log(setting, widget.base)
            return [widget.base ** self.nearest(power + way * widget.step) for way in (1, -1)]
        if isinstance(widget, widgets.FloatSlider | widgets.IntSlider):
            return [self.nearest(setting + way * widget.step) for way in (1, -1)]
        return []


def _widget(name: str, given: Any, default: Any) -> Any:
    """As in `interact`: a tuple is a slider, a list or dictionary a menu, a boolean a tick box."""
    if isinstance(given, Held):
        return given
    if isinstance(given, Mapping):
        given = list(given.items())
    widget = widgets.interactive.widget_from_abbrev(given, default)
    if widget is None or isinstance(widget, widgets.fixed):
        raise ValueError(f"cannot make a control for {name} out of {given!r}")
    widget.description = widget.description or name.replace("_", " ")
    if isinstance(widget, widgets.FloatSlider):
        widget.readout_format = f".{len(f'{widget.step:.7f}'.rstrip('0').split('.')[1])}f"
    if isinstance(widget, widgets.Checkbox):
        widget.indent = False
    return widget
