"""One run, or several on a common clock, and their progress as curves and paths."""

from collections.abc import Callable, Mapping
from itertools import cycle
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.inputs import Array
from linedu.mathematics.losses import Loss, perceptron_loss
from linedu.mathematics.trace import Trace, errors
from linedu.pictures.engine.layout import Axis
from linedu.pictures.engine.marks import Canvas, Mark, checked_points, dots, line, rings
from linedu.pictures.engine.scene import Panel, Scene
from linedu.pictures.engine.style import FONT_SIZE, PAPER, RUN_COLORS, Style
from linedu.pictures.words import counted, number

MOST_VERTICES = 1000
NOTE_BOX = np.array([56 + 10j, -56 + 10j, -56 - 10j, 56 - 10j])  # its corners, in points


class Lane(NamedTuple):
    """One run of a race."""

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
        named = runs if isinstance(runs, Mapping) else {"": runs}
        self.lanes, tick = [], examples_per_step or 1
        for (label, run), color in zip(named.items(), cycle(RUN_COLORS)):
            if not isinstance(run, Trace):
                raise ValueError(f"a run must be a Trace, as record(…) gives, not {run!r:.60}")
            if examples_per_step and any(rows is None for rows in run.rows[:1]):
                raise ValueError("to count the examples seen, the loop must `yield w, rows`")
            costs = list(map(np.size, run.rows)) if examples_per_step else [1] * run.steps
            self.lanes.append(Lane(run, label, color, np.cumsum([0, *costs]), tick))
        finish = max(int(lane.clock[-1]) for lane in self.lanes)
        self.steps = -(-finish // tick)
        self.axis = Axis.counting("examples seen" if examples_per_step else unit, finish)


Runs: TypeAlias = Trace | Race | dict


def as_race(runs: Runs) -> Race:
    return runs if isinstance(runs, Race) else Race(runs)


def race_scene(runs: Runs, *panels: Panel, loss: Loss | None = None, summary: str = "") -> Scene:
    """The panels, with a caption that says how each run stands."""
    race = as_race(runs)
    lanes = [lane._replace(run=measured_by(loss, lane.run)) for lane in race.lanes]

    def standing(lane: Lane, step: int) -> str:
        run, w = lane.run, lane.w(step)
        result = (
            f"{errors(w, run):,} misclassified"
            if run.loss is perceptron_loss
            else f"{run.loss.name} {number(run.losses(w[None])[0], 4)}"
        )
        return f"{lane.label or 'This run'}: {counted(lane.at(step), 'update')}, {result}"

    def caption(step: int) -> str:
        clock = f"{step * lanes[0].tick:,} {race.axis.label}.\n" * (race.axis.label != "updates")
        return f"{clock}{'; '.join(standing(lane, step) for lane in lanes)}."

    lost = [f"Diverging: {lane.label or 'this run'}." for lane in lanes if lane.run.diverging]
    summary = " ".join([summary, *lost]).strip()
    return Scene(*panels, steps=race.steps, summary=summary, caption=caption)


def measured_by(loss: Loss | None, run: Trace) -> Trace:
    return run if loss in (None, run.loss) else run.with_loss(loss)


def followed(runs: Runs | Array, data: Dataset) -> list[tuple[Callable[[int], Array], str]]:
    """Each run's weights by step, bias first, and its colour. Plain weights stand still."""
    if not isinstance(runs, Runs):
        return [(lambda step: with_bias(runs, data), RUN_COLORS[0])]
    lanes = as_race(runs).lanes
    if any(len(lane.run.w) > data.X.shape[1] and not lane.run.bias for lane in lanes):
        raise ValueError("the run has more columns than the data, and its first is not all ones")
    return [
        (lambda step, lane=lane: with_bias(lane.w(step), data), lane.color)  # type: ignore[misc]
        for lane in lanes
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
    return run_curves(runs, lambda weights, run: measure(weights), y, title, **options)


def run_curves(runs: Runs, measure: Callable, y: Axis, title: str, **options: Any) -> Panel:
    """As `curve_panel`, where `measure(weights, run)` uses each run's own examples."""
    race = as_race(runs)
    panel = Panel(race.axis, y, title, **options)
    return panel.add(*(layer for lane in race.lanes for layer in _curve(lane, measure)))


def errors_panel(runs: Runs, most: int = 0, **options: Any) -> Panel:
    most = most or len(as_race(runs).lanes[0].run.y)
    y = Axis("examples misclassified", -0.03 * most, 1.04 * most, whole=True)
    return run_curves(runs, errors, y, "Training errors", **options)


def accuracy_panel(runs: Runs, lowest: float = 50, **options: Any) -> Panel:
    def percent(weights: Array, run: Trace) -> Array:
        return 100 - 100 * errors(weights, run) / len(run.y)

    y = Axis("classified correctly (%)", lowest, 100 + (100 - lowest) / 40)
    return run_curves(runs, percent, y, "Training accuracy", **options)


def _curve(lane: Lane, measure: Callable) -> list[Any]:
    affordable = max(40, min(MOST_VERTICES, 4_000_000 // len(lane.run.y)))
    drawn = spread(lane.run.steps, affordable)
    curve = np.column_stack([lane.clock[drawn], measure(lane.run.weights[drawn], lane.run)])

    def so_far(step: int) -> list[Mark]:
        now = lane.at(step)
        known = drawn.searchsorted(now)
        height = (
            curve[known, 1] if drawn[known] == now else measure(lane.w(step)[None], lane.run)[0]
        )
        tip = lane.clock[now], height
        return [line(np.vstack([curve[:known], tip]), lane.color), dots(tip, lane.color)]

    whole = line(curve, lane.color, alpha=0.55, width=1)
    return [whole._replace(preview=True), key(lane.label, lane.color), so_far]


def trail(runs: Trace | Lane) -> list[Any]:
    """Layers that trace a run through the plane of its two weights."""
    lane = Race(runs).lanes[0] if isinstance(runs, Trace) else runs
    path = lane.run.weights
    if path.shape[1:] != (2,):
        raise ValueError(f"a plane has room for two weights, and this run has {path[0].size}")

    def so_far(step: int) -> list[Mark]:
        now = lane.at(step)
        walked = path[spread(now, MOST_VERTICES)]
        earlier = dots(walked[:-1] if lane.run.steps <= 100 else [], lane.color, size=5)
        return [line(walked, lane.color, width=1.6), earlier, walker(path[now], lane.color)]

    whole = line(path[spread(lane.run.steps, MOST_VERTICES)], lane.color, alpha=0.4, width=1)
    return [whole._replace(preview=True), rings(path[0], lane.color, size=13, width=2), so_far]


def walker(at: Array, color: str) -> Mark:
    """A dot. Once it has left the panel, a note at the edge by which it left."""
    at = checked_points(at, "walker", (1,))

    def draw(canvas: Canvas) -> None:
        (place,) = canvas.place(at)
        if canvas.shows(place):
            dots(at, color, size=13).draw(canvas)
            return
        left, bottom, right, top = canvas.layout.box
        x = max(left + 58, min(place.real, right - 58))
        y = max(bottom + 12, min(place.imag, top - 12))
        # The run's own curve leaves here too, so the words need a background.
        canvas.paint(x + 1j * y + NOTE_BOX, Style(PAPER, 1, filled=True), closed=True, edge=color)
        canvas.write(x + 1j * y, "off the chart", color, "center", FONT_SIZE, bold=True)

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
