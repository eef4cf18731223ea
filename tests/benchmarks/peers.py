"""One two-panel gradient-descent figure (100 points, 300 steps), written for each library.

Each draws the data and the contours once where its library allows, retrains only when the rate
moves, and sends only the line, the path and its tip.
"""

SETUP = """
from functools import lru_cache
import ipywidgets as widgets
import numpy as np
import linedu
from linedu.data.generators import noisy_line

data = noisy_line(100)
x, ends = data.X[:, 0], np.array([-2.0, 2.0])
w0, w1 = np.meshgrid(np.linspace(-2, 4, 50), np.linspace(-2, 4, 50))
heights = linedu.squared_error(np.stack([w0, w1], axis=-1), linedu.with_ones(x), data.y)

@lru_cache(1)
def train(rate, start=(-1.5, -1.5)):
    return linedu.descend(x, data.y, rate=rate, start=start, max_steps=300, tol=0)

def sliders():
    rate = widgets.FloatSlider(0.01, min=0.002, max=0.2, step=0.002, description="rate")
    return {"step": widgets.IntSlider(30, 0, 300, description="step"), "rate": rate}

def wired(figure, show):
    controls = sliders()
    def update(_=None):
        path = train(controls["rate"].value).weights[: controls["step"].value + 1]
        show(path, path[-1, 0] + path[-1, 1] * ends)
    for control in controls.values():
        control.observe(update, "value")
    update()
    return widgets.VBox([figure, *controls.values()])
"""

FIGURES = {
    "linedu": """
from linedu import pictures as draw
def scene(rate):
    run, square = train(rate), (-2, 4)
    bowl = draw.bowl_panel(run, ("w₀", *square), ("w₁", *square))
    return draw.descent_scene(run, rate, draw.fit_panel(data, run), bowl)
linedu.explore(scene, rate=linedu.slider("rate", 0.01, 0.002, 0.2, 0.002), step=30)
""",
    "bqplot": """
import bqplot as bq
from contourpy import contour_generator
left = {"x": bq.LinearScale(min=-2, max=2), "y": bq.LinearScale(min=-4, max=6)}
right = {"x": bq.LinearScale(min=-2, max=4), "y": bq.LinearScale(min=-2, max=4)}
fit = bq.Lines(x=ends, y=ends, scales=left)
walk, tip = bq.Lines(scales=right), bq.Scatter(scales=right)
tracer = contour_generator(w0, w1, heights)
rings = [ring for level in np.linspace(0.3, 12, 8) for ring in tracer.lines(level)]
contours = [bq.Lines(x=ring[:, 0], y=ring[:, 1], scales=right) for ring in rings]
def figure(marks, scales):
    axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
    return bq.Figure(marks=marks, axes=axes, layout={"width": "460px", "height": "380px"})
def show(path, line):
    fit.y = line
    with walk.hold_sync():
        walk.x, walk.y = path.T.copy()
    with tip.hold_sync():
        tip.x, tip.y = path[-1:].T.copy()
points = bq.Scatter(x=x, y=data.y, scales=left)
start = bq.Scatter(x=[-1.5], y=[3], scales=right, enable_move=True, stroke="red")
@start.on_drag
def dragged(_, event):
    path = train(0.01, (event["point"]["x"], event["point"]["y"])).weights[:31]
    show(path, path[-1, 0] + path[-1, 1] * ends)
panels = figure([points, fit], left), figure([*contours, walk, tip, start], right)
wired(widgets.HBox(panels), show)
""",
    "plotly": """
import plotly.graph_objects as go
from plotly.subplots import make_subplots
plot = go.FigureWidget(make_subplots(1, 2), layout={"height": 380})
plot.add_scatter(x=x, y=data.y, mode="markers").add_scatter(x=ends, y=ends, mode="lines")
plot.add_contour(x=w0[0], y=w1[:, 0], z=heights, contours_coloring="lines", row=1, col=2)
plot.add_scatter(mode="lines", row=1, col=2).add_scatter(mode="markers", row=1, col=2)
plot.update_layout(height=380, xaxis_range=(-2, 2), yaxis_range=(-4, 6))
plot.update_layout(xaxis2_range=(-2, 4), yaxis2_range=(-2, 4))
def show(path, line):
    with plot.batch_update():
        plot.data[1].y = line.tolist()
        plot.data[3].x, plot.data[3].y = path.T.tolist()
        plot.data[4].x, plot.data[4].y = path[-1:].T.tolist()
wired(plot, show)
""",
    "ipympl": """
%matplotlib widget
import matplotlib.pyplot as plt
with plt.ioff():
    canvas, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
left.scatter(x, data.y)
left.set(ylim=(-4, 6))
right.contour(w0, w1, heights, 8)
(fit,), (walk,), (tip,) = left.plot(ends, ends), right.plot([], []), right.plot([], [], "o")
def show(path, line):
    fit.set_ydata(line)
    walk.set_data(*path.T)
    tip.set_data(*path[-1:].T)
    canvas.canvas.draw_idle()
wired(canvas.canvas, show)
""",
}

PYPLOT = """
import matplotlib.pyplot as plt
def show(step, rate):
    path = train(rate).weights[: step + 1]
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
    left.scatter(x, data.y)
    left.plot(ends, path[-1, 0] + path[-1, 1] * ends)
    left.set(ylim=(-4, 6))
    right.contour(w0, w1, heights, 8)
    right.plot(*path.T, *path[-1], "o")
    plt.show()
"""
FIGURES["interact"] = f"{PYPLOT}widgets.interact(show, **sliders());"
FIGURES["explore, on the same pyplot code"] = f"{PYPLOT}linedu.explore(show, **sliders());"
