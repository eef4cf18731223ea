"""Examples in their plane, and the decision boundaries and half-planes that weights draw there."""

from collections.abc import Callable, Sequence
from itertools import chain, cycle, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array, with_ones
from linedu.mathematics.margin import Margin
from linedu.pictures.diagrams import board
from linedu.pictures.engine.layout import Axis
from linedu.pictures.engine.marks import (
    MARKERS,
    Canvas,
    Mark,
    area,
    checked_style,
    dots,
    line,
    rings,
)
from linedu.pictures.engine.scene import Panel, Scene
from linedu.pictures.engine.style import (
    BLUE,
    CLASS_LOOKS,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PURPLE,
    RED,
    Style,
)
from linedu.pictures.races import Runs, followed, with_bias

Corners: TypeAlias = list[tuple[float, float]]


def boundary(w: ArrayLike, color: str = INK, *, label: str = "", **look: Any) -> Mark:
    """The line b + w₁x₁ + w₂x₂ = 0, from w = (b, w₁, w₂), or (w₁, w₂) with no bias."""

    def draw(canvas: Canvas) -> None:
        line(_cut(w, _window(canvas))[1], color, **look).draw(canvas)

    return Mark(draw, checked_style(color, **look), label)


def fitted_line(w: Sequence[float] | Array, color: str = INK, **look: Any) -> Mark:
    """The graph of h(x) = w₀ + w₁x."""
    if np.shape(w) != (2,):
        raise ValueError(f"a fitted line takes the two weights (w₀, w₁), not shape {np.shape(w)}")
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
    levels = [np.log(p / (1 - p)) for p in (0.55, 0.65, 0.75, 0.85, 0.95)]

    def draw(canvas: Canvas) -> None:
        # Strips side by side: a browser is slow to paint half-planes on top of each other.
        for sign, (color, _) in CLASS_LOOKS.items():
            rest = _cut(sign * w - (levels[0], 0, 0), _window(canvas))[0]
            for depth, level in enumerate([*levels[1:], 1e300], start=1):
                beyond = sign * w - (level, 0, 0)
                strip, rest = _cut(-beyond, rest)[0], _cut(beyond, rest)[0]
                area(strip, color, alpha=1 - 0.935**depth).draw(canvas)

    return [Mark(draw)]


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
    return [*chain(*walls), Mark(draw, Style(GREEN, alpha=0.3, filled=True), "solution region")]


def _window(canvas: Canvas) -> Corners:
    left, bottom, right, top = canvas.layout.limits
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _cut(w: Any, polygon: Corners) -> tuple[Corners, Corners]:
    """The part of a convex polygon where the score is positive, and where the line crosses it."""
    if np.shape(w) not in ((2,), (3,)):
        raise ValueError(
            f"a line takes the weights (b, w₁, w₂) or (w₁, w₂), not shape {np.shape(w)}"
        )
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


MOST_DRAWN = 600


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
    if len(points) >= 120 and len(set(points[:, 1].tolist())) <= 2:
        size = 6  # too small for an outline: in a crowded row, those would hide the colour
    if len(data.classes) < 2:
        return [dots(points, BLUE, size=size)]
    if len(data.classes) > 2:
        looks = zip(data.classes, cycle([BLUE, ORANGE, GREEN, PURPLE, RED]), cycle(MARKERS))
        return [
            dots(points[data.y == name], color, marker=marker, size=size, label=str(name))
            for name, color, marker in looks
        ]
    negative, positive = ("−1", "+1") if data.classes == (-1, 1) else data.classes
    names, places = {-1: negative, +1: positive}, points @ [1, 1j]
    covered = np.intersect1d(places[data.signs > 0], places[data.signs < 0])
    # A ▲ under a ● is drawn larger, so that both show.
    larger = dots(covered.view(float).reshape(-1, 2), BLUE, marker="^", size=2 * size)
    return [larger] * bool(len(covered)) + [
        dots(points[data.signs == sign], color, marker=marker, size=size, label=str(names[sign]))
        for sign, (color, marker) in CLASS_LOOKS.items()
    ]


def missing_class(data: Dataset, control: str = "points") -> Scene:
    """What to show while edited points leave nothing to separate."""
    absent = [shape for sign, shape in ((1, "▲"), (-1, "●")) if sign not in data.signs]
    words = f"There is nothing to separate yet. Add a {' and a '.join(absent)}, or start over."
    return Scene(data_panel(data).moves(control), board(), steps=0, summary=words)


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
    panel = Panel(x, Axis("label, spread out", -1.9, 1.9, whole=True), title, **options)
    panel.add(sides((1, 0)), boundary((1, 0)))
    if not callable(weights):
        return panel.add(scattered(weights))
    keys = examples(shown.take([]), np.empty((0, 2)))
    return panel.add(keys, lambda step: scattered(weights(step)))


def witness(data: Dataset, best: Margin) -> list[Mark]:
    """The witness, ringed, with the points of each class joined up."""
    proof = data.take([] if best.witness is None else best.witness)
    marks = [rings(proof.points, GREEN, size=30, label="witness")]
    for sign, (color, _) in CLASS_LOOKS.items():
        corners = proof.points[proof.signs == sign]
        marks.append(line(np.vstack([corners, corners[:1]]), color, width=1.5))
    return marks


def witness_panel(data: Dataset, best: Margin) -> Panel:
    """The data with the witness marked. Of many features it shows two, and says so."""
    panel = data_panel(data, equal=False)
    if len(data.features) > 2:
        panel.title = f"Only 2 of the {len(data.features)} features. {panel.title}"
    proof = data.take([] if best.witness is None else best.witness)
    # A sample may have left the witnesses out, and segments prove nothing in a projection.
    drawn = [mark._replace(label="") for mark in examples(proof)] * (len(data.y) > MOST_DRAWN)
    return panel.add(drawn, witness(data, best)[: 3 if len(data.features) == 2 else 1])
