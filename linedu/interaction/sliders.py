"""Sliders and menus in one line each."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

MANNERS = (2, "crawl"), (10, "glide"), (19, "zigzag"), (20, "the limit"), (25, "diverge")


def slider(description: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """A slider with its own label. It gives whole numbers if the step is an int."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=description)


def menu(description: str, options: Any, value: Any) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, value=value, description=description)


def notches(options: Any, value: Any = None, description: str = "") -> widgets.SelectionSlider:
    """A slider over a list of values, or over a dictionary of labels and values."""
    named = isinstance(options, Mapping)
    pairs = list(options.items()) if named else [(f"{option:g}", option) for option in options]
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
