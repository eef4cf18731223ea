"""A scene as SVG layers for the viewer, or as a PNG for readers who run nothing."""

from functools import lru_cache
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, Transform
from PIL import Image

from linedu.pictures.canvas import Canvas
from linedu.pictures.frame import Frame
from linedu.pictures.scene import Marks, Scene, flattened
from linedu.pictures.style import HEIGHT, PAPER
from linedu.pictures.svg import Fragments

_fragments = Fragments()
_figure = Figure(dpi=72)  # an Artist must belong to one


def still_layers(scene: Scene) -> list[dict[str, Any]]:
    """For each panel: its geometry, its axes, and its layers, with None for each that moves."""
    return [
        {
            "size": (frame.width, HEIGHT),
            "box": frame.box,
            "limits": frame.limits,
            "handles": panel.handles,
            "title": frame.title,
            "axes": _axes(frame)[0],
            "layers": [None if callable(layer) else _svg(layer, frame) for layer in panel.layers],
        }
        for panel, frame in zip(scene.panels, scene.frames, strict=True)
    ]


def moving_layers(scene: Scene, step: int) -> list[str]:
    return [
        _svg(layer(step), frame)
        for panel, frame in zip(scene.panels, scene.frames, strict=True)
        for layer in panel.layers
        if callable(layer)
    ]


def png(scene: Scene, step: int) -> bytes:
    images = []
    for panel, frame in zip(scene.panels, scene.frames, strict=True):
        renderer = RendererAgg(frame.width, HEIGHT, 72)
        canvas = Canvas(renderer, frame, frame.draw(renderer))
        _draw([layer(step) if callable(layer) else layer for layer in panel.layers], canvas)
        images.append(np.asarray(renderer.buffer_rgba()))
    drawing = Image.fromarray(np.hstack(images))
    page = Image.alpha_composite(Image.new("RGBA", drawing.size, PAPER), drawing)
    file = BytesIO()
    page.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "png")
    return file.getvalue()


@lru_cache(maxsize=256)
def _axes(frame: Frame) -> tuple[str, Transform]:
    _fragments.take()
    transform = frame.draw(_fragments)
    return _fragments.take(), transform


def _svg(marks: Marks, frame: Frame) -> str:
    canvas = Canvas(_fragments, frame, _axes(frame)[1])
    try:
        _draw(marks, canvas)
    finally:
        svg = _fragments.take()  # half a failed drawing must not leak into the next
    return svg


def _draw(marks: Marks, canvas: Canvas) -> None:
    for mark in flattened(marks):
        if isinstance(mark, Artist):
            mark.set_figure(_figure)
            mark.set_transform(canvas.transform)
            mark.set_clip_box(Bbox.from_extents(*canvas.frame.box))
            mark.draw(canvas.renderer)
        else:
            mark.draw(canvas)
