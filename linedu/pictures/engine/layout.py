"""Where the parts of a panel go: its axes, their ticks, its title and its legend."""

from typing import Any, NamedTuple, Self

import matplotlib.style
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.scale import LogTransform
from matplotlib.ticker import LogLocator, MaxNLocator
from matplotlib.transforms import Bbox, BboxTransform, IdentityTransform, Transform
from matplotlib.transforms import blended_transform_factory as blended
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array
from linedu.pictures.engine.style import FONT_SIZE, HEIGHT, MUTED, TEXT_STYLE, Style
from linedu.pictures.words import shortened, width_in_ems


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks at whole numbers only

    @classmethod
    def around(cls, label: str, values: ArrayLike, margin: float = 0.1) -> Self:
        """Limits that hold these values, rounded so that a small change leaves them alone."""
        low, high = (np.min(values), np.max(values)) if np.size(values) else (0, 0)
        room = margin * ((high - low) or 5 * abs(high) or 5)
        grain = 2 ** np.ceil(np.log2(room))
        low, high = np.floor((low - room / 2) / grain), np.ceil((high + room / 2) / grain)
        return cls(label, float(low * grain), float(high * grain))

    @classmethod
    def counting(cls, label: str, most: float) -> Self:
        """From 0 to a round number that is at least `most`."""
        top = round_up(max(most, 5))
        return cls(label, -0.025 * top, 1.025 * top, whole=True)

    def widened(self, span: float) -> Self:
        middle = (self.low + self.high) / 2
        return self._replace(low=middle - span / 2, high=middle + span / 2)

    def ticks(self, most: int) -> Array:
        low, high = sorted([self.low, self.high])
        linear = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.whole)
        ticks = np.asarray((LogLocator(numticks=7) if self.log else linear).tick_values(low, high))
        slack = 1e-10 * (ticks if self.log else high - low)
        return ticks[(low - slack <= ticks) & (ticks <= high + slack)]

    def checked(self) -> Self:
        if not np.isfinite([self.low, self.high]).all():
            raise ValueError(f"the axis {self.label!r} has a limit that is not a finite number")
        if self.log and min(self.low, self.high) <= 0:
            raise ValueError(f"the axis {self.label!r} is logarithmic: its limits must be above 0")
        room = 0.05 * (abs(self.low) or 1) * (self.low == self.high)
        return self._replace(low=self.low - room, high=self.high + room) if room else self


class Layout(NamedTuple):
    """Everything that decides what the axes look like, so that a drawing can be reused."""

    x: Axis
    y: Axis
    title: str
    legend: tuple[tuple[str, Style], ...]
    bare: bool  # no ticks, labels or grid
    width: int
    legend_rows: int

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top of the plotting area, in points."""
        left, bottom = (8, 6) if self.bare else (70, 44)
        return left, bottom, self.width - 14, HEIGHT - 28 - 19 * self.legend_rows

    @property
    def limits(self) -> tuple[float, float, float, float]:
        return self.x.low, self.y.low, self.x.high, self.y.high

    def with_equal_aspect(self) -> Self:
        left, bottom, right, top = self.box
        across, up = right - left, top - bottom
        scale = max((self.x.high - self.x.low) / across, (self.y.high - self.y.low) / up)
        return self._replace(x=self.x.widened(scale * across), y=self.y.widened(scale * up))

    def without_limits(self) -> Self:
        return self._replace(x=Axis(self.x.label, 0, 1), y=Axis(self.y.label, 0, 1))

    def transform(self) -> Transform:
        """The map from data to points."""
        x, y = (LogTransform(10) if axis.log else IdentityTransform() for axis in (self.x, self.y))
        scale = blended(x, y) if self.x.log or self.y.log else x
        limits = Bbox(scale.transform(np.reshape(self.limits, (2, 2))))
        return scale + BboxTransform(limits, Bbox.from_extents(*self.box)).frozen()

    def draw_words(self, renderer: RendererBase) -> None:
        """All that does not depend on the limits: the title, the legend and the axes' labels."""
        with matplotlib.style.context(["default", TEXT_STYLE]):
            _figure(self).draw(renderer)


def round_up(value: float) -> float:
    """The next round number: an axis that ends there holds still while a control moves a little."""
    tops = np.array([1, 1.5, 2, 3, 5, 7, 10, 15]) * 10 ** np.floor(np.log10(value))
    return float(tops[tops >= value][0])


def legend_columns(legend: tuple[tuple[str, Style], ...], width: int) -> int:
    """As many columns as fit."""
    ems = [width_in_ems(label) + 2.6 for label, _ in legend]
    for columns in range(len(legend), 1, -1):
        if sum(map(max, np.array_split(ems, columns))) * (FONT_SIZE - 1) <= width:
            return columns
    return 1


def _figure(layout: Layout) -> Figure:
    figure = Figure(figsize=(layout.width / 72, HEIGHT / 72), dpi=72, frameon=False)
    left, bottom, right, top = layout.box
    middle = (left + right) / 2
    title = shortened(layout.title, (layout.width - 20) / (FONT_SIZE + 2))
    place: dict[str, Any] = {"transform": None, "ha": "center"}
    figure.text(middle, HEIGHT - 18, title, weight="bold", **place)
    if layout.legend:
        figure.legend(
            handles=[_swatch(label, style) for label, style in layout.legend],
            ncols=legend_columns(layout.legend, layout.width - 30),
            loc="upper center",
            bbox_to_anchor=(0.5 + (0 if layout.bare else 12) / layout.width, 1 - 27 / HEIGHT),
        )
    if layout.bare:
        return figure
    figure.text(middle, 6, shortened(layout.x.label, (right - left) / FONT_SIZE), **place)
    upright = shortened(layout.y.label, (top - bottom + 40) / FONT_SIZE)
    figure.text(15, (bottom + top) / 2, upright, rotation=90, rotation_mode="anchor", **place)
    spines = Line2D([left, left, right], [top, bottom, bottom], color=MUTED, linewidth=0.8)
    figure.add_artist(spines).set_transform(IdentityTransform())
    return figure


def _swatch(label: str, style: Style) -> Line2D:
    marker = style.marker or ("s" if style.filled else "")
    return Line2D(
        [],
        [],
        label=label,
        color=style.color,
        alpha=max(style.alpha, 0.35),
        linewidth=style.width,
        linestyle="none" if marker else (0, (2, 1.2)) if style.dashed else "solid",
        marker=marker,
        markersize=9 if style.filled else 11,
        markeredgewidth=0 if style.filled else style.width,
        markerfacecolor=style.color if style.filled else "none",
    )
