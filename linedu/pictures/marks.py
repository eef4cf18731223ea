"""What a panel is made of. A mark hands paths to a matplotlib renderer, and keeps no state.

An Artist costs several times as much to make and to draw, which the hand feels in a drag.
Panels take those too.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array
from linedu.pictures.canvas import Canvas
from linedu.pictures.style import FONT_SIZE, INK, PAPER, Style

CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 73)).view(float).reshape(-1, 2)
ROUND = np.exp(2j * np.pi * np.arange(12) / 12)
MARKERS = {
    "o": ROUND / 2,
    "^": 0.68j * ROUND[::4],
    "s": 0.45 * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]),
    "*": 0.8j * np.exp(2j * np.pi * np.arange(10) / 10) * np.resize([1, 0.45], 10),
}


class Mark(NamedTuple):
    draw: Callable[[Canvas], None]
    style: Style = Style()
    label: str = ""  # a still mark with a label appears in the legend


def line(points: ArrayLike, color: str = INK, *, label: str = "", **look: Any) -> Mark:
    """A line through (k, 2) points, or several: (lines, k, 2). Takes width, dashed and alpha."""
    style, shape = Style(color, **look), np.shape(points)[:-1] or (-1,)
    return Mark(
        lambda canvas: canvas.paint(canvas.place(points).reshape(shape), style), style, label
    )


def area(
    corners: ArrayLike, color: str = INK, *, alpha: float = 0.15, width: float = 0, label: str = ""
) -> Mark:
    """A filled polygon of (k, 2) corners, or several: (polygons, k, 2)."""
    style, shape = Style(color, width, alpha=alpha, filled=True), np.shape(corners)[:-1] or (-1,)

    def draw(canvas: Canvas) -> None:
        canvas.paint(canvas.place(corners).reshape(shape), style, closed=True)

    return Mark(draw, style, label)


def dots(
    points: ArrayLike,
    color: str = INK,
    *,
    marker: str = "o",
    size: float = 10,
    alpha: float = 1,
    label: str = "",
) -> Mark:
    """A marker, "o", "^", "s" or "*", at each point."""
    style = Style(color, size / 12 if size > 6 else 0, alpha=alpha, filled=True, marker=marker)
    return _stamps(points, size * MARKERS[marker], style, label, edge=PAPER)


def rings(
    points: ArrayLike, color: str = INK, *, size: float = 24, width: float = 2.5, label: str = ""
) -> Mark:
    """A circle round each point, to draw the eye."""
    outline = size / 2 * np.exp(2j * np.pi * np.arange(size) / size)
    return _stamps(points, outline, Style(color, width, marker="o"), label)


def _stamps(points: ArrayLike, outline: Array, style: Style, label: str, edge: str = "") -> Mark:
    def draw(canvas: Canvas) -> None:
        at = canvas.place(points)
        canvas.paint(at[canvas.shows(at), None] + outline, style, closed=True, edge=edge)

    return Mark(draw, style, label)


def arrow(
    start: ArrayLike,
    end: ArrayLike,
    color: str = INK,
    *,
    name: str = "",
    label: str = "",
    **look: Any,
) -> Mark:
    """An arrow, with its `name` just beyond the tip."""
    style = Style(color, **{"width": 2.5, **look})

    def draw(canvas: Canvas) -> None:
        tail, tip = canvas.place(np.array([start, end]))
        if not abs(tip - tail) > 0.5:
            return
        heading = (tip - tail) / abs(tip - tail)
        head = heading * min(5 + 3 * style.width, abs(tip - tail))
        canvas.paint(np.array([tail, tip - 0.8 * head]), style)
        if canvas.shows(tip):
            corners = tip - head * np.array([0, 1 + 0.42j, 1 - 0.42j])
            canvas.paint(corners, style._replace(width=0, filled=True, dashed=False), closed=True)
            if name:
                beyond = heading.real * (7 + 4 * len(name)) + 12j * heading.imag
                canvas.write(tip + beyond, name, color, "center", FONT_SIZE + 1, bold=True)

    return Mark(draw, style, label)


def text(
    at: ArrayLike,
    words: str,
    color: str = INK,
    *,
    align: str = "center",
    shift: tuple[float, float] = (0, 0),
    size: float = FONT_SIZE,
    bold: bool = False,
) -> Mark:
    """One line of text, `shift` points away from a place in the data, and kept in view."""

    def draw(canvas: Canvas) -> None:
        canvas.write(canvas.place(at)[0] + complex(*shift), words, color, align, size, bold)

    return Mark(draw)
