"""A descent as a path down the bowl, and as a falling loss."""

import warnings
from typing import Any

import numpy as np

from linedu.mathematics.inputs import Array
from linedu.mathematics.least_squares import least_squares
from linedu.mathematics.losses import Loss, squared_error
from linedu.mathematics.trace import Trace
from linedu.pictures.frame import Axis, round_up
from linedu.pictures.races import Runs, as_race, curve_panel, trail
from linedu.pictures.scene import Panel
from linedu.pictures.surfaces import bowl


def bowl_panel(runs: Runs, x: Axis, y: Axis, title: str = "The weights", **options: Any) -> Panel:
    """Each run's path down the contours of the squared loss."""
    lanes = as_race(runs).lanes
    run, paths = lanes[0].run, [layer for lane in lanes for layer in trail(lane)]
    if len(run.w) != 2:
        raise ValueError(f"a bowl has room for two weights, and this run has {len(run.w)}")
    return Panel(x, y, title, **{"equal": True, **options}).add(bowl(run.X, _best(run)), *paths)


def loss_panel(runs: Runs, loss: Loss = squared_error, **options: Any) -> Panel:
    """The mean loss on all the examples, up to a little above where it starts."""
    run = as_race(runs).lanes[0].run
    top = round_up(float(loss(run.weights[0], run.X, run.y)) or 1)
    y = Axis("loss L", -0.025 * top, 1.04 * top)
    return curve_panel(runs, lambda weights: loss(weights, run.X, run.y), y, "The loss", **options)


def excess_panel(runs: Runs, low: float, high: float, **options: Any) -> Panel:
    """How far the squared loss is above the least possible, on a scale that shows small gaps."""
    run = as_race(runs).lanes[0].run
    best, root = _best(run), np.asarray(np.linalg.qr(run.X, mode="r"))  # rootᵀ·root is XᵀX

    def excess(weights: Array) -> Array:
        # Subtracting two losses would cancel to noise, or to less than 0.
        return np.maximum((((weights - best) @ root.T) ** 2).sum(axis=1) / (2 * len(run.y)), low)

    y = Axis("loss − least loss", low / 1.5, high, log=True)
    return curve_panel(runs, excess, y, "The gap to the best fit", **options)


def _best(run: Trace) -> Array:
    bias = len(run.w) > 1 and bool((run.X[:, 0] == 1).all())
    with warnings.catch_warnings(action="ignore"):  # where there are many, any will do
        return least_squares(run.X[:, bias:], run.y, bias=bias)
