"""Scenes that put a run into words: its outcome, and each step's arithmetic."""

from collections.abc import Callable
from functools import partial

import numpy as np

from linedu.mathematics.inputs import Array
from linedu.mathematics.losses import Loss, squared_error
from linedu.mathematics.trace import Trace
from linedu.pictures.classifiers import errors
from linedu.pictures.races import Race
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.words import counted, number, vector


def perceptron_scene(
    run: Trace, *panels: Panel, remark: str = "", lines: Array | None = None
) -> Scene:
    """`lines` numbers the rows as the user's file does."""
    summary = f"{perceptron_outcome(run)} {remark}".strip()
    return Scene(*panels, steps=run.steps, summary=summary, caption=partial(_update, run, lines))


def perceptron_outcome(run: Trace) -> str:
    updates = counted(run.steps, "update")
    where = f", at w = {vector(run.w, 4)}" if len(run.w) < 5 else ""
    words = {
        "converged": f"converged after {updates}{where}",
        "cycling": f"cycling. Within {updates} it has begun to repeat itself, so it never stops",
        "diverged": f"diverged. After {updates} the weights are enormous",
        "out of steps": f"still making mistakes after {updates}, where this run is cut off",
    }
    return f"Outcome: {words[run.outcome]}."


def _update(run: Trace, lines: Array | None, step: int) -> str:
    if step == 0:
        return "Start: w = 0. Every score is 0, so the first example will be a mistake."
    old, new, row = run.weights[step - 1], run.weights[step], run.rows[step - 1]
    x, y, this_pass = run.X[row], run.y[row], run.passes[step - 1]
    name = row + 1 if lines is None else lines[row]
    words = (
        f"Pass {this_pass}, mistake {step - run.passes.index(this_pass)}: row {name:,} has"
        f" y·(w·x) = {number(y * (old @ x))} ≤ 0, so {_change(old, new, x, y)}.\n"
    )
    if step == run.steps and run.outcome == "converged":
        return f"{words}Pass {this_pass + 1} is clean: 0 mistakes, so the perceptron stops."
    after = y * (new @ x)
    verdict = "right" if after > 0 else "still wrong"
    wrong = f"{errors(new, run):,} of {len(run.y):,}"
    return f"{words}That row now has y·(w·x) = {number(after)}: {verdict}. Wrong in all: {wrong}."


def _change(old: Array, new: Array, x: Array, y: float) -> str:
    short = len(new) < 5
    if not np.allclose(new, old + y * x):  # a student's rule
        return f"w ← {vector(new, 4)}" if short else "w changes"
    if short:
        return f"w ← {vector(old, 4)} {'+' if y > 0 else '−'} {vector(x, 4)} = {vector(new, 4)}"
    return f"it is {'added to' if y > 0 else 'subtracted from'} w"


def descent_scene(
    run: Trace,
    rate: float | Callable[[int], float],
    *panels: Panel,
    loss: Loss = squared_error,
    remark: str = "",
) -> Scene:
    summary = f"{_descent_outcome(run, loss)} {remark}".strip()
    return Scene(*panels, steps=run.steps, summary=summary, caption=partial(_step, run, rate, loss))


def _descent_outcome(run: Trace, loss: Loss) -> str:
    first, last = (_loss_at(run.weights[end], run, loss, digits=3) for end in (0, -1))
    steps = counted(run.steps, "step")
    if _is_diverging(run, loss):
        words = f"diverging. In {steps} the loss has grown from {first} to {last}"
    elif run.outcome == "cycling":
        words = f"cycling. After {steps} it is back where it has been, with the loss at {last}"
    elif run.outcome == "converged":
        words = f"converged after {steps}, with the loss at {last}"
    else:
        words = f"in {steps} the loss has gone from {first} to {last}"
    return f"Outcome: {words}."


def _step(run: Trace, rate: float | Callable[[int], float], loss: Loss, step: int) -> str:
    new = run.weights[step]
    if step == 0:
        return f"Start: w = {vector(new)}, loss {_loss_at(new, run, loss)}."
    old, rows = run.weights[step - 1], run.rows[step - 1]
    alpha = rate(step) if callable(rate) else rate
    words = f"Step {step:,}: w ← w − α·∇L"
    if len(new) < 4:
        slope = loss.gradient(old, run.X[rows], run.y[rows])
        if alpha and not np.array_equal(old - alpha * slope, new):  # a student's gradient
            slope = (old - new) / alpha
        words += f" = {vector(old)} − {number(alpha)}·{vector(slope)}"
    words += f" = {vector(new)}.\nLoss {_loss_at(old, run, loss)} → {_loss_at(new, run, loss)}."
    if len(rows) < len(run.y):
        batch = f"{len(rows)} of the {len(run.y):,} examples"
        words += f" Epoch {run.passes[step - 1]}, with ∇L from {batch}."
    return words


def race_scene(race: Race, *panels: Panel, loss: Loss = squared_error, summary: str = "") -> Scene:
    def caption(step: int) -> str:
        standings = "; ".join(
            f"{lane.label}: {counted(lane.at(step), 'update')},"
            f" loss {_loss_at(lane.w(step), lane.run, loss)}"
            for lane in race.lanes
        )
        clock = f"{step * race.lanes[0].tick:,} {race.axis.label}.\n"
        return f"{'' if race.axis.label == 'updates' else clock}{standings}."

    lost = [f"Diverging: {lane.label}." for lane in race.lanes if _is_diverging(lane.run, loss)]
    summary = " ".join([summary, *lost]).strip()
    return Scene(*panels, steps=race.steps, summary=summary, caption=caption)


def _loss_at(w: Array, run: Trace, loss: Loss, digits: int = 4) -> str:
    return number(float(loss(w, run.X, run.y)), digits)


def _is_diverging(run: Trace, loss: Loss) -> bool:
    first, before, last = loss(run.weights[[0, max(run.steps - 1, 0), -1]], run.X, run.y)
    # A noisy run can end above its start. A full batch of squared error that rises never returns.
    full = run.steps > 0 and len(run.rows[0]) == len(run.y)
    rising = last > before * (1 + 1e-9) + 1e-20 * first if full else last > 100 * first
    return run.outcome == "diverged" or (not loss.classifies and bool(rising))
