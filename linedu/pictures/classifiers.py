"""Any linear classifier's run: its boundary or its scores, and its accuracy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array, with_ones
from linedu.mathematics.trace import Trace
from linedu.pictures.frame import Axis
from linedu.pictures.planes import boundary, data_panel, examples, probability_field, sampled, sides
from linedu.pictures.races import Race, curve_panel, lanes
from linedu.pictures.scene import Panel
from linedu.pictures.style import INK


def classifier_panel(
    data: Dataset, runs: Trace | Race, *, soft: bool = False, **options: Any
) -> Panel:
    """Each run's boundary, over the last run's two sides or, if `soft`, its probabilities."""
    racing, shading = lanes(runs), probability_field if soft else sides
    colors = [lane.color for lane in racing] if len(racing) > 1 else [INK]
    panel = data_panel(data, **options).under(lambda step: shading(racing[-1].w(step)))
    return panel.add(
        lambda step: [
            boundary(lane.w(step), color, width=2.5)
            for lane, color in zip(racing, colors, strict=True)
        ]
    )


def scores_panel(
    data: Dataset,
    weights: Callable[[int], Array] | Array,
    reach: float = 0,
    title: str = "The scores",
    **options: Any,
) -> Panel:
    """Each example at its score: a true picture of the boundary, with any number of features.

    With no `reach` for the axis, scores are divided by the largest.
    """
    shown, title = sampled(data, title)
    X = with_ones(shown.X)
    heights = shown.signs + np.random.default_rng(0).uniform(-0.7, 0.7, len(X))

    def scattered(w: Array) -> Any:
        scores = X @ w
        unit = 1 if reach else np.abs(scores).max() or 1
        return examples(shown, np.column_stack([scores / unit, heights]))

    x = Axis("score", -reach, reach) if reach else Axis("score ÷ largest score", -1.08, 1.08)
    panel = Panel(x, Axis("label, jittered", -1.9, 1.9, whole=True), title, **options)
    panel.add(sides((1, 0)), boundary((1, 0)))
    if callable(weights):
        return panel.add(
            examples(shown, np.full((len(X), 2), np.nan)), lambda step: scattered(weights(step))
        )
    return panel.add(scattered(weights))


def accuracy_panel(runs: Trace | Race, lowest: float = 50, **options: Any) -> Panel:
    run = lanes(runs)[0].run

    def percent(weights: Array) -> Array:
        return 100 * ((weights @ run.X.T >= 0) == (run.y > 0)).mean(axis=1)

    y = Axis("examples right (%)", lowest, 100 + (100 - lowest) / 40)
    return curve_panel(runs, percent, y, "Accuracy", **options)
