"""Directions, and three dimensions projected onto the page. The last coordinate points up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array
from linedu.pictures.frame import Axis
from linedu.pictures.marks import CIRCLE, Mark, area, arrow, line
from linedu.pictures.scene import Panel
from linedu.pictures.style import MUTED


def direction(degrees: float) -> Array:
    """The unit vector at this angle, with exact zeros on the axes."""
    return np.round([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], 15)


class Camera:
    """Looks at `centre` from a little above, after the scene is turned about the vertical."""

    def __init__(
        self, turn: float, *, tilt: float = 20, centre: ArrayLike = (0, 0, 0), stretch: float = 1
    ) -> None:
        (cos, sin), (level, dip) = direction(turn), direction(tilt)
        self.matrix = np.array([[cos, sin * dip], [-sin, cos * dip], [0, level * stretch]])
        self.centre = np.asarray(centre)

    def __call__(self, points: ArrayLike) -> Array:
        return (np.asarray(points) - self.centre) @ self.matrix

    def panel(self, across: float, up: float, title: str, **options: Any) -> Panel:
        return Panel(
            Axis("", -across, across), Axis("", -up, up), title, equal=True, bare=True, **options
        )

    def axes(self, lengths: Sequence[float], names: Sequence[str]) -> list[Mark]:
        tips = self(np.diag(lengths))
        return [
            arrow(self((0, 0, 0)), tip, MUTED, name=name, width=1.2)
            for tip, name in zip(tips, names, strict=True)
        ]

    def sheet(
        self, corner: ArrayLike, along: ArrayLike, across: ArrayLike, color: str, label: str = ""
    ) -> list[Mark]:
        """A ruled parallelogram, from one corner and its two sides."""
        sides, ticks = np.array([along, across]), np.linspace(0, 1, 7)
        rules = np.array([[(at, 0), (at, 1)] for at in ticks])
        outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        grid = np.vstack([rules, rules[..., ::-1]])
        return [
            area(self(corner + outline @ sides), color, alpha=0.13, label=label),
            line(self(corner + grid @ sides), color, width=1, alpha=0.35),
        ]

    def ring(self, height: float, color: str = MUTED, **look: Any) -> Mark:
        """Where a level plane cuts the unit sphere."""
        circle = np.column_stack([CIRCLE * (1 - height**2) ** 0.5, np.full(len(CIRCLE), height)])
        return line(self(circle), color, **look)

    def sphere(self) -> list[Mark]:
        meridians = [
            np.column_stack([np.outer(CIRCLE[:, 0], direction(at)), CIRCLE[:, 1]])
            for at in (0, 60, 120)
        ]
        faint: dict[str, Any] = {"width": 1, "alpha": 0.3}
        return [
            line(CIRCLE, MUTED, width=1),
            line(self(meridians), MUTED, **faint),
            self.ring(0, **faint),
        ]
