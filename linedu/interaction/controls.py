"""Controls, and the plain numbers by which the browser names their settings."""

import inspect
from collections.abc import Mapping
from itertools import count
from math import log
from typing import Any, NamedTuple

import ipywidgets as widgets
from traitlets import Int

from linedu.interaction import cells
from linedu.mathematics.inputs import Array

MANNERS = (2, "crawl"), (10, "glide"), (19, "zigzag"), (20, "the limit"), (25, "diverge")


class Pointer(NamedTuple):
    kind: str  # "down", "move" or "up"
    at: Array  # in data coordinates
    scale: Array  # data units per point of the picture


class Held(widgets.HBox):
    """A control whose value is any Python object. The browser knows it only by a token."""

    token = Int(0).tag(sync=True)

    def __init__(self, value: Any, children: tuple[widgets.Widget, ...] = ()) -> None:
        super().__init__(children)
        self.add_class("linedu-held")
        cells.belongs_to_this_cell(self)
        self._tokens = count(1)
        self._pinned, self._recent = {0: value}, dict[int, Any]()

    @property
    def value(self) -> Any:
        return self.look_up(self.token)

    @value.setter
    def value(self, value: Any) -> None:
        self.token = self.keep(value)

    def keep(self, value: Any, pin: bool = False) -> int:
        token = next(self._tokens)
        (self._pinned if pin else self._recent)[token] = value
        self._recent = dict(list(self._recent.items())[-4:])
        return token

    def look_up(self, token: int) -> Any:
        """A token that has been forgotten stands for the newest value."""
        known = self._pinned | self._recent
        return known.get(token, known[max(known)])

    def touched(self, value: Any, pointer: Pointer) -> Any:
        """What the pointer turns `value` into."""
        return value


class Control:
    """One argument of an explorer's function, and the widget that sets it."""

    def __init__(self, name: str, given: Any, default: Any = inspect.Parameter.empty) -> None:
        self.name, self.widget = name, _widget(name, given, default)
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


def slider(description: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """A slider with its own label. It gives whole numbers if the step is an int."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=description)


def menu(description: str, options: Any, value: Any) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, value=value, description=description)


def notches(options: Any, value: Any = None, description: str = "") -> widgets.SelectionSlider:
    """A slider over a list of values, or over a dictionary of labels and values."""
    pairs = list(
        options.items() if isinstance(options, Mapping) else ((f"{v:g}", v) for v in options)
    )
    start = pairs[0][1] if value is None else value
    return widgets.SelectionSlider(options=pairs, value=start, description=description)


def rate_slider(limit: float, share: float = 0.3) -> widgets.SelectionSlider:
    """Rates up to and past the `limit` 2/λmax, with the track red from there on."""
    options = {}
    for twentieths in range(26):
        rate = limit if twentieths == 20 else float(f"{limit * (twentieths or 0.4) / 20:.3g}")
        manner = next(name for last, name in MANNERS if twentieths <= last)
        options[f"{rate:.3g} {manner}"] = rate
    start = list(options.values())[round(20 * share)]
    return notches(options, start, "rate α").add_class("linedu-rate")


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
