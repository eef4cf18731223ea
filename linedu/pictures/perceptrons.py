"""A perceptron's run: the boundary, the update as arrows, the errors, and all of it in words."""

from typing import Any

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.mathematics.margin import Margin
from linedu.mathematics.perceptron import is_mistake
from linedu.mathematics.trace import Trace
from linedu.pictures.frame import Axis
from linedu.pictures.marks import Mark, arrow, line, rings
from linedu.pictures.planes import MOST_DRAWN, boundary, crosshairs, data_panel, examples, sides
from linedu.pictures.races import curve_panel, key
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.style import CLASS_LOOKS, GREEN, INK, MUTED, RED
from linedu.pictures.words import counted, number, vector


def in_plane(w: Array, data: Dataset) -> Array:
    """(b, w₁, w₂), whether or not the run had a bias or a second feature."""
    w = w if len(w) > data.X.shape[1] else np.append(0, w)
    return w if len(w) == 3 else np.append(w, 0)


def boundary_panel(data: Dataset, run: Trace, title: str = "The data", **options: Any) -> Panel:
    """The boundary before and after each update, and the example that caused it."""
    points = data.points

    def update(step: int) -> list[Mark]:
        now = boundary(in_plane(run.weights[step], data), width=2.5)
        if step == 0:
            return [now]
        before = boundary(in_plane(run.weights[step - 1], data), MUTED, width=1.5, dashed=True)
        return [before, now, rings(points[run.rows[step - 1]], RED)]

    panel = data_panel(data, title, **options).under(
        lambda step: sides(in_plane(run.weights[step], data))
    )
    keys = rings([], RED, label="mistake"), key("before", MUTED, dashed=True), key("after", INK)
    return panel.add(keys, update)


def head_to_tail(old: Array, new: Array) -> list[Mark]:
    # The old w is broad and pale, so that it shows even when all three arrows lie in one line.
    return [
        arrow((0, 0), old, MUTED, width=6, alpha=0.35),
        arrow((0, 0), new),
        arrow(old, new, RED),
    ]


def arrows_panel(run: Trace, **options: Any) -> Panel:
    """w + y·x, head to tail. A bias moves too, but out of the page."""
    path = run.weights[:, -2:]

    def update(step: int) -> list[Mark]:
        old, new = path[max(step - 1, 0)], path[step]
        earlier = line(path[max(0, step - 60) : step], MUTED, width=1, alpha=0.35)
        return [earlier, *head_to_tail(old, new)]

    x, y = Axis.around("w₁", path[:, 0], 0.25), Axis.around("w₂", path[:, 1], 0.25)
    keys = key("old w", MUTED, width=6, alpha=0.35), key("y·x", RED), key("new w", INK)
    return Panel(x, y, "The update", equal=True, **options).add(crosshairs(), keys, update)


def errors(weights: Array, run: Trace) -> Array:
    """How many examples each w in a stack gets wrong. One on the boundary counts."""
    signed = np.where(run.y > 0, 1, -1)[:, None] * run.X
    if weights.size * len(signed) < 50_000:  # small enough to round ties as the perceptron does
        return is_mistake(weights[..., None, :], signed).sum(axis=-1)
    return (weights @ signed.T <= 0).sum(axis=-1)


def errors_panel(run: Trace, most: int = 0, **options: Any) -> Panel:
    most = most or len(run.y)
    wrong = Axis("examples wrong", -0.03 * most, 1.04 * most, whole=True)
    return curve_panel(run, lambda weights: errors(weights, run), wrong, "Errors", **options)


def witness(data: Dataset, best: Margin) -> list[Mark]:
    """The few points that prove that no line will do, with those of each class joined up."""
    proof = data.take([] if best.witness is None else best.witness)
    marks = [rings(proof.points, GREEN, size=30, label="witness")]
    for sign, (color, _) in CLASS_LOOKS.items():
        corners = proof.points[proof.signs == sign]
        marks.append(line(np.vstack([corners, corners[:1]]), color, width=1.5))
    return marks


def witness_panel(data: Dataset, best: Margin) -> Panel:
    """The data with the witness marked. Of many features it shows two, and says so."""
    extra = len(data.features) > 2
    panel = data_panel(data, equal=False)
    if extra:
        panel.title = f"Only 2 of the {len(data.features)} features. {panel.title}"
    proof = data.take([] if best.witness is None else best.witness)
    # A sample may have left the witnesses out, and segments prove nothing in a projection.
    drawn = [mark._replace(label="") for mark in examples(proof)] * (len(data.y) > MOST_DRAWN)
    return panel.add(drawn, witness(data, best)[: 3 if len(data.features) == 2 else 1])


def perceptron_scene(
    run: Trace, *panels: Panel, remark: str = "", lines: Array | None = None
) -> Scene:
    """The panels, with each update's arithmetic and the outcome beneath them.

    `lines` numbers the rows as the user's file does.
    """
    summary = f"{perceptron_outcome(run)} {remark}".strip()
    return Scene(
        *panels, steps=run.steps, summary=summary, caption=lambda step: _told(run, step, lines)
    )


def perceptron_outcome(run: Trace) -> str:
    updates = counted(run.steps, "update")
    return (
        "Outcome: "
        + {
            "converged": (
                f"converged after {updates}"
                + (f", at w = {vector(run.w, 4)}." if len(run.w) < 5 else ".")
            ),
            "cycling": (
                f"cycling. Within {updates} it has begun to repeat itself, so it never stops."
            ),
            "diverged": f"diverged. After {updates} the weights are enormous.",
            "out of steps": f"still making mistakes after {updates}, where this run is cut off.",
        }[run.outcome]
    )


def _told(run: Trace, step: int, lines: Array | None) -> str:
    if step == 0:
        return "Start: w = 0. Every score is 0, so the first example will be a mistake."
    old, new, row = run.weights[step - 1], run.weights[step], run.rows[step - 1]
    x, y, this_pass = run.X[row], run.y[row], run.passes[step - 1]
    name = row + 1 if lines is None else lines[row]
    so_far = step - run.passes.index(this_pass)
    words = (
        f"Pass {this_pass}, mistake {so_far}: row {name:,} has y·(w·x) = {number(y * (old @ x))}"
        " ≤ 0, so "
    )
    textbook = np.allclose(new, old + y * x)
    if len(new) > 4:
        words += (
            f"it is {'added to' if y > 0 else 'subtracted from'} w." if textbook else "w changes."
        )
    else:
        sum_ = f"{vector(old, 4)} {'+' if y > 0 else '−'} {vector(x, 4)} = " if textbook else ""
        words += f"w ← {sum_}{vector(new, 4)}."
    if step == run.steps and run.outcome == "converged":
        return f"{words}\nPass {this_pass + 1} is clean: 0 mistakes, so the perceptron stops."
    after = y * (new @ x)
    verdict = "right" if after > 0 else "still wrong"
    wrong = f"{errors(new, run):,} of {len(run.y):,}"
    return f"{words}\nThat row now has y·(w·x) = {number(after)}: {verdict}. Wrong in all: {wrong}."
