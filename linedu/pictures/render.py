"""A scene as SVG layers for the viewer, or as a PNG for readers who run nothing."""

from functools import lru_cache
from html import escape
from io import BytesIO, StringIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, Transform
from PIL import Image

from linedu.pictures.frame import Frame
from linedu.pictures.marks import Canvas
from linedu.pictures.scene import Marks, Scene, flattened
from linedu.pictures.style import HEIGHT, PAPER, THEMED, WIDTH
from linedu.pictures.words import width_in_ems


class Fragments(RendererSVG):
    """matplotlib's SVG renderer, writing pieces that stand alone: no ids, and text as text."""

    draw_markers = RendererBase.draw_markers
    draw_path_collection = RendererBase.draw_path_collection
    open_group = RendererBase.open_group
    close_group = RendererBase.close_group

    def __init__(self) -> None:
        self.output = StringIO()
        super().__init__(WIDTH, HEIGHT, self.output)
        self.take()  # the header, whose `*{…}` style rule would restyle all of JupyterLab

    def take(self) -> str:
        """What has been drawn since the last call."""
        self.writer.flush()
        svg = self.output.getvalue()
        self.output.seek(0)
        self.output.truncate()
        for color, themed in THEMED.items():
            svg = svg.replace(f": {color}", f": {themed}")
        return svg.replace(" \nL ", " ")

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        gc.set_clip_rectangle(None)  # the viewer clips whole layers
        gc.set_clip_path(None)
        super().draw_path(gc, path, transform, rgbFace)

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        size, weight = prop.get_size(), 1.15 if prop.get_weight() == "bold" else 1
        return width_in_ems(s) * size * weight, size, 0.2 * size

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        # Widths are estimates, so text is pinned at the end by which it is aligned.
        align = mtext.get_horizontalalignment() if mtext else "left"
        anchor, share = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}[
            align
        ]
        width, _, _ = self.get_text_width_height_descent(s, prop, ismath)
        # A transform, even one that does nothing, makes the browser rebuild its layers.
        turn = f'transform="rotate({-angle:g} {x:.1f} {y:.1f})" ' if angle else ""
        self.writer.flush()
        self.output.write(
            f'<text {turn}x="{x + share * width:.1f}" y="{y:.1f}" text-anchor="{anchor}" '
            f'font-size="{prop.get_size():g}" font-weight="{prop.get_weight()}" '
            f'style="fill: {to_hex(gc.get_rgb())}; stroke: {PAPER}; stroke-width: 3; '
            f'paint-order: stroke">{escape(s, quote=False).replace("#", "&#35;")}</text>'
        )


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
    page.quantize(256, Image.Quantize.FASTOCTREE).save(file, "png")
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
