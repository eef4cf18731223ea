"""A fitted line among its examples, and a loss as contours over two weights."""

from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array, with_ones
from linedu.mathematics.trace import Trace
from linedu.pictures.engine.layout import Axis
from linedu.pictures.engine.marks import CIRCLE, Canvas, Mark, area, dots, line, rings
from linedu.pictures.engine.scene import Panel
from linedu.pictures.engine.style import BLUE, INK, RED, Style
from linedu.pictures.hyperplanes import data_panel, examples, fitted_line, sampled
from linedu.pictures.races import Runs, followed


def fit_panel(data: Dataset, runs: Runs | Array, title: str = "The fit", **options: Any) -> Panel:
    """Each run's line through the data. With several features, the predictions stand in."""
    racing = followed(runs, data)
    if data.X.shape[1] > 1:
        return predictions_panel(data, racing[-1][0], **options)
    return data_panel(data, title, **options).add(
        lambda step: [fitted_line(w(step), color, width=2.5) for w, color in racing]
    )


def predictions_panel(data: Dataset, weights: Callable[[int], Array], **options: Any) -> Panel:
    """Each target against its prediction: a true picture of a fit, with any number of features."""
    shown, title = sampled(data, "Predicted and true")
    X, true = with_ones(shown.X), Axis.around(data.target, shown.y)
    panel = Panel(true._replace(label="prediction"), true, title, **options)
    panel.add(fitted_line((0, 1), dashed=True, width=1.5, label="a perfect fit"))
    return panel.add(lambda step: examples(shown, np.column_stack([X @ weights(step), shown.y])))


def batches(data: Dataset, run: Trace, label: str = "this batch", size: int = 16) -> list[Any]:
    """Layers that ring the examples behind each update."""
    points = data.points
    return [
        rings([], RED, label=label),
        lambda step: rings(points[run.rows_used(step)], RED, size=size, width=2),
    ]


def squares(data: Dataset, w: Array, color: str = RED) -> Mark:
    """On each residual, a square: its area on the page is in proportion to that example's loss."""

    def draw(canvas: Canvas) -> None:
        x = data.X[:, 0]
        point, foot = canvas.place(data.points), canvas.place(np.column_stack([x, w[0] + w[1] * x]))
        side = (foot - point) * (1j if w[1] >= 0 else -1j)  # on the side away from the line
        corners = np.column_stack([point, foot, foot - side, point - side])
        canvas.paint(corners, Style(color, 0, alpha=0.13, filled=True), closed=True)
        canvas.paint(corners, Style(color, 1, alpha=0.4), closed=True)
        canvas.paint(corners[:, :2], Style(color))

    return Mark(draw)


def bowl(X: Array, best: Array) -> list[Mark]:
    """Contours of a squared loss: ellipses about its lowest point, drawn exactly however thin."""
    _, stretches, axes = np.linalg.svd(np.vstack([X, np.zeros((2, 2))]), full_matrices=False)
    stretches = np.maximum(stretches, 1e-5 * stretches[0])

    def draw(canvas: Canvas) -> None:
        left, bottom, right, top = canvas.layout.limits
        reach = np.linalg.norm(stretches * (axes * [right - left, top - bottom]).T) / 1.6
        radii = reach * np.linspace(0.08, 1, 8) ** 1.25
        ellipses = best + np.multiply.outer(radii, CIRCLE / stretches @ axes)
        for ellipse in ellipses:
            area(ellipse, BLUE, alpha=0.04).draw(canvas)
        line(ellipses, BLUE, width=1, alpha=0.5).draw(canvas)

    return [Mark(draw), dots(best, INK, marker="*", size=17, label="minimum")]


def landscape(height: Callable[[Array], Array], x: Axis, y: Axis) -> list[Mark]:
    """Contours of any function of a stack of weights, bluer where it is lower."""
    across, up = np.meshgrid(np.linspace(x.low, x.high, 41), np.linspace(y.low, y.high, 41))
    heights = np.reshape(height(np.column_stack([across.ravel(), up.ravel()])), across.shape)
    tracer = contour_generator(across, up, heights.astype(float), fill_type="OuterOffset")
    marks = []
    for level in heights.min() + np.ptp(heights) * np.linspace(0.06, 0.97, 10) ** 2:
        for outline, starts in zip(*tracer.filled(-np.inf, level), strict=True):
            marks.append(area(outline[: starts[1]], BLUE, alpha=0.04))
        marks += [
            line(np.asarray(contour), BLUE, width=1, alpha=0.5) for contour in tracer.lines(level)
        ]
    return marks
