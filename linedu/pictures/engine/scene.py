"""A scene is a row of panels with a caption: the whole picture of one run, at any step."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from math import ceil
from typing import Any, Self, TypeAlias

from matplotlib.artist import Artist

from linedu.pictures.engine.layout import Axis, Layout, legend_columns
from linedu.pictures.engine.marks import Mark
from linedu.pictures.engine.style import WIDTH, Style
from linedu.pictures.words import shortened

Marks: TypeAlias = Mark | Artist | Iterable["Marks"]
Layer: TypeAlias = Marks | Callable[[int], Marks]


class Panel:
    """Axes with layers of marks. A layer that is a function of the step is the only kind redrawn.

    `equal` keeps angles true, `bare` hides the axes, and `share` is the panel's part of the width.
    """

    def __init__(
        self,
        x: Axis,
        y: Axis,
        title: str = "",
        *,
        equal: bool = False,
        bare: bool = False,
        share: float = 1,
    ) -> None:
        self.x, self.y, self.title = Axis(*x), Axis(*y), title
        self.equal, self.bare, self.share = equal, bare, share
        self.layers: list[Layer] = []
        self.handles: tuple[str, ...] = ()

    def add(self, *layers: Layer) -> Self:
        """Draw these on top."""
        self.layers.extend(map(_settled, layers))
        return self

    def under(self, *layers: Layer) -> Self:
        """Draw these beneath what is already there."""
        self.layers[:0] = map(_settled, layers)
        return self

    def moves(self, *controls: str) -> Self:
        """Let the pointer work one control such as `Points`, or two sliders as its x and y."""
        self.handles = controls
        return self

    @property
    def legend(self) -> tuple[tuple[str, Style], ...]:
        still = flattened([layer for layer in self.layers if not callable(layer)])
        named = [mark for mark in still if isinstance(mark, Mark) and mark.label]
        named.sort(key=lambda mark: not mark.style.marker)
        return tuple((shortened(mark.label, 16), mark.style) for mark in named)


class Scene:
    """`summary` states the outcome; `caption(step)` says what happens at one step.

    `steps` is the length of the run. Without it there is no step slider.
    """

    def __init__(
        self,
        *panels: Panel,
        steps: int | None = None,
        summary: str = "",
        caption: str | Callable[[int], str] = "",
    ) -> None:
        self.panels, self.steps, self.summary = panels, steps, summary
        self.caption = caption if callable(caption) else lambda step: caption

    @cached_property
    def layouts(self) -> list[Layout]:
        """The panels side by side, with their tops in line."""
        shares = max(1.5, sum(panel.share for panel in self.panels))
        widths = [round(WIDTH * panel.share / shares) for panel in self.panels]
        legends = [panel.legend for panel in self.panels]
        sized = list(zip(legends, widths, strict=True))
        rows = max(
            [0] + [ceil(len(keys) / legend_columns(keys, width - 30)) for keys, width in sized]
        )
        layouts = []
        for panel, (legend, width) in zip(self.panels, sized, strict=True):
            x, y = panel.x.checked(), panel.y.checked()
            layout = Layout(x, y, panel.title, legend, panel.bare, width, rows)
            layouts.append(layout.with_equal_aspect() if panel.equal else layout)
        return layouts


def flattened(marks: Any) -> Iterator[Mark | Artist]:
    if isinstance(marks, Mark | Artist):
        yield marks
    elif isinstance(marks, Iterable) and not isinstance(marks, str):
        for part in marks:
            yield from flattened(part)
    else:
        raise TypeError(f"a panel draws marks such as line(…) and dots(…), not {marks!r:.60}")


def _settled(layer: Layer) -> Layer:
    return layer if callable(layer) else list(flattened(layer))
