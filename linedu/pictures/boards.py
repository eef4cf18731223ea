"""Panels without axes: words, bars and small images."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from linedu.mathematics.inputs import Array
from linedu.pictures.frame import Axis
from linedu.pictures.marks import Mark, area, line, text
from linedu.pictures.scene import Panel
from linedu.pictures.style import BLUE, INK, MUTED, ORANGE, RUN_COLORS
from linedu.pictures.words import number

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
PIXELS = np.array([SQUARE + (column, 7 - row) for row in range(8) for column in range(8)]) / 8


def board(title: str = "", **options: Any) -> Panel:
    """A bare panel that runs from 0 to 1 each way."""
    return Panel(Axis("", -0.01, 1.01), Axis("", -0.01, 1.01), title, bare=True, **options)


def written(lines: Sequence[str], color: str = INK) -> list[Mark]:
    """Lines of text down a board."""
    heights = np.linspace(1, 0, len(lines) + 2)[1:-1]
    return [
        text((0.08, y), words, color, align="left", size=15)
        for y, words in zip(heights, lines, strict=True)
    ]


def bars(
    values: Mapping[str, float], longest: float, colors: Sequence[str] = RUN_COLORS
) -> list[Mark]:
    """Labelled bars across a board."""
    marks = []
    for place, (name, value), color in zip(range(len(values)), values.items(), cycle(colors)):
        y = 0.93 - (place + 0.6) / (len(values) + 0.2) * 0.93
        size = max(0.004, 0.88 * min(1, value / longest)), 0.08
        marks.append(area((0.08, y - 0.04) + SQUARE * size, color, alpha=0.85))
        marks.append(text((0.08, y + 0.085), f"{name}: {number(value, 5)}", align="left", size=15))
    return marks


def image(
    pixels: Array, *, signed: bool = False, corner: Any = (0, 0), size: float = 1
) -> list[Mark]:
    """An 8×8 image on a board: ink from 0 to 16 or, if `signed`, blue above 0 and orange below."""
    shades = np.rint(8 * pixels / ((np.abs(pixels).max() or 1) if signed else 16))
    cells = corner + size * PIXELS
    above, below = (BLUE, ORANGE) if signed else (INK, INK)
    marks = [
        area(cells[shades == shade], above if shade > 0 else below, alpha=min(1, abs(shade) / 8))
        for shade in set(shades.tolist()) - {0}
    ]
    return [*marks, line(corner + size * SQUARE[[0, 1, 2, 3, 0]], MUTED, width=1)]


def ink_keys(classes: Sequence[Any]) -> list[Mark]:
    """The legend of a signed image."""
    return [
        area([], color, alpha=1, label=f"for {name}")
        for name, color in zip(classes, (ORANGE, BLUE), strict=True)
    ]


def gallery(images: Array, labels: Sequence[str]) -> list[Mark]:
    """Up to six images on a board, each with a label beneath it."""
    marks = []
    for place, (pixels, label) in enumerate(zip(images[:6], labels, strict=False)):
        x, y = 0.02 + place % 3 / 3, 0.64 - place // 3 * 0.48
        marks += [
            *image(pixels, corner=(x, y), size=0.29),
            text((x + 0.145, y - 0.05), label, size=13),
        ]
    return marks
