"""Controls that are worked by pointing at the picture."""

from dataclasses import replace

import ipywidgets as widgets
import numpy as np

from linedu.data.dataset import Dataset
from linedu.interaction.held import Held, Pointer
from linedu.mathematics.inputs import Array
from linedu.pictures.planes import data_axes

REACH = 16  # how near a point, in points of the picture, counts as on it
MOST_POINTS, MOST_STROKES = 500, 12


class Points(Held):
    """A data set that the student edits. A drag moves a point; the tool says what a click does."""

    def __init__(self, data: Dataset) -> None:
        tools = ["add ▲", "add ●", "relabel", "remove"] if data.classes else ["add", "remove"]
        self.tool = widgets.ToggleButtons(options=tools, description="drag, or click to")
        self._grabbed: int | None = None
        self._pressed_at: Pointer | None = None  # until the press turns into a drag
        super().__init__(_framed(data), (self.tool,))

    def keep(self, value: Dataset, pin: bool = False) -> int:
        return super().keep(_framed(value), pin)

    def touched(self, data: Dataset, pointer: Pointer) -> Dataset:
        if pointer.kind == "down":
            return self._pressed(data, pointer)
        row, press = self._grabbed, self._pressed_at
        if row is None or row >= len(data.y):
            return data
        if pointer.kind == "up":
            self._grabbed = None
            return self._clicked(data, row) if press else data
        if press and np.hypot(*(pointer.at - press.at) / pointer.scale) < 3:
            return data  # a click with a shaky hand
        self._pressed_at = None
        return _placed(data, row, pointer)

    def _pressed(self, data: Dataset, pointer: Pointer) -> Dataset:
        distances = np.hypot(*((data.points - pointer.at) / pointer.scale).T)
        self._grabbed = self._pressed_at = None
        if len(distances) and distances.min() <= REACH:
            self._grabbed, self._pressed_at = int(distances.argmin()), pointer
        elif self.tool.value.startswith("add") and len(data.y) < MOST_POINTS:
            label = data.classes[self.tool.value == "add ▲"] if data.classes else 0.0
            X = np.vstack([data.X, np.zeros(data.X.shape[1])])
            self._grabbed = len(data.y)
            return _placed(replace(data, X=X, y=np.append(data.y, label)), len(data.y), pointer)
        return data

    def _clicked(self, data: Dataset, row: int) -> Dataset:
        chosen = np.arange(len(data.y)) == row
        if self.tool.value == "relabel":
            other = data.classes[int(data.signs[row] < 0)]
            return replace(data, y=np.where(chosen, other, data.y))
        return data.take(~chosen) if self.tool.value == "remove" else data


class Sketch(Held):
    """Strokes drawn with the pointer: a tuple of (k, 2) arrays."""

    def __init__(self, strokes: tuple[Array, ...] = ()) -> None:
        clear = widgets.Button(description="clear")
        clear.on_click(lambda _: setattr(self, "value", ()))
        super().__init__(strokes, (clear,))

    def touched(self, strokes: tuple[Array, ...], pointer: Pointer) -> tuple[Array, ...]:
        if pointer.kind == "down" or not strokes:
            return (*strokes[-MOST_STROKES:], pointer.at[None])
        if np.hypot(*(pointer.at - strokes[-1][-1]) / pointer.scale) < 3:
            return strokes
        return (*strokes[:-1], np.vstack([strokes[-1][-MOST_POINTS:], pointer.at]))


def _framed(data: Dataset) -> Dataset:
    """The axes must not move while a point does."""
    return replace(data, window=tuple((axis.low, axis.high) for axis in data_axes(data)))


def _placed(data: Dataset, row: int, pointer: Pointer) -> Dataset:
    # Round coordinates keep the arithmetic in the caption easy to follow.
    decimals = -np.floor(np.log10(2.5 * pointer.scale)).astype(int)
    x, y = map(round, pointer.at.tolist(), decimals.tolist())
    X, targets = data.X.astype(float), data.y.copy()
    if X.shape[1] > 1:
        X[row] = x, y
    else:
        X[row] = x
        if not data.classes:
            targets = targets.astype(float)
            targets[row] = y
    return replace(data, X=X, y=targets)
