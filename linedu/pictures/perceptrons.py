"""A perceptron's update, as a boundary that swings and as arrows."""

from typing import Any

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.mathematics.trace import Trace
from linedu.pictures.classifiers import classifier_panel, in_plane
from linedu.pictures.frame import Axis
from linedu.pictures.halfplanes import boundary, crosshairs
from linedu.pictures.marks import Mark, arrow, line, rings
from linedu.pictures.races import key
from linedu.pictures.scene import Panel
from linedu.pictures.style import INK, MUTED, RED


def boundary_panel(data: Dataset, run: Trace, title: str = "The data", **options: Any) -> Panel:
    """The boundary before and after each update, and the example that caused it."""
    panel, points = classifier_panel(data, run, title=title, **options), data.points
    if data.X.shape[1] > 2:  # so there is no plane to draw either in
        return panel

    def update(step: int) -> list[Mark]:
        if step == 0:
            return []
        before = boundary(in_plane(run.weights[step - 1], data), MUTED, width=1.5, dashed=True)
        return [before, rings(points[run.rows[step - 1]], RED)]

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
