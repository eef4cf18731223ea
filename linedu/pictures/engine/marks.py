"""What a panel is made of. A mark hands paths to a matplotlib renderer, and keeps no state.

An Artist costs several times as much to make and to draw, which slows a drag.
Panels take those too.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import is_color_like, to_hex, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array
from linedu.pictures.engine.layout import Layout
from linedu.pictures.engine.style import FAINT, FONT_SIZE, HEIGHT, INK, MUTED, PAPER, Style
from linedu.pictures.words import number

AS_IS = Affine2D()
SHARE_BEFORE = {"left": 0, "center": 0.5, "right": 1}  # of a text, left of where it is placed


class Canvas(NamedTuple):
    renderer: RendererBase
    layout: Layout
    transform: Transform

    def place(self, data: ArrayLike) -> Array:
        """Data coordinates as complex numbers, in points. A diverging run stays finite."""
        xy = self.transform.transform(np.clip(np.reshape(data, (-1, 2)), -1e150, 1e150))
        return (xy[:, 0] + 1j * xy[:, 1]).reshape(np.shape(data)[:-1] or 1)

    def shows(self, at: Array) -> Array:
        left, bottom, right, top = self.layout.box
        x, y = at.real, at.imag
        return (left - 1 <= x) & (x <= right + 1) & (bottom - 1 <= y) & (y <= top + 1)

    def paint(self, pieces: Array, style: Style, closed: bool = False, edge: str = "") -> None:
        """Draw each row of `pieces` as a line or a polygon, all in one path."""
        pieces = np.atleast_2d(pieces)
        if not pieces.size:
            return
        codes = np.full((len(pieces), pieces.shape[1] + closed), Path.LINETO)
        codes[:, 0] = Path.MOVETO
        if closed:
            pieces, codes[:, -1] = np.concatenate([pieces, pieces[:, :1]], axis=1), Path.CLOSEPOLY
        vertices = np.ascontiguousarray(pieces).view(float).reshape(-1, 2).round(1)
        # matplotlib joins a line to its last exit if it comes back exactly on the canvas's edge.
        vertices[vertices % 1 == 0] += 0.1
        face = _rgba(style.color, style.alpha) if style.filled else None
        pen = self._pen(style, edge)
        if pieces.shape[1] > 100:
            pen.set_joinstyle("bevel")  # a jagged curve with round corners is slow to paint
        self.renderer.draw_path(pen, Path(vertices, codes.ravel()), AS_IS, face)

    def write(
        self, at: complex, words: str, color: str, align: str, size: float, bold: bool
    ) -> None:
        """One line of text, moved as far as it takes to keep it in view."""
        left, bottom, right, top = self.layout.box
        y = max(bottom + 0.3 * size, min(at.imag - 0.35 * size, top - size))
        pen, font = self._pen(Style(color)), _font(size, bold)
        self._align_text(complex(at.real, y), words, pen, font, align, (left + 2, right - 2))

    def draw_ticks(self) -> None:
        """The grid and its numbers. An Axes would take 20 ms for them, at each change of limits."""
        if self.layout.bare:
            return
        left, bottom, right, top = self.layout.box
        x, y = self.layout.x, self.layout.y
        xs, ys = x.ticks(int((right - left) // 58)), y.ticks(6)
        across = self.place(np.column_stack([xs, np.full_like(xs, y.low)]))
        up = self.place(np.column_stack([np.full_like(ys, x.low), ys]))
        self.paint(across[:, None] + [0, 1j * (top - bottom)], Style(FAINT, 0.6))
        self.paint(up[:, None] + [0, right - left], Style(FAINT, 0.6))
        pen, font = GraphicsContextBase(), _font(FONT_SIZE - 1, bold=False)
        pen.set_foreground(MUTED)
        for ticks, places, align in (xs, across - 15.5j, "center"), (ys, up - 4 - 4.5j, "right"):
            for words, at in zip((number(tick, 6) for tick in ticks), places, strict=True):
                self._align_text(at, words, pen, font, align)

    def _align_text(
        self,
        at: complex,
        words: str,
        pen: GraphicsContextBase,
        font: FontProperties,
        align: str,
        between: tuple[float, float] = (-np.inf, np.inf),
    ) -> None:
        width, _, _ = self.renderer.get_text_width_height_descent(words, font, False)
        x = max(between[0], min(at.real - SHARE_BEFORE[align] * width, between[1] - width))
        self.renderer.draw_text(pen, x, HEIGHT - at.imag, words, font, 0, mtext=_aligned(align))

    def _pen(self, style: Style, edge: str = "") -> GraphicsContextBase:
        pen = GraphicsContextBase()
        pen.set_clip_rectangle(_bbox(self.layout.box))
        pen.set_foreground(_rgba(edge or style.color, style.alpha), isRGBA=True)
        pen.set_linewidth(style.width)
        pen.set_snap(False)
        if style.dashed:
            pen.set_dashes(0, [6, 4])
        return pen


@cache
def _font(size: float, bold: bool) -> FontProperties:
    return FontProperties(family=["DejaVu Sans"], weight="bold" if bold else "normal", size=size)


_aligned = cache(lambda align: Text(horizontalalignment=align))
_rgba, _is_color = cache(to_rgba), cache(is_color_like)
_bbox = cache(lambda box: Bbox.from_extents(*box))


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
    preview: bool = False  # it shows steps still to come, so it is hidden while the outcome is


def checked_points(points: ArrayLike, mark: str, dimensions: tuple[int, ...]) -> Array:
    """Points as rows (x, y). Any other shape would be drawn as something that was not meant."""
    array = np.asarray(points, dtype=float)
    if array.size and (array.ndim not in dimensions or array.shape[-1] != 2):
        raise ValueError(
            f"{mark} takes points as pairs (x, y), not an array of shape {array.shape}."
            " For separate lists of x and y, pass np.column_stack([xs, ys])."
        )
    return array if array.size else np.empty((0, 2))


def checked_style(color: Any, **look: Any) -> Style:
    if not isinstance(color, str | tuple) or not _is_color(color):
        raise ValueError(
            f"{color!r:.40} is not a colour. Give all the points as the first argument."
        )
    if unknown := look.keys() - set(Style._fields):
        raise ValueError(f"a mark has no option {unknown.pop()!r}: use width, dashed or alpha")
    return Style(color if isinstance(color, str) else to_hex(color), **look)


def line(points: ArrayLike, color: str = INK, *, label: str = "", **look: Any) -> Mark:
    """A line through (k, 2) points, or several: (lines, k, 2). Takes width, dashed and alpha."""
    at, style = checked_points(points, "line", (2, 3)), checked_style(color, **look)
    return Mark(lambda canvas: canvas.paint(canvas.place(at), style), style, label)


def area(
    corners: ArrayLike, color: str = INK, *, alpha: float = 0.15, width: float = 0, label: str = ""
) -> Mark:
    """A filled polygon of (k, 2) corners, or several: (polygons, k, 2)."""
    at = checked_points(corners, "area", (2, 3))
    style = checked_style(color, width=width, alpha=alpha, filled=True)
    return Mark(lambda canvas: canvas.paint(canvas.place(at), style, closed=True), style, label)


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
    if marker not in MARKERS:
        raise ValueError(f"dots has no marker {marker!r}: choose from {', '.join(MARKERS)}")
    at, width = checked_points(points, "dots", (1, 2)), size / 12 if size > 6 else 0
    style = checked_style(color, width=width, alpha=alpha, filled=True, marker=marker)
    return _stamps(at, size * MARKERS[marker], style, label, edge=PAPER)


def rings(
    points: ArrayLike, color: str = INK, *, size: float = 24, width: float = 2.5, label: str = ""
) -> Mark:
    """A circle round each point, to draw the eye."""
    outline = size / 2 * np.exp(2j * np.pi * np.arange(size) / size)
    at = checked_points(points, "rings", (1, 2))
    return _stamps(at, outline, checked_style(color, width=width, marker="o"), label)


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
    ends = [checked_points(at, "arrow", (1,)) for at in (start, end)]
    style = checked_style(color, **{"width": 2.5, **look})

    def draw(canvas: Canvas) -> None:
        tail, tip = canvas.place(ends)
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
    at = checked_points(at, "text", (1,))
    if align not in SHARE_BEFORE:
        raise ValueError(f"text has no alignment {align!r}: choose from {', '.join(SHARE_BEFORE)}")

    def draw(canvas: Canvas) -> None:
        canvas.write(canvas.place(at)[0] + complex(*shift), str(words), color, align, size, bold)

    return Mark(draw)
