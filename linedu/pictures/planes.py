"""The examples in their plane."""

from typing import Any

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.pictures.boards import board
from linedu.pictures.frame import Axis
from linedu.pictures.marks import Mark, dots
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.style import BLUE, CLASS_LOOKS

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
    if not data.classes:
        return [dots(points, BLUE, size=size)]
    negative, positive = ("−1", "+1") if data.classes == (-1, 1) else data.classes[:2]
    names = {-1: negative, +1: positive}
    return [
        dots(points[data.signs == sign], color, marker=marker, size=size, label=str(names[sign]))
        for sign, (color, marker) in CLASS_LOOKS.items()
    ]


def missing_class(data: Dataset, control: str = "points") -> Scene:
    """What to show while edited points leave nothing to separate."""
    absent = [shape for sign, shape in ((1, "▲"), (-1, "●")) if sign not in data.signs]
    words = f"Nothing to separate yet: add a {' and a '.join(absent)}, or start over."
    return Scene(data_panel(data).moves(control), board(), steps=0, summary=words)
