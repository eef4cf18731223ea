"""The convergence proof on a real run: Mγ ≤ w·w* ≤ ‖w‖ ≤ R√M, with no bias."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.mathematics.trace import Trace
from linedu.pictures.boards import board
from linedu.pictures.frame import Axis
from linedu.pictures.halfplanes import boundary
from linedu.pictures.marks import CIRCLE, Mark, area, arrow, dots, line, rings, text
from linedu.pictures.planes import examples
from linedu.pictures.races import key
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.style import BLUE, GREEN, INK, MUTED, PURPLE, RED
from linedu.pictures.words import counted, number

NAMES = "Mγ", "w·w*", "‖w‖", "√M"
COLORS = GREEN, BLUE, PURPLE, RED


class Proof:
    """The four quantities at every step of a run in the unit ball, for a unit separator w*."""

    def __init__(self, data: Dataset, run: Trace, w_star: Array) -> None:
        self.data, self.run, self.w_star = data, run, w_star
        self.gamma = float(np.min(run.y * (run.X @ w_star)))
        self.bound = float(norm(run.X, axis=1).max() / self.gamma) ** 2
        M = np.arange(run.steps + 1)
        self.chain = np.array(
            [M * self.gamma, run.weights @ w_star, norm(run.weights, axis=1), M**0.5]
        )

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
                rings(points[self.run.rows[step - 1]], RED),
            ]
            return marks + [boundary(w, PURPLE, width=1.5)] * flat

        title = "The unit ball" if flat else "The 3-D ball, side on"
        panel = Panel(reach, reach, title, equal=True, bare=True, **options)
        panel.add(margin_band(self.w_star[side], self.gamma, 1), examples(self.data, points))
        return panel.add(key("w", PURPLE), update)

    def squeeze_panel(self, **options: Any) -> Panel:
        """All four against M. The line and the root meet at 1/γ²."""
        M = self.bound * np.linspace(0, 1.1, 56) ** 2
        floor, ceiling = np.column_stack([M, M * self.gamma]), np.column_stack([M, M**0.5])
        meeting = floor[50]
        paths = [np.column_stack([np.arange(len(values)), values]) for values in self.chain]

        def so_far(step: int) -> list[Any]:
            now = [dots(path[step], color) for path, color in zip(paths, COLORS, strict=True)]
            gap = line([paths[0][step], paths[3][step]], MUTED, width=1)
            return [gap, line(paths[1][: step + 1], BLUE), line(paths[2][: step + 1], PURPLE), now]

        x = Axis("mistakes M", -0.02 * self.bound, 1.15 * self.bound, whole=True)
        y = Axis("length", -0.02 * meeting[1], 1.2 * meeting[1])
        return Panel(x, y, "The squeeze", **options).add(
            area(np.vstack([ceiling[:51], floor[0]]), MUTED, alpha=0.13),
            line(ceiling, RED, width=5, alpha=0.55, label=NAMES[3]),
            [key(NAMES[2], PURPLE), key(NAMES[1], BLUE)],
            line(floor, GREEN, width=5, alpha=0.55, label=NAMES[0]),
            line([(self.bound, 0), meeting], INK, width=1, dashed=True),
            text(meeting, f"1/γ² = {number(self.bound)}", align="right", shift=(-6, 18), bold=True),
            dots(meeting),
            so_far,
        )

    def chain_panel(self, **options: Any) -> Panel:
        """The inequalities from the floor up, each lit while it holds."""
        reasons = "fact 1", "Cauchy–Schwarz", "fact 2"

        def ladder(step: int) -> list[Mark]:
            values, marks = self.chain[:, step], []
            for rung, value in enumerate(values):
                at, words = (0.5, 0.1 + 0.27 * rung), f"{NAMES[rung]} = {number(value)}"
                marks.append(text(at, words, COLORS[rung], size=19, bold=True))
            for rung, slack in enumerate(np.diff(values)):
                y, lit = 0.235 + 0.27 * rung, GREEN if slack > -1e-9 else RED
                corners = [(0.02, y - 0.07), (0.98, y - 0.07), (0.98, y + 0.07), (0.02, y + 0.07)]
                room = "no room to spare" if abs(slack) < 1e-3 else f"{number(slack, 2)} to spare"
                marks.append(area(corners, lit if step else MUTED, alpha=0.16))
                marks.append(text((0.5, y + 0.03), f"≥ by {reasons[rung]}", size=13))
                marks.append(text((0.5, y - 0.03), room, size=13))
            return marks

        return board("The proof", **options).add(ladder)

    def room_panel(self, **options: Any) -> Panel:
        """Weight space: w must be inside a circle of radius √M and above a floor at Mγ."""
        reach, weights = 1.12 / self.gamma, self.run.weights
        turn = np.array([[self.w_star[1], -self.w_star[0]], self.w_star])

        def room(M: int) -> list[Mark]:
            floor = np.append(-M * self.gamma, self.w_star)
            half = np.arccos(min(1, M**0.5 * self.gamma)) * np.linspace(-1, 1, 40)
            cap = M**0.5 * np.column_stack([np.sin(half), np.cos(half)]) @ turn
            marks = [area(cap, BLUE, alpha=0.3), line(M**0.5 * CIRCLE, RED), boundary(floor, GREEN)]
            marks.append(line(weights[: M + 1], PURPLE, width=1, alpha=0.6))
            stop = text(weights[-1], "the run stopped here", PURPLE, align="left", shift=(12, 0))
            marks += [stop] if self.run.steps < M else []
            return marks + [dots(weights[min(M, self.run.steps)], PURPLE, size=12)]

        x, y = Axis("w₁", -0.7 * reach, 0.7 * reach), Axis("w₂", -0.1 * reach, 1.05 * reach)
        keys = dots([], PURPLE, label="w"), key("‖w‖ = √M", RED), key("w·w* = Mγ", GREEN)
        return Panel(x, y, "Where w can be", equal=True, **options).add(keys, room)

    def scene(self, *panels: Panel) -> Scene:
        """The panels, with the two facts about each update beneath them."""
        radius = number(norm(self.run.X, axis=1).max())
        summary = (
            f"R = {radius} and γ = {number(self.gamma)}, so at most {number(self.bound)} mistakes. "
            f"This run stops after {counted(self.run.steps, 'mistake')}."
        )
        return Scene(*panels, steps=self.run.steps, summary=summary, caption=self._facts)

    def _facts(self, step: int) -> str:
        if step == 0:
            return "Start: w = 0 and M = 0, so all four quantities are 0."
        row = self.run.rows[step - 1]
        signed, old = self.run.y[row] * self.run.X[row], self.run.weights[step - 1]
        cross, own = round(2 * signed @ old, 6), signed @ signed
        return (
            f"Fact 1: w·w* grew by y·(x·w*) = {number(signed @ self.w_star)} ≥ γ.\n"
            f"Fact 2: w·w changed by 2y·(x·w) + x·x = {number(cross)} + {number(own)} "
            f"= {number(cross + own)} ≤ 1."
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
