"""The lines and half-planes that weights cut a plane into."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array
from linedu.pictures.canvas import Canvas
from linedu.pictures.marks import Mark, area, line
from linedu.pictures.style import (
    BLUE,
    CLASS_LOOKS,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    Style,
)

Corners: TypeAlias = list[tuple[float, float]]


def boundary(w: ArrayLike, color: str = INK, *, label: str = "", **look: Any) -> Mark:
    """The line b + w₁x₁ + w₂x₂ = 0, from w = (b, w₁, w₂), or (w₁, w₂) with no bias."""

    def draw(canvas: Canvas) -> None:
        line(_cut(w, _window(canvas))[1], color, **look).draw(canvas)

    return Mark(draw, Style(color, **look), label)


def fitted_line(w: Sequence[float] | Array, color: str = INK, **look: Any) -> Mark:
    """The graph of h(x) = w₀ + w₁x."""
    return boundary((w[0], w[1], -1), color, **look)


def crosshairs() -> list[Mark]:
    """The two axes through the origin."""
    return [boundary(w, MUTED, width=1, alpha=0.6) for w in ((1, 0), (0, 1))]


def half_plane(w: ArrayLike, color: str, alpha: float = 0.11) -> Mark:
    """Where the score is positive."""
    return Mark(lambda canvas: area(_cut(w, _window(canvas))[0], color, alpha=alpha).draw(canvas))


def sides(w: ArrayLike) -> list[Mark]:
    """Each side of the boundary, tinted with the class that is predicted there."""
    return [half_plane(w, BLUE), half_plane(np.negative(w), ORANGE)]


def probability_field(w: Array) -> list[Mark]:
    """A deeper tint for each tenth by which σ(w·x) leaves ½. The bias comes first in w."""
    scores = [np.log(p / (1 - p)) for p in (0.55, 0.65, 0.75, 0.85, 0.95)]
    return [
        half_plane(sign * w - (score, 0, 0), color, alpha=0.065)
        for sign, (color, _) in CLASS_LOOKS.items()
        for score in scores
    ]


def cone(signed: Array) -> list[Mark]:
    """In weight space each y·x allows a half-plane. What they all allow solves the problem."""

    def draw(canvas: Canvas) -> None:
        allowed = _window(canvas)
        for row in signed:
            allowed = _cut(row, allowed)[0]
        area(allowed, GREEN, alpha=0.3).draw(canvas)

    walls = [
        [half_plane(-row, MUTED, 0.3 / max(4, len(signed))), boundary(row, MUTED, width=1)]
        for row in signed
    ]
    return [*chain(*walls), Mark(draw, Style(GREEN, alpha=0.3, filled=True), "solutions")]


def _window(canvas: Canvas) -> Corners:
    left, bottom, right, top = canvas.frame.limits
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _cut(w: Any, polygon: Corners) -> tuple[Corners, Corners]:
    """The part of a convex polygon where the score is positive, and where the line crosses it."""
    b, w1, w2 = (0.0, *map(float, w))[-3:]
    scored = [(x, y, b + w1 * x + w2 * y) for x, y in polygon]
    inside, crossings = [], []
    for (x, y, score), (next_x, next_y, next_score) in pairwise(scored + scored[:1]):
        if score > 0:
            inside.append((x, y))
        if (score > 0) != (next_score > 0):
            share = score / (score - next_score)
            crossings.append((x + share * (next_x - x), y + share * (next_y - y)))
            inside.append(crossings[-1])
    return inside, crossings
