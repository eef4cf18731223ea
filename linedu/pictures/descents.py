"""Descent in three views that move together: the data, the weights and the loss."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array, with_ones
from linedu.mathematics.least_squares import least_squares
from linedu.mathematics.losses import Loss, squared_error
from linedu.mathematics.trace import Trace
from linedu.pictures.frame import Axis
from linedu.pictures.marks import Canvas, Mark, rings
from linedu.pictures.planes import data_panel, examples, fitted_line, sampled
from linedu.pictures.races import Race, curve_panel, lanes, trail
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.style import RED, Style
from linedu.pictures.surfaces import bowl
from linedu.pictures.words import counted, number, vector


def fit_panel(data: Dataset, runs: Trace | Race, title: str = "The fit", **options: Any) -> Panel:
    """Each run's line through the data."""
    racing = lanes(runs)
    return data_panel(data, title, **options).add(
        lambda step: [fitted_line(lane.w(step), lane.color, width=2.5) for lane in racing]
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


def bowl_panel(
    runs: Trace | Race, x: Axis, y: Axis, title: str = "The weights", **options: Any
) -> Panel:
    """Each run's path down the contours of the squared loss."""
    run = lanes(runs)[0].run
    best = least_squares(run.X[:, 1], run.y)
    paths = [layer for lane in lanes(runs) for layer in trail(lane)]
    return Panel(x, y, title, **{"equal": True, **options}).add(bowl(run.X, best), *paths)


def loss_panel(
    runs: Trace | Race, loss: Loss = squared_error, top: float | None = None, **options: Any
) -> Panel:
    """The mean loss on all the examples, up to `top` or a little above where it starts."""
    run = lanes(runs)[0].run
    top = top or 1.25 * float(loss(run.weights[0], run.X, run.y)) or 1
    y = Axis("loss L", -0.025 * top, top)
    return curve_panel(runs, lambda weights: loss(weights, run.X, run.y), y, "The loss", **options)


def excess_panel(runs: Trace | Race, low: float, high: float, **options: Any) -> Panel:
    """How far the squared loss is above the least possible, on a scale that shows small gaps."""
    run = lanes(runs)[0].run
    best, curvature = least_squares(run.X[:, 1:], run.y), run.X.T @ run.X / len(run.y)

    def excess(weights: Array) -> Array:
        # Subtracting two losses would cancel to noise, or to less than 0.
        return np.maximum(((weights - best) @ curvature * (weights - best)).sum(axis=1) / 2, low)

    y = Axis("loss − least loss", low / 1.5, high, log=True)
    return curve_panel(runs, excess, y, "The gap to the best fit", **options)


def descent_scene(
    run: Trace,
    rate: float | Callable[[int], float],
    *panels: Panel,
    loss: Loss = squared_error,
    remark: str = "",
) -> Scene:
    """The panels, with each update's arithmetic and the outcome beneath them."""

    def caption(step: int) -> str:
        new = run.weights[step]
        after = number(float(loss(new, run.X, run.y)), 4)
        if step == 0:
            return f"Start: w = {vector(new[:4])}, loss {after}."
        old, alpha = run.weights[step - 1], rate(step) if callable(rate) else rate
        words = f"Step {step:,}: w ← w − α·∇L"
        if len(new) < 4 and alpha:
            words += (
                f" = {vector(old)} − {number(alpha)}·{vector((old - new) / alpha)} = {vector(new)}"
            )
        elif len(new) < 9:
            words += f" = {vector(new)}"
        rows = len(run.rows[step - 1])
        batch = (
            f" Epoch {run.passes[step - 1]}, with ∇L from {rows} of the {len(run.y):,} examples."
            * (rows < len(run.y))
        )
        return f"{words}.\nLoss {number(float(loss(old, run.X, run.y)), 4)} → {after}.{batch}"

    summary = f"{descent_outcome(run, loss)} {remark}".strip()
    return Scene(*panels, steps=run.steps, summary=summary, caption=caption)


def race_scene(race: Race, *panels: Panel, loss: Loss = squared_error, summary: str = "") -> Scene:
    """The panels, with where each run stands beneath them."""

    def caption(step: int) -> str:
        standings = []
        for lane in race.lanes:
            now = number(float(loss(lane.w(step), lane.run.X, lane.run.y)), 4)
            standings.append(f"{lane.label}: {counted(lane.at(step), 'update')}, loss {now}")
        seen = f"{step * race.lanes[0].tick:,} {race.axis.label}. " * (race.axis.label != "updates")
        return seen + ("\n" if seen else "") + "; ".join(standings) + "."

    lost = [f"Diverging: {lane.label}." for lane in race.lanes if _is_diverging(lane.run, loss)]
    return Scene(
        *panels, steps=race.steps, summary=" ".join([summary, *lost]).strip(), caption=caption
    )


def descent_outcome(run: Trace, loss: Loss = squared_error) -> str:
    first, last = (number(value) for value in loss(run.weights[[0, -1]], run.X, run.y))
    steps = counted(run.steps, "step")
    if _is_diverging(run, loss):
        return f"Outcome: diverging. In {steps} the loss has grown from {first} to {last}."
    if run.outcome == "cycling":
        return (
            f"Outcome: cycling. After {steps} it is back where it has been, with the loss at"
            f" {last}."
        )
    if run.outcome == "converged":
        return f"Outcome: converged after {steps}, with the loss at {last}."
    return f"Outcome: in {steps} the loss has gone from {first} to {last}."


def _is_diverging(run: Trace, loss: Loss) -> bool:
    first, before, last = loss(run.weights[[0, max(run.steps - 1, 0), -1]], run.X, run.y)
    # A noisy run can end above its start. A full batch of squared error that rises never returns.
    full = run.steps > 0 and len(run.rows[0]) == len(run.y)
    rising = last > before * (1 + 1e-9) + 1e-20 * first if full else last > 100 * first
    return run.outcome == "diverged" or (not loss.classifies and bool(rising))
