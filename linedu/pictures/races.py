"""One run, or several on a common clock, and their progress as curves and trails."""

from collections.abc import Callable, Mapping
from itertools import cycle
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.mathematics.trace import Trace
from linedu.pictures.canvas import Canvas
from linedu.pictures.frame import Axis
from linedu.pictures.marks import Mark, dots, line, rings, text
from linedu.pictures.scene import Panel
from linedu.pictures.style import RUN_COLORS

MOST_VERTICES = 1000


class Lane(NamedTuple):
    run: Trace
    label: str
    color: str
    clock: Array  # the race's time after each of this run's updates
    tick: int  # the time that one step of the slider takes

    def at(self, step: int) -> int:
        """How many updates this run has made by that step of the race."""
        return int(self.clock.searchsorted(step * self.tick, "right")) - 1

    def w(self, step: int) -> Array:
        return self.run.weights[self.at(step)]


class Race:
    """The clock counts updates or, given `examples_per_step`, the examples seen: the work done."""

    def __init__(
        self, runs: Trace | Mapping[str, Trace], examples_per_step: int = 0, unit: str = "updates"
    ) -> None:
        named = {"": runs} if isinstance(runs, Trace) else runs
        self.lanes, tick = [], examples_per_step or 1
        for (label, run), color in zip(named.items(), cycle(RUN_COLORS)):
            costs = [len(rows) for rows in run.rows] if examples_per_step else [1] * run.steps
            self.lanes.append(Lane(run, label, color, np.cumsum([0, *costs]), tick))
        finish = max(int(lane.clock[-1]) for lane in self.lanes)
        self.steps = -(-finish // tick)
        self.axis = Axis.counting("examples seen" if examples_per_step else unit, finish)


Runs: TypeAlias = Trace | Race


def as_race(runs: Runs) -> Race:
    return runs if isinstance(runs, Race) else Race(runs)


def followed(runs: Runs | Array, data: Dataset) -> list[tuple[Callable[[int], Array], str]]:
    """Each run's weights by step, bias first, and its colour. Plain weights stand still."""
    if not isinstance(runs, Runs):
        return [(lambda step: with_bias(runs, data), RUN_COLORS[0])]
    return [
        (lambda step, lane=lane: with_bias(lane.w(step), data), lane.color)  # type: ignore[misc]
        for lane in as_race(runs).lanes
    ]


def with_bias(w: Array, data: Dataset) -> Array:
    """A run with no bias has a bias of 0."""
    if len(w) - data.X.shape[1] not in (0, 1):
        raise ValueError(f"{len(w)} weights do not fit data with {data.X.shape[1]} features")
    return np.append(0, w)[-1 - data.X.shape[1] :]


def curve_panel(
    runs: Runs, measure: Callable[[Array], Array], y: Axis, title: str, **options: Any
) -> Panel:
    """`measure`, which takes a stack of weights, against time. What is still to come is faint."""
    race = as_race(runs)
    panel = Panel(race.axis, y, title, **options)
    return panel.add(*(layer for lane in race.lanes for layer in _curve(lane, measure)))


def _curve(lane: Lane, measure: Callable[[Array], Array]) -> list[Any]:
    affordable = max(40, min(MOST_VERTICES, 4_000_000 // len(lane.run.y)))
    drawn = spread(lane.run.steps, affordable)
    curve = np.column_stack([lane.clock[drawn], measure(lane.run.weights[drawn])])

    def so_far(step: int) -> list[Mark]:
        now = lane.at(step)
        known = drawn.searchsorted(now)
        height = curve[known, 1] if drawn[known] == now else measure(lane.w(step)[None])[0]
        tip = lane.clock[now], height
        return [line(np.vstack([curve[:known], tip]), lane.color), dots(tip, lane.color)]

    whole = line(curve, lane.color, alpha=0.25, width=1.5)
    return [[whole, key(lane.label, lane.color)], so_far]


def trail(runs: Trace | Lane) -> list[Any]:
    """Layers that trace a run through the plane of its two weights."""
    lane = Race(runs).lanes[0] if isinstance(runs, Trace) else runs
    path = lane.run.weights

    def so_far(step: int) -> list[Mark]:
        now = lane.at(step)
        walked = path[spread(now, MOST_VERTICES)]
        footprints = dots(walked[:-1] if lane.run.steps <= 100 else [], lane.color, size=5)
        return [line(walked, lane.color, width=1.6), footprints, walker(path[now], lane.color)]

    whole = line(path[spread(lane.run.steps, MOST_VERTICES)], lane.color, alpha=0.2, width=1.2)
    return [[whole, rings(path[0], lane.color, size=13, width=2)], so_far]


def walker(at: Array, color: str) -> Mark:
    """A dot. Once it has left the frame, a note at the edge by which it left."""

    def draw(canvas: Canvas) -> None:
        dot, note = dots(at, color, size=13), text(at, "off the chart", color, bold=True)
        (dot if canvas.shows(canvas.place(at))[0] else note).draw(canvas)

    return Mark(draw)


def key(label: str, color: str, **look: Any) -> Mark:
    """A legend entry for a line that moves."""
    return line([], color, label=label, **look)


def spread(last: int, most: int) -> Array:
    """From 0 to `last` in at most `most` hops: single ones at first, where most happens."""
    if last <= most:
        return np.arange(last + 1)
    first = most // 5
    stride = -(-last // (most - first)) | 1  # odd, or a zigzag would seem to stand still
    return np.concatenate([np.arange(first), np.arange(first, last, stride), [last]])
