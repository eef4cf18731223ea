"""A fitted line among its examples."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array, with_ones
from linedu.mathematics.trace import Trace
from linedu.pictures.canvas import Canvas
from linedu.pictures.frame import Axis
from linedu.pictures.halfplanes import fitted_line
from linedu.pictures.marks import Mark, rings
from linedu.pictures.planes import data_panel, examples, sampled
from linedu.pictures.races import Runs, followed
from linedu.pictures.scene import Panel
from linedu.pictures.style import RED, Style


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
    """Layers that light up the examples behind each update."""
    points = data.points
    return [
        rings([], RED, label=label),
        lambda step: rings(points[run.rows[step - 1]] if step else [], RED, size=size, width=2),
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
