"""A loss as a landscape over two weights."""

from collections.abc import Callable

import numpy as np
from contourpy import contour_generator

from linedu.mathematics.inputs import Array
from linedu.pictures.canvas import Canvas
from linedu.pictures.frame import Axis
from linedu.pictures.marks import CIRCLE, Mark, area, dots, line
from linedu.pictures.style import BLUE, INK


def bowl(X: Array, best: Array) -> list[Mark]:
    """Contours of a squared loss: ellipses about its lowest point, drawn exactly however thin."""
    _, stretches, axes = np.linalg.svd(np.vstack([X, np.zeros((2, 2))]), full_matrices=False)
    stretches = np.maximum(stretches, 1e-5 * stretches[0])

    def draw(canvas: Canvas) -> None:
        left, bottom, right, top = canvas.frame.limits
        reach = np.linalg.norm(stretches * (axes * [right - left, top - bottom]).T) / 1.6
        radii = reach * np.linspace(0.08, 1, 8) ** 1.25
        ellipses = best + np.multiply.outer(radii, CIRCLE / stretches @ axes)
        for ellipse in ellipses:
            area(ellipse, BLUE, alpha=0.04).draw(canvas)
        line(ellipses, BLUE, width=1, alpha=0.5).draw(canvas)

    return [Mark(draw), dots(best, INK, marker="*", size=17, label="best fit")]


def landscape(height: Callable[[Array], Array], x: Axis, y: Axis, levels: int = 10) -> list[Mark]:
    """Contours of any function of a stack of weights, bluer where it is lower."""
    across, up = np.meshgrid(np.linspace(x.low, x.high, 41), np.linspace(y.low, y.high, 41))
    heights = np.reshape(height(np.column_stack([across.ravel(), up.ravel()])), across.shape)
    tracer = contour_generator(across, up, heights.astype(float), fill_type="OuterOffset")
    marks = []
    for level in heights.min() + np.ptp(heights) * np.linspace(0.06, 0.97, levels) ** 2:
        for outline, starts in zip(*tracer.filled(-np.inf, level), strict=True):
            marks.append(area(outline[: starts[1]], BLUE, alpha=0.04))
        marks += [
            line(np.asarray(contour), BLUE, width=1, alpha=0.5) for contour in tracer.lines(level)
        ]
    return marks
