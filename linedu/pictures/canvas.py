"""Where marks are drawn: a matplotlib renderer, and one panel's map from data to points."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array
from linedu.pictures.frame import Frame
from linedu.pictures.style import (
    HEIGHT,
    Style,
)

AS_IS = Affine2D()
SHARE_BEFORE = {"left": 0, "center": 0.5, "right": 1}  # of a text, left of where it is placed


class Canvas(NamedTuple):
    renderer: RendererBase
    frame: Frame
    transform: Transform

    def place(self, data: ArrayLike) -> Array:
        """Data coordinates as complex numbers, in points. A diverging run stays finite."""
        xy = self.transform.transform(np.clip(np.reshape(data, (-1, 2)), -1e150, 1e150))
        return xy[:, 0] + 1j * xy[:, 1]

    def shows(self, at: Array) -> Array:
        left, bottom, right, top = self.frame.box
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
        self.renderer.draw_path(self._pen(style, edge), Path(vertices, codes.ravel()), AS_IS, face)

    def write(
        self, at: complex, words: str, color: str, align: str, size: float, bold: bool
    ) -> None:
        """One line of text, moved as far as it takes to keep it in view."""
        left, bottom, right, top = self.frame.box
        font, share = _font(size, bold), SHARE_BEFORE[align]
        width, _, _ = self.renderer.get_text_width_height_descent(words, font, False)
        x = max(left + 2, min(at.real - share * width, right - width - 2))
        y = max(bottom + 0.3 * size, min(at.imag - 0.35 * size, top - size))
        pen = self._pen(Style(color))
        self.renderer.draw_text(pen, x, HEIGHT - y, words, font, 0, mtext=_aligned(align))

    def _pen(self, style: Style, edge: str = "") -> GraphicsContextBase:
        pen = GraphicsContextBase()
        pen.set_clip_rectangle(_bbox(self.frame.box))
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
_rgba = cache(to_rgba)
_bbox = cache(lambda box: Bbox.from_extents(*box))
