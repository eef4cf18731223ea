"""A perceptron's run in pictures and in words, and the proof that it converges."""

from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import norm

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.mathematics.losses import scores
from linedu.mathematics.perceptron import proof_chain
from linedu.mathematics.trace import Trace, errors
from linedu.pictures.diagrams import board
from linedu.pictures.engine.layout import Axis
from linedu.pictures.engine.marks import CIRCLE, Mark, area, arrow, dots, line, rings, text
from linedu.pictures.engine.scene import Panel, Scene
from linedu.pictures.engine.style import BLUE, GREEN, INK, MUTED, PURPLE, RED
from linedu.pictures.hyperplanes import boundary, classifier_panel, crosshairs, examples, in_plane
from linedu.pictures.races import key
from linedu.pictures.words import counted, equals, moved, number, worked

NAMES = "Mγ", "w·w*", "‖w‖", "√M"
COLORS = GREEN, BLUE, PURPLE, RED


def boundary_panel(data: Dataset, run: Trace, title: str = "The data", **options: Any) -> Panel:
    """The boundary before and after each update, and the example that caused it."""
    panel, points = classifier_panel(data, run, title=title, **options), data.points
    if data.X.shape[1] > 2:  # so there is no plane to draw either in
        return panel

    def update(step: int) -> list[Mark]:
        if step == 0:
            return []
        before = boundary(in_plane(run.weights[step - 1], data), MUTED, width=1.5, dashed=True)
        return [before, rings(points[run.rows_used(step)], RED)]

    keys = (
        rings([], RED, label="example used"),
        key("before", MUTED, dashed=True),
        key("after", INK),
    )
    return panel.add(keys, update)


def head_to_tail(old: Array, new: Array) -> list[Mark]:
    # The old w is broad and pale, so that it shows even when all three arrows lie in one line.
    return [
        arrow((0, 0), old, MUTED, width=6, alpha=0.35),
        arrow((0, 0), new),
        arrow(old, new, RED),
    ]


def arrows_panel(run: Trace, **options: Any) -> Panel:
    """The old w plus the update, head to tail. The bias changes too, but is not drawn."""
    path = run.weights[:, -2:]

    def update(step: int) -> list[Mark]:
        old, new = path[max(step - 1, 0)], path[step]
        earlier = line(path[max(0, step - 60) : step], MUTED, width=1, alpha=0.35)
        return [earlier, *head_to_tail(old, new)]

    x, y = Axis.around("w₁", path[:, 0], 0.25), Axis.around("w₂", path[:, 1], 0.25)
    keys = key("old w", MUTED, width=6, alpha=0.35), key("update", RED), key("new w", INK)
    return Panel(x, y, "The update", equal=True, **options).add(crosshairs(), keys, update)


def perceptron_scene(
    run: Trace, *panels: Panel, remark: str = "", lines: Array | None = None
) -> Scene:
    """The panels, with each update in words. `lines` numbers the rows as the user's file does."""
    summary = f"{perceptron_outcome(run)} {remark}".strip()
    return Scene(*panels, steps=run.steps, summary=summary, caption=partial(_caption, run, lines))


def perceptron_outcome(run: Trace) -> str:
    changes = int(np.diff(run.weights, axis=0).any(axis=1).sum())
    updates = counted(changes, "update")
    updates += f" in {counted(run.steps, 'step')}" if changes < run.steps else ""
    if run.steps and not changes and run.outcome != "converged":
        return f"Outcome: w never changed. {_tally(run.w, run)}."
    where = f", at w {equals(run.w, 4)}" if len(run.w) < 5 else ""
    words = {
        "converged": f"converged after {updates}{where}",
        "stopped": f"the loop ended after {updates}{where}. {_tally(run.w, run)}",
        "cycling": f"cycling. After {updates}, the run is repeating itself",
        "diverged": f"diverged. After {updates} the weights are enormous, or not numbers",
        "out of steps": f"not finished after {updates}, where this run is cut off",
        "out of time": f"after {updates} the loop ran on without yielding. Is a `return` missing",
    }
    return f"Outcome: {words[run.outcome]}{'?' if run.outcome == 'out of time' else '.'}"


def _caption(run: Trace, lines: Array | None, step: int) -> str:
    """Only what follows from the run's own numbers, so that it is true of any loop."""
    new, rows = run.weights[step], run.rows_used(step)
    if step == 0:
        zero = "" if new.any() else " Every score is 0."
        return f"Start: w {equals(new, 4) if new.any() else '= 0'}.{zero} {_tally(new, run)}."
    old, this_pass = run.weights[step - 1], run.passes[step - 1]
    when = f"Step {step:,}" + (f", in pass {this_pass}" if this_pass else "")
    if len(rows) == 0 or np.ptp(run.X[rows], axis=0).any() or np.ptp(run.y[rows]):
        return f"{when}: {_change(old, new, 0 * old)}.\n{_tally(new, run)}."
    x, y = run.X[rows[0]], run.y[rows[0]]
    names = " or ".join(f"{row + 1 if lines is None else lines[row]:,}" for row in rows[:4])
    return (
        f"{when}: row {names}{' or …' * (len(rows) > 4)} has {_test(old, x, y, run)}."
        f" Then {_change(old, new, x)}.\n"
        + f"That row now has {_test(new, x, y, run, 'still misclassified')}. "
        * bool((old != new).any())
        + f"{_tally(new, run)}."
    )


def _test(w: Array, x: Array, y: float, run: Trace, wrong: str = "a mistake") -> str:
    score = float(scores(w, x))
    if run.labels == (0, 1):
        return f"y = {y:g} and w·x {equals(score)}, so h = {int(score >= 0)}"
    return f"y·(w·x) {equals(y * score)} {'> 0: correct' if y * score > 0 else f'≤ 0: {wrong}'}"


def _change(old: Array, new: Array, x: Array) -> str:
    """The update as a multiple of x, where it is one."""
    size = (new - old) @ x / (x @ x or 1)
    if not (old != new).any():
        return "w does not change"
    if np.abs(old + size * x - new).max() > 1e-9 * np.abs(new - old).max():
        return moved(old, new)
    sign, plain = "+" if size > 0 else "−", abs(abs(size) - 1) < 1e-9
    if len(new) > 4:
        return f"w ← w {sign} {'' if plain else number(abs(size)) + '·'}x"
    template = f"{{0}} {sign} {'' if plain else '{1}·'}{{2}}"
    working = worked(template, lambda w, a, x: w + np.sign(size) * a * x, old, abs(size), x)
    return f"w ← {working}"


def _tally(w: Array, run: Trace) -> str:
    return f"Misclassified: {errors(w, run):,} of {len(run.y):,}"


class Proof:
    """Mγ ≤ w·w* ≤ ‖w‖ ≤ √M at every step of a run in the unit ball, for a unit separator w*."""

    def __init__(self, data: Dataset, run: Trace, w_star: Array) -> None:
        self.data, self.run, self.w_star = data, run, w_star
        self.gamma, self.chain = proof_chain(run, w_star)
        self.radius = float(norm(run.X, axis=1).max())
        self.bound = (self.radius / self.gamma) ** 2

    def ball_panel(self, **options: Any) -> Panel:
        """The data, w* with its margin, and which way w points. In 3-D it is seen side on."""
        flat, side = self.run.X.shape[1] == 2, [0, -1]
        points, reach = self.run.X[:, side], Axis("", -1.12, 1.12)

        def update(step: int) -> list[Mark]:
            if step == 0:
                return []
            w = self.run.weights[step] / (self.chain[2, step] or 1)
            marks = [
                arrow((0, 0), 0.8 * w[side], PURPLE),
                rings(points[self.run.rows_used(step)], RED),
            ]
            return marks + [boundary(w, PURPLE, width=1.5)] * flat

        title = "The unit ball" if flat else "The unit ball, from the side"
        panel = Panel(reach, reach, title, equal=True, bare=True, **options)
        panel.add(margin_band(self.w_star[side], self.gamma, 1), examples(self.data, points))
        return panel.add(key("w", PURPLE), update)

    def squeeze_panel(self, **options: Any) -> Panel:
        """All four against M. The line and the root meet at 1/γ²."""
        M = self.bound * np.linspace(0, 1.1, 56) ** 2
        lower, upper = np.column_stack([M, M * self.gamma]), np.column_stack([M, M**0.5])
        meeting = lower[50]
        paths = [np.column_stack([np.arange(len(values)), values]) for values in self.chain]

        def so_far(step: int) -> list[Any]:
            now = [dots(path[step], color) for path, color in zip(paths, COLORS, strict=True)]
            gap = line([paths[0][step], paths[3][step]], MUTED, width=1)
            return [gap, line(paths[1][: step + 1], BLUE), line(paths[2][: step + 1], PURPLE), now]

        x = Axis("mistakes M", -0.02 * self.bound, 1.15 * self.bound, whole=True)
        y = Axis("length", -0.02 * meeting[1], 1.2 * meeting[1])
        return Panel(x, y, "Between two bounds", **options).add(
            area(np.vstack([upper[:51], lower[0]]), MUTED, alpha=0.13),
            line(upper, RED, width=5, alpha=0.55, label=NAMES[3]),
            [key(NAMES[2], PURPLE), key(NAMES[1], BLUE)],
            line(lower, GREEN, width=5, alpha=0.55, label=NAMES[0]),
            line([(self.bound, 0), meeting], INK, width=1, dashed=True),
            text(meeting, f"1/γ² {equals(self.bound)}", align="right", shift=(-6, 18), bold=True),
            dots(meeting),
            so_far,
        )

    def chain_panel(self, **options: Any) -> Panel:
        """The inequalities from the lower bound up, each green while it holds."""
        reasons = "fact 1", "Cauchy–Schwarz", "fact 2"

        def inequalities(step: int) -> list[Mark]:
            values, marks = self.chain[:, step], []
            for level, value in enumerate(values):
                at, words = (0.5, 0.1 + 0.27 * level), f"{NAMES[level]} {equals(round(value, 9))}"
                marks.append(text(at, words, COLORS[level], size=17, bold=True))
            for level, slack in enumerate(np.diff(values)):
                y, lit = 0.235 + 0.27 * level, GREEN if slack > -1e-9 else RED
                corners = [(0.02, y - 0.07), (0.98, y - 0.07), (0.98, y + 0.07), (0.02, y + 0.07)]
                gap = "equal" if abs(slack) < 1e-9 else f"difference {number(slack, 2)}"
                marks.append(area(corners, lit if step else MUTED, alpha=0.16))
                marks.append(text((0.5, y + 0.03), f"≥ by {reasons[level]}", size=13))
                marks.append(text((0.5, y - 0.03), gap, size=13))
            return marks

        return board("The proof", **options).add(inequalities)

    def room_panel(self, **options: Any) -> Panel:
        """Weight space: w must be inside a circle of radius √M and above a line at height Mγ."""
        reach, weights = 1.12 / self.gamma, self.run.weights
        turn = np.array([[self.w_star[1], -self.w_star[0]], self.w_star])

        def allowed(M: int) -> list[Mark]:
            lower = np.append(-M * self.gamma, self.w_star)
            half = np.arccos(min(1, M**0.5 * self.gamma)) * np.linspace(-1, 1, 40)
            cap = M**0.5 * np.column_stack([np.sin(half), np.cos(half)]) @ turn
            marks = [area(cap, BLUE, alpha=0.3), line(M**0.5 * CIRCLE, RED), boundary(lower, GREEN)]
            marks.append(line(weights[: M + 1], PURPLE, width=1, alpha=0.6))
            stop = text(weights[-1], "the run stopped here", PURPLE, align="left", shift=(12, 0))
            marks += [stop] if self.run.steps < M else []
            return marks + [dots(weights[min(M, self.run.steps)], PURPLE, size=12)]

        x, y = Axis("w₁", -0.7 * reach, 0.7 * reach), Axis("w₂", -0.1 * reach, 1.05 * reach)
        keys = dots([], PURPLE, label="w"), key("‖w‖ = √M", RED), key("w·w* = Mγ", GREEN)
        return Panel(x, y, "Where w can be", equal=True, **options).add(keys, allowed)

    def scene(self, *panels: Panel) -> Scene:
        """The panels, with the two facts about each update beneath them."""
        bound = worked("({}/{})²", lambda R, gamma: (R / gamma) ** 2, self.radius, self.gamma)
        mistakes = counted(self.run.steps, "mistake")
        summary = f"The mistake bound (R/γ)² is {bound}. This run makes {mistakes}."
        return Scene(*panels, steps=self.run.steps, summary=summary, caption=self._facts)

    def _facts(self, step: int) -> str:
        if step == 0:
            return "Start: w = 0 and M = 0, so all four quantities are 0."
        old, new = self.run.weights[step - 1 : step + 1]
        added = new - old  # y·x, if the run is a perceptron's
        gain, cross, own = added @ self.w_star, round(2 * added @ old, 6), added @ added
        at_least = "≥" if gain >= self.gamma * (1 - 1e-9) else "<"
        at_most = "≤" if cross + own <= 1 + 1e-9 else ">"
        return (
            f"Fact 1: the update u changed w·w* by u·w* {equals(gain)} {at_least} γ.\n"
            f"Fact 2: it changed w·w by 2u·w + u·u, which is"
            f" {worked('{} + {}', np.add, cross, own)} {at_most} 1."
        )


def margin_band(w_star: Array, gamma: float, radius: float) -> list[Mark]:
    """The ball that holds the data, a unit separator, and the empty band round its boundary."""
    along, across = 10 * radius * np.array([w_star[1], -w_star[0]]), max(gamma, 0) * w_star
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ [along, across]
    return [
        line(radius * CIRCLE, MUTED, width=1),
        area(corners, GREEN, alpha=0.2, label="margin"),
        boundary(w_star, GREEN, width=1, dashed=True),
        arrow((0, 0), radius * w_star, GREEN, name="w*"),
    ]
