"""Any linear classifier's run: its boundary or its scores, and how many it gets wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array, with_ones
from linedu.mathematics.perceptron import is_mistake
from linedu.mathematics.trace import Trace
from linedu.pictures.frame import Axis
from linedu.pictures.halfplanes import boundary, probability_field, sides
from linedu.pictures.marks import Mark
from linedu.pictures.planes import data_panel, examples, sampled
from linedu.pictures.races import Runs, as_race, curve_panel, followed, with_bias
from linedu.pictures.scene import Panel
from linedu.pictures.style import INK


def classifier_panel(
    data: Dataset, runs: Runs | Array, *, soft: bool = False, **options: Any
) -> Panel:
    """Each run's boundary, over the last run's two sides or, if `soft`, its probabilities.

    With more than two features there is no plane to draw it in, and the scores stand in.
    """
    racing, shading = followed(runs, data), probability_field if soft else sides
    leader, _ = racing[-1]
    if data.X.shape[1] > 2:
        return scores_panel(data, leader, share=options.get("share", 1))

    def boundaries(step: int) -> list[Mark]:
        return [
            boundary(in_plane(w(step), data), color if len(racing) > 1 else INK, width=2.5)
            for w, color in racing
        ]

    panel = data_panel(data, **options).add(boundaries)
    return panel.under(lambda step: shading(in_plane(leader(step), data)))


def in_plane(w: Array, data: Dataset) -> Array:
    """(b, w₁, w₂), whether or not the run had a bias or a second feature."""
    return np.append(with_bias(w, data), 0)[:3]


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
    if not callable(weights):
        return panel.add(scattered(weights))
    keys = examples(shown.take([]), np.empty((0, 2)))
    return panel.add(keys, lambda step: scattered(weights(step)))


def errors(weights: Array, run: Trace) -> Array:
    """How many examples each w in a stack gets wrong.

    A score of 0 is wrong for labels ±1, and gives h = 1 for labels 0 and 1.
    """
    if run.y.min() == 0:
        return ((weights @ run.X.T >= 0) != run.y).sum(axis=-1)
    signed = run.y[:, None] * run.X
    if weights.size * len(signed) < 50_000:  # small enough to round ties as the perceptron does
        return is_mistake(weights[..., None, :], signed).sum(axis=-1)
    return (weights @ signed.T <= 0).sum(axis=-1)


def errors_panel(runs: Runs, most: int = 0, **options: Any) -> Panel:
    run = as_race(runs).lanes[0].run
    most = most or len(run.y)
    y = Axis("examples wrong", -0.03 * most, 1.04 * most, whole=True)
    return curve_panel(runs, lambda weights: errors(weights, run), y, "Errors", **options)


def accuracy_panel(runs: Runs, lowest: float = 50, **options: Any) -> Panel:
    run = as_race(runs).lanes[0].run

    def percent(weights: Array) -> Array:
        return 100 - 100 * errors(weights, run) / len(run.y)

    y = Axis("examples right (%)", lowest, 100 + (100 - lowest) / 40)
    return curve_panel(runs, percent, y, "Accuracy", **options)
