"""The examples in their plane, and the lines and half-planes that weights cut it into."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.pictures.boards import board
from linedu.pictures.frame import Axis
from linedu.pictures.marks import Canvas, Mark, area, dots, line
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.style import BLUE, CLASS_LOOKS, GREEN, INK, MUTED, ORANGE, Style

Corners: TypeAlias = list[tuple[float, float]]

MOST_DRAWN = 600
CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 73)).view(float).reshape(-1, 2)


def data_axes(data: Dataset) -> tuple[Axis, Axis]:
    x_name, y_name = (*data.features, data.target)[:2]
    if data.window:
        return Axis(x_name, *data.window[0]), Axis(y_name, *data.window[1])
    x, y = data.points.T
    return Axis.around(x_name, x), Axis.around(y_name, y)


def data_panel(data: Dataset, title: str = "The data", **options: Any) -> Panel:
    """The examples. Two features of like range are drawn to one scale, so that angles are true."""
    x, y = data_axes(data)
    alike = data.X.shape[1] > 1 and 0.4 < (x.high - x.low) / (y.high - y.low) < 2.5
    data, title = sampled(data, title)
    return Panel(x, y, title, **{"equal": alike, **options}).add(examples(data))


def sampled(data: Dataset, title: str) -> tuple[Dataset, str]:
    """No more rows than the eye can use, and a title that says so."""
    if len(data.y) <= MOST_DRAWN:
        return data, title
    rows = np.random.default_rng(0).choice(len(data.y), MOST_DRAWN, replace=False)
    return data.take(rows), f"A sample: {MOST_DRAWN} of {len(data.y):,} rows"


def examples(data: Dataset, points: Array | None = None) -> list[Mark]:
    """Each class in its own shape and colour, at the data's own places or at `points`."""
    points = data.points if points is None else points
    size = 14 if len(points) < 16 else 10 if len(points) < 120 else 7
    if not data.classes:
        return [dots(points, BLUE, size=size)]
    names = (
        {-1: "−1", 1: "+1"}
        if data.classes == (-1, 1)
        else {-1: data.classes[0], 1: data.classes[1]}
    )
    return [
        dots(points[data.signs == sign], color, marker=marker, size=size, label=str(names[sign]))
        for sign, (color, marker) in CLASS_LOOKS.items()
    ]


def missing_class(data: Dataset, control: str = "points") -> Scene:
    """What to show while edited points leave nothing to separate."""
    absent = [shape for sign, shape in ((1, "▲"), (-1, "●")) if sign not in data.signs]
    words = f"Nothing to separate yet: add a {' and a '.join(absent)}, or start over."
    return Scene(data_panel(data).moves(control), board(), steps=0, summary=words)


def crosshairs() -> list[Mark]:
    """The two axes through the origin."""
    return [boundary(w, MUTED, width=1, alpha=0.6) for w in ((1, 0), (0, 1))]


def direction(degrees: float) -> Array:
    """The unit vector at this angle, with exact zeros on the axes."""
    return np.round([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], 15)


def boundary(w: ArrayLike, color: str = INK, *, label: str = "", **look: Any) -> Mark:
    """The line b + w₁x₁ + w₂x₂ = 0, from w = (b, w₁, w₂), or (w₁, w₂) with no bias."""

    def draw(canvas: Canvas) -> None:
        line(_cut(w, _window(canvas))[1], color, **look).draw(canvas)

    return Mark(draw, Style(color, **look), label)


def fitted_line(w: Sequence[float] | Array, color: str = INK, **look: Any) -> Mark:
    """The graph of h(x) = w₀ + w₁x."""
    return boundary((w[0], w[1], -1), color, **look)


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
